// Reads the blocks that report/frame/explorer.c writes.

// Users' text only ever becomes a text node.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const byId = (id) => document.getElementById(id);
const countText = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const numberText = (value) =>
  Number.isNaN(value)
    ? ""
    : `${Math.abs(value) < 1e3 ? Number(value.toPrecision(3)) : Math.round(value)}`;

function decodeBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes.buffer;
}

function readBlock(node) {
  const [packed, ranges, text] = [...node.children].map((part) => part.textContent);
  const [bytes, rows, step] = ["bytes", "rows", "step"].map((key) => Number(node.dataset[key]));
  const values = new { 1: Uint8Array, 2: Uint16Array, 4: Float32Array }[bytes](
    decodeBase64(packed),
  );
  const scales = new Float32Array(decodeBase64(ranges));
  const gap = 256 ** bytes - 1;
  const at = (row, index) => {
    const value = values[index * rows + row];
    if (bytes === 4) return value;
    return value === gap ? NaN : scales[2 * index] + value * scales[2 * index + 1];
  };
  const column = (index) => new Float32Array(rows).map((_, row) => at(row, index));
  const lines = text.split("\n").slice(0, -1);
  return {
    name: node.dataset.name,
    rows,
    step,
    width: values.length / rows,
    isExact: bytes === 4,
    lines,
    at,
    column,
  };
}

const blocks = (role) => [...document.querySelectorAll(`div[data-role="${role}"]`)].map(readBlock);

function rangeOf(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}
