const MOST_BELIEFS = 10;

// inspect describes the selected event, and sets what each component believed
// at the selected moment beside what was true.
function inspect(run, { moment, clock }) {
  const panel = run.pane.querySelector(".inspector");
  const hadFocus = panel.contains(document.activeElement);
  panel.replaceChildren();
  if (hadFocus) run.svg.focus({ preventScroll: true });
  if (moment === null) return;
  const heading = add(panel, "p");
  add(heading, "time", {}, formatTime(moment, clock, 6));
  if (run.selected) describeEvent(panel, heading, run, clock);
  if (run.beliefs.length) compareBeliefs(panel, run, Math.min(moment, run.end));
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

function compareBeliefs(panel, run, moment) {
  const rows = run.beliefs.flatMap(({ holder, subject, ...tracks }) => {
    const believed = valueAt(tracks.believed, moment, ""), truth = valueAt(tracks.truth, moment, "");
    if (believed === "" && truth === "") return [];
    const wrong = believed !== truth && believed !== undefined && truth !== undefined;
    const rank = 4 * wrong + 2 * (holder === run.selected?.actor) + (subject === run.selected?.object);
    return [{ holder, subject, believed, truth, wrong, rank }];
  }).sort((a, b) => b.rank - a.rank);
  if (!rows.length) return;
  const table = add(panel, "table", { class: "beliefs" }), head = add(table, "tr");
  for (const title of ["Component", "About", "Believed", "True"]) add(head, "th", { scope: "col" }, title);
  const say = (value) => (value === undefined ? "(left out)" : value || "does not exist");
  for (const row of rows.slice(0, MOST_BELIEFS)) {
    const line = add(table, "tr", { class: row.wrong ? "wrong" : "" });
    for (const cell of [row.holder, row.subject, say(row.believed), (row.wrong ? "≠ " : "") + say(row.truth)]) add(line, "td", {}, cell);
  }
  const rest = rows.slice(MOST_BELIEFS);
  if (rest.length) add(panel, "p", { class: "note" }, `and ${rest.length} more, ${rest.filter((row) => row.wrong).length || "none"} of them wrong`);
}
