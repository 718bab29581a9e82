const MOST_BELIEFS = 10;

// inspect describes the selected event, and sets what each component believed
// at the selected moment beside what was true.
function inspect(run, { moment, clock, filter }) {
  const { panel } = run;
  const hadFocus = panel.contains(document.activeElement);
  panel.replaceChildren();
  if (hadFocus) run.svg.focus({ preventScroll: true });
  if (moment === null) return;
  add(panel, "button", { class: "close", "aria-label": "Clear the selection" }, "×");
  const heading = add(panel, "p");
  add(heading, "time", {}, formatTime(moment, clock, 6));
  if (run.selected) describeEvent(panel, heading, run, clock);
  if (run.beliefs.length) compareBeliefs(panel, run, Math.min(moment, run.end), filter);
}

function describeEvent(panel, heading, run, clock) {
  const event = run.selected, cause = run.causeOf(event);
  heading.append(" ");
  add(heading, "b", {}, speaker(event));
  heading.append(` ${event.message}`);
  const detail = add(panel, "p", { class: "note" }, event.finding?.invariant ?? event.kind);
  if (cause) {
    detail.append(", after ");
    add(detail, "button", { "data-event": cause.id }, `${formatTime(cause.at, clock)} ${speaker(cause)} ${cause.message}`);
  } else if (event.cause) {
    detail.append(", after an event left out of this page");
  }
  if (event.finding?.believed) add(panel, "p", {}, `Believed: ${event.finding.believed}`);
  if (event.finding?.truth) add(panel, "p", {}, `In truth: ${event.finding.truth}`);
}

// beliefsAt lists the beliefs of a moment. At a violation, what its own act has just
// changed is not held against anyone.
function beliefsAt(run, moment) {
  return run.beliefs.flatMap(({ holder, subject, ...tracks }) => {
    const believed = valueAt(tracks.believed, moment, "");
    let truth = valueAt(tracks.truth, moment, "");
    if (run.selected?.finding && moment > 0 && truth !== believed) truth = valueAt(tracks.truth, moment - 1, "");
    if (believed === "" && truth === "") return [];
    return [{ holder, subject, believed, truth, differs: believed !== truth && believed !== undefined && truth !== undefined }];
  });
}

// mistakes picks, of the beliefs that differ from the truth, those nearest to the lit finding:
// its culprit's about its victim, or about what its steps name, or about anything; or else
// anyone's about those. With no finding, all are.
function mistakes({ finding, steps }, differing) {
  if (!finding) return differing;
  const named = new Set(steps.map((step) => step.object)), own = differing.filter((row) => row.holder === finding.actor);
  const ofVictim = (row) => row.subject === finding.object, ofSteps = (row) => named.has(row.subject);
  return [own.filter(ofVictim), own.filter(ofSteps), own, differing.filter(ofSteps)].find((rows) => rows.length) ?? [];
}

function compareBeliefs(panel, run, moment, filter) {
  const rows = beliefsAt(run, moment), marked = new Set(mistakes(run, rows.filter((row) => row.differs)));
  const say = (value) => (value === undefined ? "(left out)" : value || "does not exist");
  for (const row of rows) {
    const sought = !filter.empty && filter.matches(row.holder, row.subject, say(row.believed), say(row.truth));
    const reasons = [marked.has(row), sought, row.differs, row.holder === run.selected?.actor, row.subject === run.selected?.object];
    row.rank = reasons.reduce((rank, reason) => 2 * rank + reason, 0);
  }
  rows.sort((a, b) => b.rank - a.rank);
  if (!rows.length) return;
  const table = add(panel, "table", { class: "beliefs" }), head = add(table, "tr");
  for (const title of ["Component", "About", "Believed", "True"]) add(head, "th", { scope: "col" }, title);
  for (const row of rows.slice(0, MOST_BELIEFS)) {
    const line = add(table, "tr", { class: marked.has(row) ? "wrong" : "" });
    for (const cell of [row.holder, row.subject, say(row.believed), (row.differs ? "≠ " : "") + say(row.truth)]) add(line, "td", {}, cell);
  }
  const rest = rows.slice(MOST_BELIEFS);
  if (rest.length) add(panel, "p", { class: "note" }, `and ${rest.length} more, ${rest.filter((row) => row.differs).length || "none"} of them wrong`);
}
