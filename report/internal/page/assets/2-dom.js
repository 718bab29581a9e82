// Text from a trace reaches the page only as text nodes, through add.

// add appends a new element, in its parent's namespace.
function add(parent, tag, attributes = {}, text = "") {
  const namespace = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const child = parent.appendChild(document.createElementNS(namespace, tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  if (text !== "") child.textContent = text;
  return child;
}

const fromBase64 = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = `${font} system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

// fitText cuts the middle out of text that is too wide.
function fitText(text, font, width) {
  const letters = [...text];
  for (let keep = Math.min(letters.length >> 1, 40); keep > 0 && textWidth(text, font) > width; keep--) {
    text = `${letters.slice(0, keep).join("")}…${letters.slice(-keep).join("")}`;
  }
  return text;
}

// MARKS are in the order of lanes.Mark.
const MARKS = [
  ["tick", "m0 4v7"],
  ["heard", "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"],
  ["step", "m-4-4h8v8h-8z"],
  ["up", "m0-5l5 9h-10z"],
  ["down", "m0 5l5-9h-10z"],
  ["odd", "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z"],
  ["kill", "m-4-4l8 8m0-8l-8 8"],
  ["violation", "m-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0m5-3l6 6m0-6l-6 6"],
];
const LAST_ROUTINE_MARK = 1;

function addMark(parent, mark, x, y, classes = "") {
  const [name, shape] = MARKS[mark];
  return add(parent, "path", { class: `mark-${name} ${classes}`, d: `M${x} ${y}${shape}` });
}

function showTooltip(text, x, y) {
  const tooltip = document.getElementById("tooltip");
  tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  const below = y + 16 + tooltip.offsetHeight < innerHeight;
  tooltip.style.left = `${Math.max(0, Math.min(x + 12, document.body.clientWidth - tooltip.offsetWidth - 4))}px`;
  tooltip.style.top = `${below ? y + 16 : y - 8 - tooltip.offsetHeight}px`;
}
