// drawFigure draws a sweep's curve at the width that there is.
function drawFigure(svg, { Key: key, Points: points, Ticks: ticks }) {
  const left = 44, right = svg.clientWidth - 24, top = 30, bottom = svg.clientHeight - 44;
  const first = points[0].X, last = points.at(-1).X;
  const x = (value) => left + (right - left) * (last > first ? (value - first) / (last - first) : 0.5);
  const y = (share) => bottom - (bottom - top) * share;
  svg.replaceChildren();
  add(svg, "text", { class: "soft", x: 0, y: 8 }, "runs that violate");
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    add(svg, "line", { class: share ? "grid" : "rule", x1: left, x2: right, y1: y(share), y2: y(share) });
    add(svg, "text", { class: "end", x: left - 8, y: y(share) }, `${100 * share}%`);
  }
  let free = 0;
  for (const { X, Label } of ticks) {
    const half = textWidth(Label, "12px") / 2;
    if (x(X) - half < free) continue;
    free = x(X) + half + 8;
    add(svg, "line", { class: "grid", x1: x(X), x2: x(X), y1: top, y2: bottom + 4 });
    add(svg, "text", { class: "middle", x: x(X), y: bottom + 14 }, Label);
  }
  add(svg, "text", { class: "soft middle", x: (left + right) / 2, y: bottom + 34 }, fitText(key, "12px", right - left));
  add(svg, "polyline", { class: "share", points: points.map(({ X, Y }) => `${x(X)},${y(Y)}`).join(" ") });
  for (const { X, Y, Label } of points) add(add(svg, "circle", { cx: x(X), cy: y(Y), r: 3.5 }), "title", {}, Label);
}
