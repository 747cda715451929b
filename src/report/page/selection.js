// What sets the chosen marks apart, their rows, and those as a file.
const COLUMNS_SHOWN = 12;
const PROFILE_COLUMNS = 40;
const ROWS_SHOWN = 100;

// For each column: its mean in the group and in the rest, and their gap in standard deviations.
function compareGroup(table, chosen, weights) {
  return table.lines.map((name, index) => {
    const [sums, counts] = [
      [0, 0],
      [0, 0],
    ];
    let [squares, first] = [0, NaN];
    for (let row = 0; row < table.rows; row++) {
      const value = table.at(row, index);
      if (Number.isNaN(value)) continue;
      if (Number.isNaN(first)) first = value;
      const mark = row * table.step;
      // A unit that wins no row still has a profile.
      const weight = weights ? weights[mark] || 1e-9 : 1;
      counts[chosen[mark]] += weight;
      sums[chosen[mark]] += weight * (value - first);
      squares += weight * (value - first) ** 2;
    }
    const all = counts[0] + counts[1];
    const deviation = Math.sqrt(squares / all - ((sums[0] + sums[1]) / all) ** 2);
    const [rest, group] = sums.map((sum, side) => first + sum / counts[side]);
    return { name, index, group, rest, gap: deviation > 0 ? (group - rest) / deviation : 0 };
  });
}

function comparisonTable(compared, isProfile, colorBy) {
  const most = isProfile ? PROFILE_COLUMNS : COLUMNS_SHOWN;
  const ranked = compared
    .filter(({ gap }) => !Number.isNaN(gap))
    .sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap));
  if (ranked.length === 0)
    return element("p", { className: "faint" }, "There is nothing to compare these with.");
  const widest = Math.abs(ranked[0].gap) || 1;
  const line = ({ name, index, group, rest, gap }) => {
    const bar = element("div", { className: "bar" });
    const half = (50 * Math.abs(gap)) / widest;
    bar.style.cssText = `width:${half}%;margin-left:${gap < 0 ? 50 - half : 50}%;background:${gap < 0 ? "#0072b2" : "#d55e00"}`;
    const cells = [
      element("button", { onclick: () => colorBy(index) }, name),
      numberText(group),
      numberText(rest),
      gap.toFixed(1),
      bar,
    ];
    return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  };
  const titles = [
    isProfile ? "Profile" : "What sets them apart",
    "Here",
    "The rest",
    "Gap in SD",
    "",
  ];
  return element(
    "table",
    {},
    element("tr", {}, ...titles.map((title) => element("th", {}, title))),
    ...ranked.slice(0, most).map(line),
  );
}

// As in retino's other files, an apostrophe keeps a spreadsheet from taking a text for a formula.
function csvText(text) {
  const safe = /^\s*[=+\-@']/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text;
  return /[",;\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

// `columns` are pairs of a name and a function that gives a row's text or number.
function saveRows(rows, columns) {
  const cell = (value) =>
    typeof value === "string"
      ? csvText(value)
      : Number.isNaN(value)
        ? ""
        : Number(value.toPrecision(7));
  const lines = rows.map((row) => `${columns.map(([, read]) => cell(read(row)))}\n`);
  const file = new Blob([`${columns.map(([name]) => csvText(name))}\n`, ...lines], {
    type: "text/csv",
  });
  const link = element("a", { href: URL.createObjectURL(file), download: "selected-rows.csv" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function nameList(names, total) {
  const more =
    total > names.length ? [`and ${(total - names.length).toLocaleString("en")} more`] : [];
  return element(
    "ul",
    { className: "names" },
    ...[...names, ...more].map((name) => element("li", {}, name)),
  );
}
