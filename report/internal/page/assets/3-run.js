// speaker heads an event's line. A violation's message names its own actor.
const speaker = (event) => (event.finding ? "VIOLATION" : event.actor);

// Run is one variant's trace, and what the reader has picked in it.
class Run {
  selected = null;
  // lit holds the events on the chain of causes, and steps those that have numbers.
  lit = new Set();
  steps = [];
  finding = null;

  constructor(pane) {
    const data = JSON.parse(pane.querySelector("script").textContent);
    this.pane = pane;
    this.svg = pane.querySelector(".timeline");
    this.end = data.end;
    this.lanes = (data.lanes ?? []).sort((a, b) => a.position - b.position);
    this.events = (data.events ?? []).sort((a, b) => a.id - b.id);
    this.curves = data.curves ?? [];
    this.beliefs = data.beliefs ?? [];
    this.everywhere = data.everywhere ?? [];
    this.byID = new Map(this.events.map((event) => [event.id, event]));
    this.differs = this.byID.get(data.differs);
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

  // visible returns the lanes and curves to draw. A lane that the filter does
  // not name keeps only the events that it does.
  visible({ filter, unfolded }) {
    const terms = filter.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (text) => terms.every((term) => text.toLowerCase().includes(term));
    const litLanes = new Set([...this.lit].map((event) => event.lane));
    const wanted = (item) => (terms.length ? matches(item.name) : unfolded || !item.folded || litLanes.has(item));
    const rows = this.lanes.flatMap((lane) => {
      if (wanted(lane)) return [{ lane, events: lane.events }];
      const events = terms.length ? lane.events.filter((e) => matches(`${e.kind} ${e.actor} ${e.object} ${e.message}`)) : [];
      return events.length ? [{ lane, events }] : [];
    });
    return { rows, curves: this.curves.filter(wanted) };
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
