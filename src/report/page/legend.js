// A ramp, or a list of classes that can be searched and switched off. `filter` gets the classes shown.
function showLegend(node, field, ramp, filter) {
  node.replaceChildren();
  node.hidden = Boolean(field.colors);
  if (field.classes) listClasses(node, field, filter);
  else if (!field.colors) drawRamp(node, field, ramp);
}

function drawRamp(node, field, ramp) {
  const bar = element("div", { className: "ramp" });
  bar.style.background = `linear-gradient(to right, ${ramp.map(cssColor)})`;
  const ends = (field.range ?? rangeOf(field.values)).map((end) =>
    element("span", {}, numberText(end)),
  );
  node.append(element("b", {}, field.name), bar, element("div", { className: "ends" }, ...ends));
}

function listClasses(node, field, filter) {
  const counts = new Uint32Array(field.classes.length);
  for (const value of field.values) counts[value]++;
  const entries = field.classes.map(({ name, color }, index) => {
    const box = element("input", { type: "checkbox", checked: true, onchange: () => update() });
    const swatch = element("span", { className: "swatch" });
    swatch.style.background = cssColor(color);
    const count = element("small", {}, counts[index].toLocaleString("en"));
    return {
      name,
      box,
      line: element("li", {}, element("label", {}, box, swatch, element("span", {}, name), count)),
    };
  });
  const search = element("input", {
    type: "search",
    placeholder: "Filter",
    ariaLabel: "Filter the legend",
    oninput: () => update(),
  });

  function update() {
    const query = search.value.trim().toLowerCase();
    for (const { name, line } of entries) line.hidden = !name.toLowerCase().includes(query);
    filter(entries.map(({ box, line }) => box.checked && !line.hidden));
  }

  const setAll = (checked) => () => {
    for (const { box } of entries) box.checked = checked;
    update();
  };
  node.append(
    search,
    element("button", { onclick: setAll(true) }, "All"),
    " ",
    element("button", { onclick: setAll(false) }, "None"),
    element("ul", { ariaLabel: field.name }, ...entries.map(({ line }) => line)),
  );
}
