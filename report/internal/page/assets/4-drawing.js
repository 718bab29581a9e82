const AXIS = 34, ROW = 24, BAR = 14, FAULT_STRIP = 12, HEADING = 14, CURVE = 88, BADGE = 9, EDGE = 12;
const MOST_ARROWS = 150, MOST_ROWS = 600, SMALL = "10px";

const stripsHeight = (faults) => FAULT_STRIP * Math.max(0, ...faults.map(({ tier }) => tier + 1));

// Drawing is one rendering of a run. It remembers what lies where, for the pointer.
class Drawing {
  targets = [];
  spots = new Map();
  remarks = [];

  constructor(run, view) {
    Object.assign(this, { run, view, svg: run.svg, width: run.svg.clientWidth });
    const { rows: wanted, curves } = run.visible(view);
    const litLanes = new Set([...run.lit].map((event) => event.lane));
    const rows = wanted.filter((row, i) => i < MOST_ROWS || litLanes.has(row.lane));
    const longest = Math.max(60, ...[...rows.map((row) => row.lane), ...curves].map(({ name }) => textWidth(name, "bold 12px")));
    this.left = Math.min(longest + 2 * EDGE, this.width * 0.36, 260);
    this.rows = this.stack(rows);
    this.height = this.lanesBottom + curves.length * CURVE + 2;
    this.svg.replaceChildren();
    run.axis.replaceChildren();
    this.svg.setAttribute("height", this.height);
    this.svg.classList.toggle("lighting", run.finding !== null);

    this.drawFaults(run.everywhere, 0, this.height);
    for (const row of this.rows) this.drawFaults(row.lane.windows, row.top, row.bottom);
    this.drawAxis();
    this.rows.forEach((row, i) => this.drawLane(row, this.rows[i - 1]));
    curves.forEach((curve, i) => this.drawCurve(curve, this.lanesBottom + i * CURVE));
    this.drawCursors();
    this.drawArrows();
    for (const row of this.rows) this.drawEvents(row);
    run.steps.forEach((step, i) => this.drawBadge(step, i + 1));
    this.drawHalo();
    this.remarkOnHidden(run.lanes.length + run.curves.length - wanted.length - curves.length, wanted.length - rows.length);
  }

  stack(rows) {
    let y = stripsHeight(this.run.everywhere);
    rows.forEach((row, i) => {
      const { lane } = row;
      // With nothing of its own component above it, a subject would seem to belong to another.
      const headed = lane.subject && lane.group !== lane.name && lane.group !== rows[i - 1]?.lane.group;
      row.roof = y;
      row.top = y + (headed ? HEADING : 0);
      row.y = row.top + stripsHeight(lane.windows) + ROW / 2;
      y = row.bottom = this.placeEvents(row) + ROW / 2;
    });
    this.lanesBottom = y;
    return rows;
  }

  get span() { return this.width - EDGE - this.left; }
  x(at) { return this.left + (this.span * (at - this.view.from)) / (this.view.to - this.view.from); }
  clampedX(at) { return clamp(this.x(at), this.left, this.left + this.span); }
  timeAt(x) { return this.view.from + ((x - this.left) / this.span) * (this.view.to - this.view.from); }
  inView(at) { return at >= this.view.from && at <= this.view.to; }
  time(at) { return formatTime(at, this.view.clock); }
  line(classes, x1, y1, x2, y2) { add(this.svg, "line", { class: classes, x1, y1, x2, y2 }); }
  text(classes, x, y, text, svg = this.svg) { add(svg, "text", { class: classes, x, y }, text); }

  // upright marks a moment from the axis down.
  upright(classes, x) {
    add(this.run.axis, "line", { class: `stub-${classes}`, x1: x, y1: AXIS - 14, x2: x, y2: AXIS });
    this.line(classes, x, 0, x, this.height);
  }

  // block draws a stretch of time that explains itself on hover.
  block(classes, { from, to }, y, height, label) {
    const x = this.clampedX(from), width = Math.max(this.clampedX(to) - x, 1);
    add(this.svg, "rect", { class: classes, x, y, width, height });
    this.targets.push({ x, y, width, height, tip: `${label}\n${this.time(from)} to ${this.time(to)} (${formatLength(to - from)})` });
    return { x, width };
  }

  // at returns the nearest event, or else the topmost thing, at a point.
  at(x, y) {
    let nearest = null, distance = BADGE + 1;
    for (const [event, spot] of this.spots) {
      const d = Math.hypot(spot.x - x, (spot.y - y) / 1.3);
      if (spot.drawn && d <= distance) [nearest, distance] = [event, d];
    }
    if (nearest) return { event: nearest, tip: `${formatTime(nearest.at, this.view.clock, 6)}  ${nearest.kind}\n${speaker(nearest)} ${nearest.message}` };
    return this.targets.findLast((t) => x >= t.x && x <= t.x + t.width && y >= t.y && y <= t.y + t.height) ?? {};
  }

  drawAxis() {
    const widest = textWidth(formatTime(this.view.to, this.view.clock, this.view.to - this.view.from < 5 * SECOND ? 4 : 0), "12px");
    for (const { at, label } of ticks(this.view, Math.max(this.span / (widest * 1.5 + 12), 1.5))) {
      const x = this.x(at), width = textWidth(label, "12px");
      this.upright("grid", x);
      this.text("soft tick", Math.min(x - width / 2, this.width - width), 10, label, this.run.axis);
    }
    this.text("small soft day", 0, AXIS - 8, formatDay(this.view.start), this.run.axis);
  }

  // drawFaults names each fault in the strip of its own tier, in the room before the next one there.
  drawFaults(faults, top, bottom) {
    const shown = faults.filter(({ from, to }) => to >= this.view.from && from <= this.view.to).sort((a, b) => a.tier - b.tier);
    shown.forEach((fault, i) => {
      const y = top + 1 + fault.tier * FAULT_STRIP, { x } = this.block("fault", fault, y, bottom - y - 1, fault.label);
      const limit = shown[i + 1]?.tier === fault.tier ? this.x(shown[i + 1].from) : this.width;
      const label = fitText(fault.label, SMALL, this.span / 2);
      if (x + 4 + textWidth(label, SMALL) < limit) this.text("small fault-label", x + 4, y + 6.5, label);
    });
  }

  drawName(name, classes, y) {
    this.text(`name ${classes}`, 0, y, fitText(name, classes ? "bold 12px" : "12px", this.left - 2 * EDGE + 1));
    this.targets.push({ x: 0, y: y - ROW / 2, width: this.left, height: ROW, tip: name });
  }

  drawLane(row, above) {
    const { lane, y } = row;
    if (lane.group !== above?.lane.group) this.line("rule", 0, row.roof, this.width, row.roof);
    if (row.roof < row.top) this.text("small soft component heading", 0, row.roof + 9, fitText(lane.group, `bold ${SMALL}`, this.left - EDGE));
    this.drawName(lane.name, lane.component ? "component" : "", y);
    this.line("grid", this.left, y, this.clampedX(this.run.end), y);
    this.drawUnknown(lane.states, y);
    row.bars = [];
    let reached = 0;
    for (const stretch of stretches(lane.states, this.view)) {
      const { tone, label } = stretch.value;
      if (tone === 0 || this.clampedX(stretch.to) < reached) continue;
      const bar = this.block(`tone-${tone}`, stretch, y - BAR / 2, BAR, `${lane.name}: ${label}`);
      reached = bar.x + bar.width;
      row.bars.push({ ...bar, tone, label });
    }
  }

  drawUnknown(track, y) {
    for (const [from, to] of [[0, track.from], [track.to, this.run.end]]) {
      if (this.clampedX(to) <= this.clampedX(from)) continue;
      const { x, width } = this.block("unknown", { from, to }, y - BAR / 2, BAR, "left out of this page");
      if (width > 60) this.text("small soft", x + 14, y, "left out");
    }
  }

  drawCurve({ name, samples }, top) {
    const numbers = samples.points.flatMap((point) => point.value);
    const least = Math.min(...numbers), most = Math.max(...numbers);
    const y = (n) => top + CURVE - 16 - ((CURVE - 32) * (n - least)) / Math.max(most - least, 1);
    const pieces = [...stretches(samples, this.view)];
    const stairs = (i) => pieces.flatMap(({ from, to, value }) => [from, to].map((at) => `${this.clampedX(at)},${y(value[i])}`));
    this.line("rule", 0, top, this.width, top);
    this.drawName(name, "component", top + CURVE / 2 - 8);
    this.text("soft", 0, top + CURVE / 2 + 8, "ready replicas");
    for (const n of new Set([least, most])) this.text("small soft end", this.left - 4, y(n), String(n));
    this.drawUnknown(samples, top + CURVE / 2);
    add(this.svg, "polygon", { class: "band", points: [...stairs(1), ...stairs(2).reverse()].join(" ") });
    add(this.svg, "polyline", { class: "curve", points: stairs(0).join(" ") });
    this.labelBound(pieces, 0, (low) => y(low) + 8);
    this.labelBound(pieces, 1, (high) => y(high) - 8);
    for (const { from, to, value } of pieces) {
      const x = this.clampedX(from), tip = `${name}: ${value[0]} ready from ${this.time(from)}\n${boundLabels(value).join(", ")}`;
      this.targets.push({ x, y: top, width: this.clampedX(to) - x, height: CURVE, tip });
    }
  }

  // labelBound says what the low (0) or the high (1) bound is, wherever it holds long enough.
  labelBound(pieces, bound, y) {
    const level = (piece) => piece?.value[bound + 1];
    let start = pieces[0];
    pieces.forEach((piece, i) => {
      if (level(pieces[i + 1]) === level(piece)) return;
      const x = this.clampedX(start.from) + 4, label = boundLabels(piece.value)[bound];
      if (x + textWidth(label, SMALL) < this.clampedX(piece.to)) this.text("small soft bound", x, y(level(piece)), label);
      start = pieces[i + 1];
    });
  }

  // placeEvents finds the spots of a row's events, and returns the lowest height that it used.
  // Each is at its own time, so a numbered step that would hide another stands below it.
  placeEvents({ lane, events, y }) {
    for (const event of events) this.spots.set(event, { x: this.x(event.at), y });
    const ends = []; // of each level
    for (const step of this.run.steps.filter((step) => step.lane === lane && this.inView(step.at) && this.spots.has(step))) {
      const spot = this.spots.get(step), level = ends.findLastIndex((end) => end > spot.x) + 1;
      ends[level] = spot.x + 2 * BADGE;
      spot.y += 2 * BADGE * level;
    }
    return y + 2 * BADGE * Math.max(ends.length - 1, 0);
  }

  drawArrows() {
    const { lit } = this.run, arrows = [];
    for (const [event, head] of this.spots) {
      const cause = this.run.causeOf(event), tail = this.spots.get(cause);
      if (!tail || cause.lane === event.lane || !this.inView(event.at)) continue;
      if (lit.has(event)) this.drawArrow(tail, head, "arrow lit");
      else if (this.view.arrows && this.inView(cause.at)) arrows.push([tail, head]);
    }
    if (arrows.length > MOST_ARROWS) this.remarks.push("Zoom in to see every arrow.");
    else for (const [tail, head] of arrows) this.drawArrow(tail, head, "arrow");
  }

  drawArrow(tail, head, classes) {
    const length = Math.hypot(head.x - tail.x, head.y - tail.y);
    const dx = (head.x - tail.x) / length, dy = (head.y - tail.y) / length;
    const reach = tail.x < this.left ? (head.x - this.left) / dx : length;
    const back = (along, aside = 0) => `${head.x - along * dx - aside * dy} ${head.y - along * dy + aside * dx}`;
    add(this.svg, "path", { class: classes, d: `M${back(reach)}L${back(8)}M${back(13, 3)}L${back(8)}L${back(13, -3)}` });
  }

  // drawEvents gives room to the events that matter most, and then to labels.
  drawEvents({ events, y, bars }) {
    const { lit, steps, selected } = this.run;
    const rank = (e) => (steps.includes(e) ? 100 : 0) + (e === selected ? 50 : 0) + (lit.has(e) ? 10 : 0) + e.mark;
    const symbols = new Uint8Array(this.width + 100), ticks = new Uint8Array(this.width + 100);
    for (const event of events.filter((e) => this.inView(e.at)).sort((a, b) => rank(b) - rank(a))) {
      const spot = this.spots.get(event), column = Math.round(spot.x), number = steps.indexOf(event) + 1;
      const isTick = event.mark === 0 && !number, radius = number ? BADGE + 3 : 8;
      if (!number && event !== selected && (symbols[column] || (isTick && ticks[column]))) continue;
      spot.drawn = true;
      if (isTick) ticks.fill(1, column - 2, column + 3);
      else symbols.fill(1, column - radius, column + radius);
      if (!number) addMark(this.svg, event.mark, spot.x, y, lit.has(event) ? "mark lit" : "mark");
    }
    for (const bar of bars.filter((bar) => bar.width > 20)) {
      const width = Math.ceil(textWidth(bar.label, SMALL));
      let x = Math.ceil(bar.x) + 4;
      while (symbols.subarray(x, x + width).includes(1)) x += 4;
      if (x + width < bar.x + bar.width) this.text(`small on-tone-${bar.tone}`, x, y, bar.label);
    }
  }

  drawBadge(event, number) {
    const { x, y, drawn } = this.spots.get(event) ?? {};
    if (!drawn) return;
    const side = 2 * BADGE, classes = event.finding ? "badge lit harm" : "badge lit";
    add(this.svg, "rect", { class: classes, x: x - BADGE, y: y - BADGE, width: side, height: side, rx: event.finding ? 2 : BADGE });
    this.text("number", x, y, String(number));
  }

  drawCursors() {
    const { parts, axis } = this.run;
    if (this.inView(parts)) {
      const x = this.x(parts), toLeft = x > this.width - 100;
      this.upright("parting", x);
      this.text(`small parting-label ${toLeft ? "end" : ""}`, x + (toLeft ? -4 : 4), AXIS - 8, "first difference", axis);
    }
    if (this.view.moment !== null && this.inView(this.view.moment)) this.upright("cursor", this.x(this.view.moment));
  }

  drawHalo() {
    const spot = this.spots.get(this.run.selected);
    if (spot?.drawn) add(this.svg, "circle", { class: "halo", cx: spot.x, cy: spot.y, r: BADGE + 3 });
  }

  remarkOnHidden(hidden, undrawn) {
    const { run, view: { filter } } = this, lanes = (n) => (n === 1 ? "1 lane" : `${n.toLocaleString("en")} lanes`);
    const nothing = hidden === run.lanes.length + run.curves.length;
    run.pane.querySelector(".status").textContent = [
      !filter.empty && nothing && "Nothing matches.",
      hidden && (filter.empty ? `${lanes(hidden)} folded.` : `The filter hides ${lanes(hidden)}.`),
      !filter.empty && run.lacks && `It cannot look in what this page leaves out: ${run.lacks}.`,
      undrawn && `No room for ${lanes(undrawn)} more: a filter reaches them.`,
      ...this.remarks,
    ].filter(Boolean).join(" ");
  }

  // reveal scrolls the selected event clear of the axis and the details, with the numbered
  // steps if they fit. For a finding it then shows as many of the lanes as it can.
  reveal() {
    const { axis, panel, selected, steps } = this.run, clear = 2 * BADGE, { top } = this.svg.getBoundingClientRect();
    const roof = parseFloat(getComputedStyle(axis).top) + AXIS, floor = innerHeight - panel.offsetHeight;
    // scrolls gives the least and the most scrolling that shows some events.
    const scrolls = (events) => {
      const ys = events.filter((event) => this.spots.has(event)).map((event) => top + this.spots.get(event).y);
      return [Math.max(...ys) + clear - floor, Math.min(...ys) - clear - roof];
    };
    const [least, most] = [scrolls([selected, ...steps])].find(([least, most]) => least <= most) ?? scrolls([selected]);
    const wish = selected?.finding ? Math.min(Math.max(top + this.height + clear - floor, 0), top - roof) : 0;
    scrollBy(0, clamp(wish, least, most));
  }
}
