// Steps through a layout's rows, and draws each as it was given. `changed` is called with each step.
const FRAME_MILLISECONDS = 150;
const NO_PIXEL = 0xcfe0f0;

class Player {
  constructor(frames, plot, channels, changed) {
    Object.assign(this, { frames, plot, channels });
    const ranges = Array.from({ length: frames.width }, (_, column) =>
      rangeOf(frames.column(column)),
    );
    const whole = rangeOf(ranges.flat().filter(Number.isFinite));
    this.ranges = frames.name === "scaled" ? ranges : ranges.fill(whole);
    const slider = Object.assign(byId("frame"), { max: frames.rows - 1, oninput: changed });
    const step = (by) => () => {
      slider.value = (slider.valueAsNumber + by + frames.rows) % frames.rows;
      changed();
    };
    byId("previous").onclick = step(-1);
    byId("next").onclick = step(1);
    byId("play").onclick = () => this.play(this.timer ? null : step(1));
    for (const id of ["player", "given"]) byId(id).hidden = false;
    byId("view").firstElementChild.hidden = false;
  }

  // Null stops.
  play(step) {
    clearInterval(this.timer);
    this.timer = step && setInterval(step, FRAME_MILLISECONDS);
    byId("play").ariaPressed = Boolean(step);
  }

  // Draws the row as given, and returns a field that draws it rebuilt.
  show() {
    const row = byId("frame").valueAsNumber;
    byId("frame-number").textContent = `Row ${row} of 0–${this.frames.rows - 1}`;
    const values = new Float32Array(this.frames.width).map((_, column) =>
      this.frames.at(row, column),
    );
    const levels = values.map((value, column) => {
      const [low, high] = this.ranges[column];
      return Math.round((255 * (value - low)) / (high - low || 1));
    });
    const greys = Uint32Array.from(levels, (level) =>
      Number.isNaN(level) ? NO_PIXEL : 0x010101 * level,
    );
    this.drawGiven(greys);
    return {
      name: "value",
      values,
      colors: this.channels ? this.joinChannels(levels, greys) : greys,
    };
  }

  // Three columns in a cell are its colours. Of any other number, the first is shown.
  joinChannels(levels, greys) {
    const isColor = rangeOf(this.channels)[1] === 2;
    const cellOf = (mark) => `${this.plot.x[mark]} ${this.plot.y[mark]}`;
    const cells = new Map();
    this.channels.forEach((channel, mark) => {
      const part = isColor ? levels[mark] << (16 - 8 * channel) : channel === 0 ? greys[mark] : 0;
      cells.set(cellOf(mark), cells.get(cellOf(mark)) | part);
    });
    return greys.map((_, mark) => cells.get(cellOf(mark)));
  }

  drawGiven(greys) {
    const width = Math.ceil(Math.sqrt(greys.length));
    const canvas = Object.assign(byId("given").lastElementChild, {
      width,
      height: Math.ceil(greys.length / width),
    });
    const image = new ImageData(canvas.width, canvas.height);
    greys.forEach((color, index) =>
      image.data.set([color >> 16, (color >> 8) & 255, color & 255, 255], 4 * index),
    );
    canvas.getContext("2d").putImageData(image, 0, 0);
  }
}
