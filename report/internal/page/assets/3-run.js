// speaker heads an event's line. A violation's message names its own actor.
const speaker = (event) => (event.finding ? "VIOLATION" : event.actor);

// Run is one variant's trace, and what the reader has picked in it.
class Run {
  selected = null;
  // lit holds the events on the chain of causes, and steps those that have numbers.
  lit = new Set();
  steps = [];
  finding = null;

  // read makes the Run of a pane, whose data may be compressed.
  static async read(pane) {
    const data = JSON.parse(pane.querySelector("script").textContent);
    if (typeof data !== "string") return new Run(pane, data);
    const stream = new Blob([fromBase64(data)]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Run(pane, await new Response(stream).json());
  }

  constructor(pane, data) {
    this.pane = pane;
    this.svg = pane.querySelector(".timeline");
    this.axis = pane.querySelector(".axis");
    this.panel = pane.querySelector(".inspector");
    this.end = data.end;
    this.lanes = (data.lanes ?? []).sort((a, b) => a.position - b.position);
    this.events = (data.events ?? []).sort((a, b) => a.id - b.id);
    this.curves = data.curves ?? [];
    this.beliefs = data.beliefs ?? [];
    this.everywhere = data.everywhere ?? [];
    this.byID = new Map(this.events.map((event) => [event.id, event]));
    this.lacks = data.lacks;
    // parts is the moment of the first difference from another run, or NaN.
    this.parts = Number(pane.querySelector(".difference")?.dataset.parts);
    const byPosition = new Map(this.lanes.map((lane) => [lane.position, Object.assign(lane, { events: [] })]));
    for (const event of this.events) {
      event.lane = byPosition.get(event.lane);
      event.lane.events.push(event);
    }
  }

  causeOf(event) {
    return this.byID.get(event.cause);
  }

  // select lights an event's causes. A finding stays lit while the reader moves
  // among the events that explain it.
  select(event) {
    this.selected = event;
    if (this.finding && this.lit.has(event) && !event.finding) return;
    this.finding = event?.finding ? event : null;
    this.steps = this.finding ? [...event.finding.steps.map((id) => this.byID.get(id)), event] : [];
    this.lit = new Set();
    for (const start of [event, ...this.steps]) {
      for (let link = start; link && !this.lit.has(link); link = this.causeOf(link)) this.lit.add(link);
    }
  }

  // visible returns the lanes and curves to draw. A lane that the filter does not match
  // keeps only the events that it does, and those lit since the filter was typed.
  visible({ filter, unfolded, overruled }) {
    const litLanes = new Set([...this.lit].map((event) => event.lane));
    if (filter.empty) {
      const wanted = (item) => unfolded || !item.folded || litLanes.has(item);
      return { rows: this.lanes.filter(wanted).map((lane) => ({ lane, events: lane.events })), curves: this.curves.filter(wanted) };
    }
    const rows = this.lanes.flatMap((lane) => {
      if (filter.keepsLane(lane)) return [{ lane, events: lane.events }];
      const events = lane.events.filter((event) => (overruled && this.lit.has(event)) || filter.keepsEvent(event));
      return events.length ? [{ lane, events }] : [];
    });
    return { rows, curves: this.curves.filter((curve) => filter.keepsCurve(curve)) };
  }

  // actionTimes lists the moments at which a lane on show changes.
  actionTimes() {
    const lanes = this.lanes.filter((lane) => !lane.folded);
    return [
      ...lanes.flatMap((lane) => lane.events.filter((event) => event.mark > LAST_ROUTINE_MARK).map((event) => event.at)),
      ...lanes.flatMap((lane) => lane.states.points.map((point) => point.at).filter((at) => at > 0)),
      ...[...this.everywhere, ...lanes.flatMap((lane) => lane.windows)].map((fault) => fault.from),
    ];
  }
}
