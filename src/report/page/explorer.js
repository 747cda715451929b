// Joins the plot with its menu, legend and selection. A mark is a row, a unit or a column.
class Explorer {
  // `items` has each mark's name and description; an embedding's come from its labels instead.
  constructor(section, items, showTip) {
    section.replaceChildren(byId("explorer-parts").content);
    const [marks] = blocks("marks");
    const [plain, ...ramp] = marks.lines.map((line) => parseInt(line, 16));
    Object.assign(this, { kind: section.dataset.kind, items, ramp, step: marks.step });
    this.plot = new Plot(byId("plot"), marks, {
      hover: (mark, event) => showTip(mark === undefined ? "" : this.describe(mark), event),
      choose: (chosen) => this.choose(chosen),
      name: (mark) => this.givenName(mark),
    });
    this.readData();
    const colors =
      marks.width > 2 ? Uint32Array.from(marks.column(2)) : new Uint32Array(marks.rows).fill(plain);
    if (this.kind !== "layout")
      this.fields.push({ name: marks.width > 2 ? "similarity" : "nothing", colors });
    this.fillMenu(section.dataset.color);
    this.connectButtons();
    this.sayLimits();
  }

  readData() {
    const { count } = this.plot;
    const [places] = blocks("mark-of-row");
    [this.table] = blocks("columns");
    [this.partners] = blocks("partners");
    [this.confidence] = blocks("confidence").map((block) => ({ ...fieldOf(block), range: [0, 1] }));
    [this.weights] = blocks("weights").map(fieldOf);
    this.labels = blocks("label").map(fieldOf);
    this.nameLabel = this.labels.find(({ classes, values }) => 2 * classes?.length > values.length);
    this.hasAllRows = places?.name !== "first";
    if (places) {
      this.markOfRow = places.column(0);
      this.rowsOfMark = Array.from({ length: count }, () => []);
      this.markOfRow.forEach((mark, row) => this.rowsOfMark[mark]?.push(row));
    }
    const colorful = this.labels.map(asColorField).filter(Boolean);
    const gathered = places
      ? colorful.map((label) => gatherField(label, this.rowsOfMark))
      : colorful;
    const own = blocks("field").map(fieldOf);
    const predicted = own.filter(({ name }) => !gathered.some((label) => label.name === name));
    this.fields = [...gathered, ...predicted, this.weights, this.confidence].filter(Boolean);
    const [frames] = blocks("frames");
    if (!frames) return;
    this.player = new Player(frames, this.plot, blocks("channel")[0]?.column(0), () =>
      this.colorBy(0),
    );
    this.fields.unshift({ name: "the row's values", isPlayed: true });
  }

  fillMenu(wanted) {
    const names = [...this.fields.map(({ name }) => name), ...(this.table?.lines ?? [])];
    const options = names.map((name, index) => element("option", { value: index }, name));
    const columns = options.splice(this.fields.length);
    byId("color").append(
      ...options,
      columns.length ? element("optgroup", { label: "Columns" }, ...columns) : "",
    );
    byId("color").onchange = ({ target }) => this.colorBy(Number(target.value));
    const isGroups = ({ name, classes }) =>
      classes?.length > 1 && classes.length <= 60 && name !== this.nameLabel?.name;
    const liked =
      this.kind === "layout"
        ? [this.player ? 0 : this.fields.findIndex(isGroups), this.fields.length - 1]
        : [names.indexOf(wanted || null), this.fields.findIndex(isGroups), this.fields.length - 1];
    this.colorBy(liked.find((index) => index >= 0));
  }

  connectButtons() {
    const { plot } = this;
    byId("zoom-in").onclick = () => plot.zoomBy(1.5);
    byId("zoom-out").onclick = () => plot.zoomBy(1 / 1.5);
    byId("zoom-reset").onclick = () => plot.showAll();
    byId("select-shown").onclick = () => this.choose(plot.marksInView());
    byId("lasso").onclick = ({ target }) => {
      target.ariaPressed = plot.isLassoing = plot.canvas.classList.toggle("lassoing");
    };
    byId("choosers").hidden = this.kind === "layout";
    byId("doubt-switch").hidden = !this.confidence;
    byId("doubt").onchange = () => this.paint();
  }

  sayLimits() {
    const { table } = this;
    const absent = [...document.querySelectorAll('[data-role="left-out"]')].map(
      (node) => node.textContent,
    );
    const limits = [
      this.step > 1 && `One row in ${this.step} is drawn.`,
      table?.step > 1 && `Columns are known for one mark in ${table.step}.`,
      table?.width < Number(table?.name) &&
        `Of ${table.name} columns, the ${table.width} that vary most are offered.`,
      table &&
        !table.isExact &&
        "The columns' values are rounded to 255 levels, and are not saved with the rows.",
      !this.hasAllRows && `Only the first ${countText(this.markOfRow.length, "row")} are listed.`,
      absent.length > 0 && `The page has no room for: ${absent.join(", ")}.`,
    ];
    byId("limits").textContent = limits.filter(Boolean).join(" ");
  }

  colorBy(index) {
    const listed =
      this.fields[index] ?? columnField(this.table, index - this.fields.length, this.plot.count);
    if (!listed.isPlayed) this.player?.play(null);
    this.field = listed.isPlayed ? this.player.show() : listed;
    byId("color").value = index;
    showLegend(byId("legend"), this.field, this.ramp, (isShown) => this.filter(isShown));
    this.filter(null);
    this.paint();
  }

  filter(isShown) {
    const { values, hidesGaps } = this.field;
    const hidesAny = isShown?.includes(false);
    for (let mark = 0; mark < this.plot.count; mark++)
      this.plot.isHidden[mark] = hidesAny
        ? !isShown[values[mark]]
        : hidesGaps && Number.isNaN(values[mark]);
    this.plot.redraw();
  }

  paint() {
    const colors = colorsOf(this.field, this.ramp);
    const tint = (color, mark) =>
      mixColors(color, 0xff0000, 0.65 * (1 - this.confidence.values[mark]));
    this.plot.colors = byId("doubt").checked ? colors.map(tint) : colors;
    this.plot.redraw();
  }

  // Undefined for a mark that has only a number.
  givenName(mark) {
    if (!this.items) return this.nameLabel && valueText(this.nameLabel, mark);
    return /^column \d+$/.test(this.items[mark].name) ? undefined : this.items[mark].name;
  }

  rowName(row) {
    return (this.nameLabel && valueText(this.nameLabel, row)) || `row ${row * this.step}`;
  }

  describe(mark) {
    const own = this.items ? this.items[mark].text : this.rowName(mark);
    const value = this.field.values && this.field !== this.nameLabel && valueText(this.field, mark);
    return value ? `${own} — ${this.items ? `${this.field.name} ` : ""}${value}` : own;
  }

  // The marks that have a class of this name, or one that holds it.
  marksOfClass(holds) {
    for (const { classes, values } of [this.field, ...this.fields]) {
      const isMeant = classes?.map(({ name }) => holds(name.toLowerCase()));
      if (isMeant?.includes(true))
        return [...values.keys()].filter((mark) => isMeant[values[mark]]);
    }
    return [];
  }

  // A few get rings. Among many, the others turn pale.
  highlight(marks, ringsOnly = false) {
    const { plot } = this;
    plot.ringed = ringsOnly || marks.length === 1 ? marks : [];
    plot.chosen = plot.ringed.length || !marks.length ? null : this.flags(marks);
    plot.redraw();
  }

  flags(marks) {
    const flags = new Uint8Array(this.plot.count);
    for (const mark of marks) flags[mark] = 1;
    return flags;
  }

  choose(marks) {
    this.highlight(marks);
    const parts =
      marks.length === 0
        ? []
        : this.kind === "layout"
          ? this.tellOfColumn(marks[0])
          : this.tellOfRows(marks);
    byId("selection").replaceChildren(...parts);
  }

  tellOfColumn(column) {
    const { plot, partners } = this;
    const link = (other, more = "") =>
      element("button", { onclick: () => this.choose([other]) }, this.items[other].name + more);
    const gapTo = (other) =>
      Math.hypot(plot.x[other] - plot.x[column], plot.y[other] - plot.y[column]);
    const others = [...plot.x.keys()].filter((other) => other !== column && gapTo(other) >= 0);
    const beside = others
      .sort((a, b) => gapTo(a) - gapTo(b))
      .slice(0, plot.shape === "hexagons" ? 6 : 4);
    const parts = [
      element("h3", {}, this.items[column].text),
      element("p", {}, "Nearest in the layout:"),
      nameList(beside.map((other) => link(other))),
    ];
    const half = partners ? partners.width / 2 : 0;
    const ranks = [...Array(half).keys()].filter((rank) => partners.at(column, rank) >= 0);
    if (ranks.length === 0)
      return [
        ...parts,
        element(
          "p",
          { className: "faint" },
          "With --data of 30 rows or more, a column that varies also shows its partners.",
        ),
      ];
    this.highlight([column, ...ranks.map((rank) => partners.at(column, rank))], true);
    const links = ranks.map((rank) =>
      link(partners.at(column, rank), ` (${partners.at(column, half + rank).toFixed(2)})`),
    );
    return [
      ...parts,
      element("p", {}, `Partners, with their ${partners.name}:`),
      Object.assign(nameList(links), { id: "partners" }),
    ];
  }

  tellOfRows(marks) {
    const isMap = this.kind === "map";
    const rows = isMap
      ? marks.flatMap((mark) => this.rowsOfMark?.[mark] ?? []).sort((a, b) => a - b)
      : marks;
    const title =
      marks.length > 1
        ? `${countText(marks.length, isMap ? "unit" : "row")} selected`
        : isMap
          ? this.items[marks[0]].detail
          : this.rowName(marks[0]);
    const parts = [element("h3", {}, title)];
    if (rows.length)
      parts.push(
        element(
          "button",
          { id: "save", onclick: () => saveRows(rows, this.csvColumns()) },
          `Save ${countText(rows.length, "row")} as CSV`,
        ),
        " ",
      );
    parts.push(element("button", { onclick: () => this.choose([]) }, "Clear"));
    parts.push(
      nameList(
        rows.slice(0, ROWS_SHOWN).map((row) => this.rowName(row)),
        rows.length,
      ),
    );
    if (isMap && !this.rowsOfMark)
      parts.push(element("p", { className: "faint" }, "With --data, a unit also lists its rows."));
    if (!this.table)
      return [
        ...parts,
        element("p", { className: "faint" }, "With --data, this also shows what sets them apart."),
      ];
    const compared = compareGroup(this.table, this.flags(marks), this.weights?.values);
    const table = comparisonTable(compared, marks.length === 1, (index) =>
      this.colorBy(this.fields.length + index),
    );
    parts.splice(marks.length === 1 ? parts.length : -1, 0, table);
    return parts;
  }

  csvColumns() {
    const { table } = this;
    const columns = [["row", (row) => `${row * this.step}`]];
    for (const label of this.labels)
      columns.push([
        label.name,
        (row) => (label.classes ? valueText(label, row) : label.values[row]),
      ]);
    if (this.markOfRow) return [...columns, ["unit", (row) => this.markOfRow[row]]];
    if (table?.isExact)
      table.lines.forEach((name, index) => columns.push([name, (row) => table.at(row, index)]));
    return columns;
  }
}
