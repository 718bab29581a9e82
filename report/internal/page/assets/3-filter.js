// Filter keeps what has all of some words, among those that the page shows for it.
class Filter {
  // legend has the words for each tone and each mark.
  constructor(text, clock, legend) {
    this.terms = text.toLowerCase().split(/\s+/).filter(Boolean);
    this.empty = this.terms.length === 0;
    Object.assign(this, { clock, legend, verdicts: new Map() });
  }

  matches(...words) {
    const text = words.join(" ").toLowerCase();
    return this.terms.every((term) => text.includes(term));
  }

  keeps(item, words) {
    if (!this.verdicts.has(item)) this.verdicts.set(item, this.matches(...words()));
    return this.verdicts.get(item);
  }

  keepsLane(lane) {
    return this.keeps(lane, () => [
      lane.name, lane.group, ...lane.windows.map(({ label }) => `fault ${label}`),
      ...new Set(lane.states.points.flatMap(({ value }) => [value.label, this.legend.tones[value.tone]])),
    ]);
  }

  keepsEvent(event) {
    const { at, lane, mark, kind, actor, object, message, finding } = event;
    return this.keeps(event, () => [
      formatTime(at, this.clock), formatTime(at, this.clock, 6), lane.name, this.legend.marks[mark], kind, actor, object, message,
      finding?.invariant, finding?.believed && `believed: ${finding.believed}`, finding?.truth && `in truth: ${finding.truth}`,
    ]);
  }

  keepsCurve(curve) {
    return this.keeps(curve, () => [curve.name, "ready replicas, their bounds", ...new Set(curve.samples.points.flatMap(({ value }) => boundLabels(value)))]);
  }
}

const boundLabels = ([, low, high]) => [`at least ${low} ready`, `at most ${high} asked for`];
