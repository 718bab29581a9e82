// wireListing lets some text be copied and saved as it was given, not as it is shown.
function wireListing(listing) {
  const code = listing.querySelector("code"), { exact } = listing.dataset;
  const copy = listing.querySelector(".copy"), download = listing.querySelector(".download");
  if (!copy?.hidden) return;
  const file = () => new Blob([exact ? fromBase64(exact) : code.textContent], { type: "application/yaml" });
  if (download) Object.assign(download, { href: URL.createObjectURL(file()), hidden: false });
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(await file().text());
      copy.textContent = "Copied";
    } catch {
      // A browser gives no clipboard to a page that comes over plain HTTP.
      getSelection().selectAllChildren(code);
      copy.textContent = "Selected: now press Ctrl-C";
    }
  });
  copy.addEventListener("blur", () => { copy.textContent = "Copy"; });
}

// A page with an index may have hundreds of sections, so each comes to life when it is opened.
function openSection(section) {
  for (const listing of section.querySelectorAll(".copiable")) wireListing(listing);
  return startViewer(section);
}

async function openTarget() {
  const section = document.querySelector(".indexed section:target");
  if (!section) return;
  section.querySelector(".fold").open = true;
  await openSection(section);
  // Only once it is drawn is the page long enough for its last section to reach the top.
  requestAnimationFrame(() => section.scrollIntoView());
}

for (const part of document.querySelectorAll("header, section")) {
  const fold = part.querySelector(".fold");
  if (!fold) openSection(part);
  for (const details of fold ? part.querySelectorAll("details") : []) details.addEventListener("toggle", () => openSection(part));
}
for (const remedy of document.querySelectorAll(".remedy .copiable")) wireListing(remedy);
addEventListener("hashchange", openTarget);
openTarget();

for (const figure of document.querySelectorAll("figure")) {
  const curve = JSON.parse(figure.querySelector("script").textContent);
  if (curve.Points) new ResizeObserver(() => drawFigure(figure.querySelector("svg"), curve)).observe(figure);
  else figure.hidden = true;
}
