// A field has a value for each mark: a number, or the index of a class. NaN and -1 are none.
const NO_VALUE = 0xc8c8c8;

function fieldOf(block) {
  const classes = block.lines.map((line) => {
    const space = line.indexOf(" ");
    return { name: line.slice(space + 1), color: parseInt(line.slice(0, space), 16) };
  });
  return {
    name: block.name,
    values: block.column(0),
    classes: classes.length ? classes : null,
    // A label with too many values for colours only names rows.
    canColor: !classes.some(({ color }) => Number.isNaN(color)),
  };
}

// Null for a label that cannot colour. One of identifiers can, if they are numbers.
function asColorField(label) {
  if (label.canColor) return label;
  const numbers = label.classes.map(({ name }) => Number(name));
  if (numbers.some(Number.isNaN)) return null;
  return { name: label.name, values: Float64Array.from(label.values, (index) => numbers[index]) };
}

function valueText({ values, classes }, index) {
  return classes ? (classes[values[index]]?.name ?? "") : numberText(values[index]);
}

// From rows to the units that they lie in: the commonest class, or the mean.
function gatherField(field, rowsOfMark) {
  const typical = (rows) => {
    const own = rows.map((row) => field.values[row]).filter((value) => !Number.isNaN(value));
    if (!field.classes) return own.reduce((sum, value) => sum + value, 0) / own.length;
    const counts = new Map();
    for (const value of own) counts.set(value, (counts.get(value) ?? 0) + 1);
    return [...counts].reduce((best, each) => (each[1] > best[1] ? each : best), [-1, 0])[0];
  };
  return { ...field, values: Float32Array.from(rowsOfMark, typical) };
}

// The table may hold only some of the marks. The others are not drawn.
function columnField(table, index, count) {
  const values = new Float32Array(count).fill(NaN);
  table.column(index).forEach((value, row) => (values[row * table.step] = value));
  return { name: table.lines[index], values, hidesGaps: table.step > 1 };
}

function colorsOf(field, ramp) {
  if (field.colors) return field.colors;
  const [low, high] = field.range ?? rangeOf(field.values);
  const colors = new Uint32Array(field.values.length);
  field.values.forEach((value, mark) => {
    const step = Math.round((255 * (value - low)) / (high - low || 1));
    colors[mark] = (field.classes ? field.classes[value]?.color : ramp[step]) ?? NO_VALUE;
  });
  return colors;
}

const cssColor = (color) => `#${color.toString(16).padStart(6, "0")}`;

function mixColors(from, to, share) {
  const mix = (shift) =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return mix(16) | mix(8) | mix(0);
}
