function wireToolbar(viewer, section) {
  for (const button of section.querySelectorAll("[data-do]")) button.addEventListener("click", () => viewer[button.dataset.do]());
  const bind = (selector, read) => {
    const input = section.querySelector(selector);
    const update = () => { read(input); viewer.describe(); };
    input.addEventListener("input", update);
    update();
  };
  bind(".filter", (input) => { viewer.filter = input.value; });
  bind(".arrows", (input) => { viewer.arrows = input.checked; });
  bind(".unfold", (input) => { viewer.unfolded = input.checked; });
  bind(".clock", (input) => {
    const clock = parseClock(input.value);
    input.setAttribute("aria-invalid", Number.isNaN(clock));
    viewer.clock = Number.isNaN(clock) ? null : clock;
  });
}

// wireLinks makes each mention of an event lead to it on the timeline.
function wireLinks(viewer, section) {
  section.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-event]");
    const run = link && viewer.runs.get(link.closest("[data-run]").dataset.run);
    const event = run?.byID.get(Number(link.dataset.event));
    if (!event) return;
    const finding = run.byID.get(Number(link.closest(".story")?.dataset.finding));
    if (finding) run.select(finding);
    viewer.select(run, event);
    if (!finding) return;
    const i = run.steps.indexOf(event);
    const steps = link.matches(".finding") ? run.steps : run.steps.slice(Math.max(i - 1, 0), i + 2);
    viewer.frame(steps.filter(Boolean).map((step) => step.at));
    run.svg.focus({ preventScroll: true });
    run.svg.scrollIntoView({ block: "nearest" });
  });
}

function wirePointer(viewer, run) {
  const { svg } = run, pressed = new Map();
  let dragged = false;
  const place = ({ clientX, clientY }) => {
    const { left, top } = svg.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const timeAt = (pointer) => clamp(Math.round(run.drawing.timeAt(place(pointer)[0])), viewer.from, viewer.to);

  svg.addEventListener("pointerdown", (pointer) => {
    if (pointer.button !== 0) return;
    svg.setPointerCapture(pointer.pointerId);
    pressed.set(pointer.pointerId, pointer.clientX);
    dragged = pressed.size > 1;
  });
  svg.addEventListener("pointermove", (pointer) => {
    const { pointerId, clientX, clientY } = pointer, before = pressed.get(pointerId);
    showTooltip(before === undefined && run.drawing?.at(...place(pointer)).tip, clientX, clientY);
    if (before === undefined || (!dragged && Math.abs(clientX - before) < 4)) return;
    dragged = true;
    pressed.set(pointerId, clientX);
    const [, finger] = [...pressed].find(([id]) => id !== pointerId) ?? [];
    if (finger === undefined) viewer.pan((before - clientX) / run.drawing.span);
    else viewer.zoom((Math.abs(clientX - finger) + 20) / (Math.abs(before - finger) + 20), timeAt({ clientX: finger, clientY }));
  });
  svg.addEventListener("pointerup", (pointer) => {
    if (!pressed.delete(pointer.pointerId) || dragged) return;
    const { event = null } = run.drawing.at(...place(pointer));
    viewer.select(run, event, event?.at ?? timeAt(pointer));
  });
  svg.addEventListener("pointercancel", (pointer) => pressed.delete(pointer.pointerId));
  svg.addEventListener("pointerleave", () => showTooltip(""));
  svg.addEventListener("dblclick", (pointer) => viewer.zoom(2 * ZOOM, timeAt(pointer)));
  svg.addEventListener("wheel", (wheel) => {
    if (wheel.ctrlKey || wheel.metaKey) viewer.zoom(Math.exp(-clamp(wheel.deltaY, -50, 50) / 100), timeAt(wheel));
    else if (Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY)) viewer.pan(wheel.deltaX / run.drawing.span);
    else return;
    wheel.preventDefault();
  }, { passive: false });
}

function wireKeys(viewer, run) {
  const actions = {
    "+": () => viewer.zoomIn(),
    "=": () => viewer.zoomIn(),
    "-": () => viewer.zoomOut(),
    0: () => viewer.showAll(),
    ArrowLeft: () => viewer.pan(-PAN),
    ArrowRight: () => viewer.pan(PAN),
    n: () => viewer.step(run, 1),
    p: () => viewer.step(run, -1),
    c: () => {
      const cause = run.selected && run.causeOf(run.selected);
      if (cause) viewer.select(run, cause);
    },
    Escape: () => viewer.select(run, null),
  };
  run.svg.addEventListener("keydown", (key) => {
    if (key.ctrlKey || key.metaKey || key.altKey || !Object.hasOwn(actions, key.key)) return;
    key.preventDefault();
    actions[key.key]();
  });
}

for (const element of document.querySelectorAll(".viewer")) {
  element.classList.add("ready");
  const section = element.closest("section"), viewer = new Viewer(section);
  wireToolbar(viewer, section);
  wireLinks(viewer, section);
  for (const run of viewer.runs.values()) {
    wirePointer(viewer, run);
    wireKeys(viewer, run);
  }
  for (const entry of section.querySelectorAll("[data-mark]")) {
    const sample = add(entry, "svg", { width: 18, height: 18 }), mark = Number(entry.dataset.mark);
    addMark(sample, mark, 9, mark ? 9 : 2);
    entry.prepend(sample);
  }
  new ResizeObserver(() => viewer.redraw()).observe(element.querySelector(".toolbar"));
}
