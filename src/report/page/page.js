// Starts the explorer, and lets the still figures be hovered and searched.
const MOST_IN_TIP = 8;

// A line per item: its name, a tab, and the rest.
const items = byId("items")
  ?.textContent.split("\n")
  .slice(0, -1)
  .map((line) => {
    const [name, detail] = line.split("\t");
    return { name, detail, text: [name, detail].filter(Boolean).join(" — ") };
  });
const tip = byId("tip");

function showTip(text, event) {
  tip.textContent = text;
  tip.hidden = !text;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight)}px`;
}

const explorer = byId("explorer") && new Explorer(byId("explorer"), items, showTip);
const itemCount = items?.length ?? explorer.plot.count;
const describe = (index) => (items ? items[index].text : explorer.describe(index));
const nameOf = (index) =>
  items ? items[index].name || items[index].detail : explorer.rowName(index);

// Places are in tenths of the figure's units, and negative for an item that is not drawn.
const figures = [...document.querySelectorAll("figure[data-places]")].map((figure) => {
  const svg = figure.querySelector("svg");
  const rings = ["halo", "ring"].map((name) => {
    const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
    path.classList.add(name);
    return path;
  });
  const places = Float32Array.from(figure.dataset.places.trim().split(" "), (text) => text / 10);
  return { svg, rings, places, reach: Number(figure.dataset.reach) };
});

// Several items may share the nearest place.
function itemsAt({ places, reach }, { x, y }) {
  let least = reach * reach;
  let found = [];
  for (let index = 0; index < itemCount; index++) {
    const gap = (places[2 * index] - x) ** 2 + (places[2 * index + 1] - y) ** 2;
    if (places[2 * index] < 0 || gap > least) continue;
    if (gap < least) found = [];
    found.push(index);
    least = gap;
  }
  return found;
}

function hover(figure, event) {
  const pointer = new DOMPoint(event.clientX, event.clientY);
  const found = itemsAt(figure, pointer.matrixTransform(figure.svg.getScreenCTM().inverse()));
  const lines = found.slice(0, MOST_IN_TIP).map(describe);
  if (found.length > MOST_IN_TIP) lines.push(`and ${found.length - MOST_IN_TIP} more`);
  showTip(lines.join("\n"), event);
}

// A name or a class that is typed in full is found alone, not with the longer ones that hold it.
function matches(query) {
  const names = Array.from({ length: itemCount }, (_, index) => nameOf(index).toLowerCase());
  for (const holds of [(name) => name === query, (name) => name.includes(query)]) {
    const named = [...names.keys()].filter((index) => holds(names[index]));
    const found = named.length > 0 || !explorer ? named : explorer.marksOfClass(holds);
    if (found.length > 0) return found;
  }
  // Such as a fault, a status or a module.
  return [...(items ?? []).keys()].filter((index) =>
    items[index].detail.toLowerCase().includes(query),
  );
}

const report = byId("found");
const firstStatus = report.textContent;

function search(event) {
  const query = event.target.value.trim().toLowerCase();
  const found = query ? matches(query) : [];
  if (!query) report.textContent = firstStatus;
  else if (found.length === 1) report.textContent = describe(found[0]);
  else report.textContent = `${found.length} found. ${firstStatus}`;
  explorer?.highlight(found, found.length <= MOST_IN_TIP);
  for (const { rings, places, reach } of figures) {
    const r = Math.max(8, reach * 0.7);
    const circles = found
      .slice(0, MOST_RINGS)
      .filter((index) => places[2 * index] >= 0)
      .map((index) => `M${places[2 * index] - r} ${places[2 * index + 1]}`)
      .map((start) => `${start}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`);
    for (const ring of rings) ring.setAttribute("d", circles.join(""));
  }
}

for (const figure of figures) {
  for (const type of ["pointermove", "pointerup"])
    figure.svg.addEventListener(type, (event) => hover(figure, event));
  // A finger leaves as soon as it lifts, so its tip stays until the next touch.
  figure.svg.addEventListener(
    "pointerleave",
    (event) => (tip.hidden ||= event.pointerType === "mouse"),
  );
}
for (const type of ["pointerdown", "scroll"]) addEventListener(type, () => (tip.hidden = true));
byId("search").addEventListener("input", search);
