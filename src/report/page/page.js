"use strict";
const MOST_RINGS = 300;
const MOST_IN_TIP = 8;

// A line per item: its name, a tab, and the rest.
const items = document.getElementById("items").textContent.split("\n").slice(0, -1);
const describe = (index) => items[index].split("\t").filter(Boolean).join(" — ");
const tip = document.getElementById("tip");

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
  for (let index = 0; index < items.length; index++) {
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
  tip.textContent = lines.join("\n");
  tip.hidden = found.length === 0;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight)}px`;
}

// A name typed in full is found alone, not with the longer ones that hold it.
function matches(query) {
  const partly = [];
  const wholly = [];
  items.forEach((line, index) => {
    const name = (line.split("\t")[0] || line).toLowerCase();
    if (name === query) wholly.push(index);
    else if (name.includes(query)) partly.push(index);
  });
  return wholly.length > 0 ? wholly : partly;
}

const status = document.getElementById("found");
const firstStatus = status.textContent;

function search(event) {
  const query = event.target.value.trim().toLowerCase();
  const found = query ? matches(query) : [];
  if (!query) status.textContent = firstStatus;
  else if (found.length === 1) status.textContent = describe(found[0]);
  else status.textContent = `${found.length} found. ${firstStatus}`;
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
  figure.svg.addEventListener("pointermove", (event) => hover(figure, event));
  figure.svg.addEventListener("pointerleave", () => (tip.hidden = true));
}
document.getElementById("search").addEventListener("input", search);
