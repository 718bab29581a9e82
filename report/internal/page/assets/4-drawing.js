const AXIS = 34, ROW = 24, BAR = 14, FAULT_STRIP = 12, CURVE = 76, BADGE = 9, EDGE = 12;
const MOST_ARROWS = 150, SMALL = "10px";

// Drawing is one rendering of a run. It remembers what lies where, for the pointer.
class Drawing {
  targets = [];
  spots = new Map();
  remarks = [];

  constructor(run, view) {
    Object.assign(this, { run, view, svg: run.svg, width: run.svg.clientWidth });
    const { rows, curves } = run.visible(view);
    const longest = Math.max(60, ...[...rows.map((row) => row.lane), ...curves].map(({ name }) => textWidth(name, "bold 12px")));
    this.left = Math.min(longest + 2 * EDGE, this.width * 0.36, 260);
    this.rows = this.stack(rows);
    this.height = this.lanesBottom + curves.length * CURVE + 2;
    this.svg.replaceChildren();
    this.svg.setAttribute("height", this.height);
    this.svg.classList.toggle("lighting", run.finding !== null);

    this.drawFaults(run.everywhere, AXIS, this.height);
    for (const row of this.rows) this.drawFaults(row.lane.windows, row.top, row.y + ROW / 2);
    this.drawAxis();
    this.rows.forEach((row, i) => this.drawLane(row, this.rows[i - 1]));
    curves.forEach((curve, i) => this.drawCurve(curve, this.lanesBottom + i * CURVE));
    this.placeEvents();
    this.drawCursors();
    this.drawArrows();
    for (const row of this.rows) this.drawEvents(row);
    this.drawHalo();
    this.remarkOnHidden(run.lanes.length + run.curves.length - rows.length - curves.length);
  }

  stack(rows) {
    let y = AXIS + (this.run.everywhere.length ? FAULT_STRIP : 0);
    for (const row of rows) {
      row.top = y;
      y += ROW + (row.lane.windows.length ? FAULT_STRIP : 0);
      row.y = y - ROW / 2;
    }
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
  text(classes, x, y, text) { add(this.svg, "text", { class: classes, x, y }, text); }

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
      this.line("grid", x, AXIS - 14, x, this.height);
      this.text("soft tick", Math.min(x - width / 2, this.width - width), 10, label);
    }
  }

  drawFaults(faults, top, bottom) {
    let free = 0;
    for (const fault of faults.filter(({ from, to }) => to >= this.view.from && from <= this.view.to)) {
      const x = Math.max(this.block("fault", fault, top + 1, bottom - top - 2, fault.label).x + 4, free);
      const label = fitText(fault.label, SMALL, this.span / 2), width = textWidth(label, SMALL);
      if (x + width > this.width || x > this.clampedX(fault.to) + 4) continue;
      this.text("small fault-label", x, top + 8, label);
      free = x + width + 8;
    }
  }

  drawName(name, classes, y) {
    this.text(`name ${classes}`, 0, y, fitText(name, classes ? "bold 12px" : "12px", this.left - 2 * EDGE + 1));
    this.targets.push({ x: 0, y: y - ROW / 2, width: this.left, height: ROW, tip: name });
  }

  drawLane(row, above) {
    const { lane, y } = row;
    if (lane.group !== above?.lane.group) this.line("rule", 0, row.top, this.width, row.top);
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
    const y = (n) => top + CURVE - 10 - ((CURVE - 20) * (n - least)) / Math.max(most - least, 1);
    const pieces = [...stretches(samples, this.view)];
    const stairs = (i) => pieces.flatMap(({ from, to, value }) => [from, to].map((at) => `${this.clampedX(at)},${y(value[i])}`));
    this.line("rule", 0, top, this.width, top);
    this.drawName(name, "component", top + CURVE / 2 - 8);
    this.text("soft", 0, top + CURVE / 2 + 8, "ready replicas");
    for (const n of new Set([least, most])) this.text("small soft end", this.left - 4, y(n), String(n));
    this.drawUnknown(samples, top + CURVE / 2);
    add(this.svg, "polygon", { class: "band", points: [...stairs(1), ...stairs(2).reverse()].join(" ") });
    add(this.svg, "polyline", { class: "curve", points: stairs(0).join(" ") });
    for (const { from, to, value: [ready, low, high] } of pieces) {
      const x = this.clampedX(from), tip = `${name}: ${ready} ready from ${this.time(from)}\nat least ${low} ready, at most ${high} asked for`;
      this.targets.push({ x, y: top, width: this.clampedX(to) - x, height: CURVE, tip });
    }
  }

  // placeEvents finds each event's spot. Numbered steps that would hide each
  // other stand in line.
  placeEvents() {
    for (const row of this.rows) {
      for (const event of row.events) this.spots.set(event, { x: this.x(event.at), y: row.y });
      const line = this.run.steps.filter((step) => step?.lane === row.lane && this.inView(step.at) && this.spots.has(step));
      line.map((step) => this.spots.get(step)).forEach((spot, i, spots) => {
        const earliest = i ? spots[i - 1].x + 2 * BADGE : this.left;
        const latest = this.left + this.span - 2 * BADGE * (spots.length - 1 - i);
        spot.x = Math.max(Math.min(spot.x, latest), earliest);
      });
    }
  }

  drawArrows() {
    const { lit } = this.run, arrows = [];
    for (const [event, head] of this.spots) {
      const cause = this.run.causeOf(event), tail = this.spots.get(cause);
      if (!tail || tail.y === head.y || !this.inView(event.at)) continue;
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
      if (!number && (symbols[column] || (isTick && ticks[column]))) continue;
      spot.drawn = true;
      if (isTick) ticks.fill(1, column - 2, column + 3);
      else symbols.fill(1, column - radius, column + radius);
      if (number) this.drawBadge(event, number, spot);
      else addMark(this.svg, event.mark, spot.x, y, lit.has(event) ? "mark lit" : "mark");
    }
    for (const bar of bars.filter((bar) => bar.width > 20)) {
      const width = Math.ceil(textWidth(bar.label, SMALL));
      let x = Math.ceil(bar.x) + 4;
      while (symbols.subarray(x, x + width).includes(1)) x += 4;
      if (x + width < bar.x + bar.width) this.text(`small on-tone-${bar.tone}`, x, y, bar.label);
    }
  }

  drawBadge(event, number, { x, y }) {
    const side = 2 * BADGE, classes = event.finding ? "badge lit harm" : "badge lit";
    add(this.svg, "rect", { class: classes, x: x - BADGE, y: y - BADGE, width: side, height: side, rx: event.finding ? 2 : BADGE });
    this.text("number", x, y, String(number));
  }

  drawCursors() {
    const { differs } = this.run;
    if (differs && this.inView(differs.at)) {
      const x = this.x(differs.at), toLeft = x > this.width - 100;
      this.line("parting", x, AXIS - 14, x, this.height);
      this.text(`small parting-label ${toLeft ? "end" : ""}`, x + (toLeft ? -4 : 4), AXIS - 8, "first difference");
    }
    if (this.view.moment !== null && this.inView(this.view.moment)) {
      this.line("cursor", this.x(this.view.moment), AXIS, this.x(this.view.moment), this.height);
    }
  }

  drawHalo() {
    const spot = this.spots.get(this.run.selected);
    if (spot?.drawn) add(this.svg, "circle", { class: "halo", cx: spot.x, cy: spot.y, r: BADGE + 3 });
  }

  remarkOnHidden(hidden) {
    const lanes = hidden === 1 ? "1 lane" : `${hidden} lanes`;
    if (hidden) this.remarks.unshift(this.view.filter.trim() ? `The filter hides ${lanes}.` : `${lanes} folded.`);
    this.run.pane.querySelector(".status").textContent = this.remarks.join(" ");
  }
}
