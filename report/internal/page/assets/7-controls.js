const DOUBLE_CLICK = 500; // milliseconds

function wireToolbar(viewer, section) {
  for (const button of section.querySelectorAll("[data-do]")) button.addEventListener("click", () => viewer[button.dataset.do]());
  const bind = (selector, read) => {
    const input = section.querySelector(selector);
    const update = () => { read(input); viewer.describe(); };
    input.addEventListener("input", update);
    update();
  };
  const legend = {
    tones: ["", ...[...section.querySelectorAll(".legend [class^=tone-]")].map((swatch) => swatch.parentElement.textContent)],
    marks: [...section.querySelectorAll("[data-mark]")].map((entry) => entry.textContent),
  };
  const refilter = () => { viewer.filter = new Filter(section.querySelector(".filter").value, viewer.clock, legend); };
  bind(".filter", () => {
    viewer.overruled = false;
    refilter();
  });
  bind(".arrows", (input) => { viewer.arrows = input.checked; });
  bind(".unfold", (input) => { viewer.unfolded = input.checked; });
  bind(".clock", (input) => {
    const start = parseStart(input.value), invalid = Number.isNaN(start.clock);
    input.setAttribute("aria-invalid", invalid);
    viewer.start = invalid ? { clock: null } : start;
    refilter();
  });
}

// wireLinks makes each mention of an event lead to it on the timeline.
function wireLinks(viewer, section) {
  section.addEventListener("click", ({ target }) => {
    if (target.matches(".close")) viewer.select(null, null);
    const link = target.closest("[data-event]");
    const run = link && viewer.runs.get(link.closest("[data-run]").dataset.run);
    const event = run?.byID.get(Number(link.dataset.event));
    if (!event) return;
    const finding = run.byID.get(Number(link.closest(".story")?.dataset.finding));
    if (finding) run.select(finding);
    viewer.goTo(run, event);
    run.svg.focus({ preventScroll: true });
    if (!finding) return;
    const i = run.steps.indexOf(event);
    const steps = link.matches(".finding") ? run.steps : run.steps.slice(Math.max(i - 1, 0), i + 2);
    viewer.frame(steps.map((step) => step.at));
  });
}

function wirePointer(viewer, run) {
  const { svg } = run, pressed = new Map();
  let dragged = false, undoClick = null;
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
  svg.addEventListener("click", (pointer) => {
    if (dragged || pointer.detail > 1) return;
    const { event = null } = run.drawing.at(...place(pointer));
    undoClick = viewer.remember();
    viewer.select(run, event, event?.at ?? timeAt(pointer));
    // The details may open under the pointer, and must not take the second click of two.
    run.panel.animate({ pointerEvents: ["none", "none"] }, DOUBLE_CLICK);
  });
  svg.addEventListener("pointerup", (pointer) => pressed.delete(pointer.pointerId));
  svg.addEventListener("pointercancel", (pointer) => pressed.delete(pointer.pointerId));
  svg.addEventListener("pointerleave", () => showTooltip(""));
  svg.addEventListener("dblclick", (pointer) => {
    undoClick?.();
    viewer.zoom(2 * ZOOM, timeAt(pointer));
  });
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
      if (cause) viewer.goTo(run, cause);
    },
    Escape: () => viewer.select(run, null),
  };
  run.svg.addEventListener("keydown", (key) => {
    if (key.ctrlKey || key.metaKey || key.altKey || !Object.hasOwn(actions, key.key)) return;
    key.preventDefault();
    actions[key.key]();
  });
}

// startViewer brings a section's timelines to life, unless it has none or they are alive.
async function startViewer(section) {
  const template = section.querySelector("template"), element = template?.content.firstElementChild;
  if (!element) return;
  template.replaceWith(element);
  const runs = await Promise.all([...section.querySelectorAll(".pane")].map(Run.read));
  const viewer = new Viewer(section, runs), toolbar = element.querySelector(".toolbar");
  wireToolbar(viewer, section);
  wireLinks(viewer, section);
  for (const run of runs) {
    wirePointer(viewer, run);
    wireKeys(viewer, run);
  }
  for (const entry of section.querySelectorAll("[data-mark]")) {
    const sample = add(entry, "svg", { width: 18, height: 18 }), mark = Number(entry.dataset.mark);
    addMark(sample, mark, 9, mark ? 9 : 2);
    entry.prepend(sample);
  }
  for (const entry of section.querySelectorAll(".of-curves")) entry.hidden = runs.every((run) => !run.curves.length);
  new ResizeObserver(() => {
    element.style.setProperty("--toolbar", `${toolbar.offsetHeight}px`);
    viewer.redraw();
  }).observe(toolbar);
}
