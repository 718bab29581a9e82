const NARROWEST = MS, ZOOM = 2, PAN = 0.2;

// Viewer holds the range of time, and the choices, that a section's runs share.
class Viewer {
  from = 0;
  to = 1;
  moment = null;
  start = { clock: null };
  filter = new Filter("");
  // overruled is set while a selection made since the filter was typed shows through it.
  overruled = false;
  // revealing is a run whose selection is to be scrolled into sight once it is drawn.
  revealing = null;
  arrows = true;
  unfolded = false;
  pending = false;

  constructor(section, runs) {
    this.section = section;
    this.runs = new Map(runs.map((run) => [run.pane.dataset.run, run]));
    this.end = Math.max(...[...this.runs.values()].map((run) => run.end));
    this.showAction();
  }

  get clock() { return this.start.clock; }

  // redraw draws once, however many changes come before the next frame.
  redraw() {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => {
      this.pending = false;
      const length = this.to - this.from, decimals = length < 10 * MS ? 4 : 3;
      const [from, to] = [this.from, this.to].map((at) => formatTime(at, this.clock, decimals));
      this.section.querySelector(".range").value = `${from} to ${to} (${formatLength(length)})`;
      for (const run of this.runs.values()) run.drawing = new Drawing(run, this);
      this.revealing?.drawing.reveal();
      this.revealing = null;
    });
  }

  show(from, length) {
    length = clamp(Math.round(length), NARROWEST, this.end);
    this.from = clamp(Math.round(from), 0, this.end - length);
    this.to = this.from + length;
    this.redraw();
  }

  // frame shows some moments, with a margin around them.
  frame(times) {
    const first = times.reduce((a, b) => Math.min(a, b)), last = times.reduce((a, b) => Math.max(a, b));
    const margin = (last - first) * 0.12 || SECOND;
    this.show(first - margin, last - first + 2 * margin);
  }

  showAll() { this.show(0, this.end); }

  showAction() {
    const times = [...this.runs.values()].flatMap((run) => run.actionTimes());
    if (times.length) this.frame(times);
    else this.showAll();
  }

  // zoom keeps one moment in place: by default the selected one, or the middle.
  zoom(factor, at) {
    const selected = this.moment !== null && this.moment >= this.from && this.moment <= this.to;
    at ??= selected ? this.moment : (this.from + this.to) / 2;
    const before = this.to - this.from, after = clamp(before / factor, NARROWEST, this.end);
    this.show(at - ((at - this.from) * after) / before, after);
  }

  zoomIn() { this.zoom(ZOOM); }
  zoomOut() { this.zoom(1 / ZOOM); }
  pan(share) { this.show(this.from + share * (this.to - this.from), this.to - this.from); }

  // select picks a moment in every run and, if there is one, an event in one run.
  select(run, event, moment = event?.at ?? null) {
    this.moment = moment;
    this.overruled ||= event !== null;
    for (const other of this.runs.values()) {
      if (moment !== null && !event && other.finding) other.selected = null; // its chain stays lit
      else other.select(other === run ? event : null);
    }
    if (event && (event.at < this.from || event.at > this.to)) this.show(event.at - (this.to - this.from) / 2, this.to - this.from);
    for (const button of this.section.querySelectorAll(".story button")) {
      const owner = this.runs.get(button.closest("[data-run]").dataset.run), id = Number(button.dataset.event);
      if (button.matches(".finding")) button.setAttribute("aria-pressed", owner.finding?.id === id);
      else button.setAttribute("aria-current", owner.selected?.id === id);
    }
    this.describe();
  }

  // goTo selects an event that may be out of sight.
  goTo(run, event) {
    this.revealing = run;
    this.select(run, event);
  }

  // remember returns a function that brings the present selection back.
  remember() {
    const { moment } = this, run = [...this.runs.values()].find((run) => run.lit.size), { finding, selected } = run ?? {};
    return () => {
      if (!run) return;
      run.select(finding);
      this.select(run, selected, moment);
    };
  }

  // step selects the visible event that is next in a direction.
  step(run, direction) {
    const events = run.visible(this).rows.flatMap((row) => row.events).sort((a, b) => direction * (a.id - b.id));
    const start = this.moment ?? (direction > 0 ? this.from : this.to);
    const next = events.find((e) => (run.selected ? direction * (e.id - run.selected.id) > 0 : direction * (e.at - start) >= 0));
    if (next) this.goTo(run, next);
  }

  describe() {
    for (const time of this.section.querySelectorAll("time[data-at]")) time.textContent = formatTime(Number(time.dataset.at), this.clock);
    const origin = this.section.querySelector(".origin");
    origin.hidden = this.clock === null;
    origin.textContent = origin.hidden ? "" : `The run starts at ${formatTime(0, this.clock)} ${formatDay(this.start)}`;
    for (const run of this.runs.values()) inspect(run, this);
    this.redraw();
  }
}
