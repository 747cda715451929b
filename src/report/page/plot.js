// Marks on a canvas that can be zoomed, clicked and lassoed. d3-zoom handles the gestures.
const MOST_SHAPES = 4000; // in view; more are written into the pixels, which is far faster
const MOST_NAMES = 150;
const MOST_RINGS = 300;
const KEY_STEP = 40;

class Plot {
  // `events` has hover(mark, event), choose(marks) and name(mark).
  constructor(canvas, block, events) {
    Object.assign(this, { canvas, events, shape: block.name, count: block.rows });
    [this.x, this.y] = [block.column(0), block.column(1)];
    const pad = this.shape === "dots" ? 0.04 : 0.7;
    this.bounds = [this.x, this.y].map(rangeOf).map(([low, high]) => [low - pad, high + pad]);
    this.colors = new Uint32Array(this.count);
    this.isHidden = new Uint8Array(this.count);
    this.chosen = null; // a flag for each mark; the others are then pale
    this.ringed = [];
    this.outline = [];
    this.isLassoing = false;
    this.zoom = d3
      .zoom()
      .scaleExtent([0.5, 5000])
      .filter(
        () =>
          !d3.event.button &&
          (d3.event.type === "wheel" || !(this.isLassoing || d3.event.shiftKey)),
      )
      .touchable(true)
      .on("zoom", () => this.redraw());
    this.surface = d3.select(canvas).call(this.zoom).on("dblclick.zoom", null);
    this.listen();
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  // A mark lies at left or top + scale x its place, in the page's pixels.
  get view() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const [[west, east], [north, south]] = this.bounds;
    const { k, x, y } = d3.zoomTransform(this.canvas);
    const fit = Math.min(width / (east - west), height / (south - north));
    const left = x + (k * (width - fit * (west + east))) / 2;
    const top = y + (k * (height - fit * (north + south))) / 2;
    const dot = Math.min(0.22 * Math.sqrt((width * height * k) / this.count), 5);
    const radius = this.shape === "dots" ? Math.max(dot, 0.7) : (k * fit) / 2;
    return { width, height, left, top, scale: k * fit, radius };
  }

  placeOf(mark, { left, top, scale } = this.view) {
    return [left + scale * this.x[mark], top + scale * this.y[mark]];
  }

  marksWhere(holds) {
    const { left, top, scale } = this.view;
    const found = [];
    for (let mark = 0; mark < this.count; mark++)
      if (
        !this.isHidden[mark] &&
        holds(left + scale * this.x[mark], top + scale * this.y[mark], mark)
      )
        found.push(mark);
    return found;
  }

  marksInView(margin = 0) {
    const { width, height } = this.view;
    return this.marksWhere(
      (x, y) => x > -margin && x < width + margin && y > -margin && y < height + margin,
    );
  }

  // Undefined where none is within reach.
  nearest([x, y], reach = Math.max(1.5 * this.view.radius, 16)) {
    let least = reach * reach;
    const isNearer = (ownX, ownY) => {
      const gap = (ownX - x) ** 2 + (ownY - y) ** 2;
      if (!(gap < least)) return false;
      least = gap;
      return true;
    };
    return this.marksWhere(isNearer).pop();
  }

  listen() {
    const pointOf = (event) => [event.offsetX, event.offsetY];
    const on = (type, handle) => this.canvas.addEventListener(type, handle);
    let pressed = null;
    on("pointerdown", (event) => {
      pressed = event.isPrimary && !event.button ? pointOf(event) : null;
      if (!pressed || !(this.isLassoing || event.shiftKey)) return;
      this.canvas.setPointerCapture(event.pointerId);
      this.outline = [pressed];
    });
    on("pointermove", (event) => {
      if (this.outline.length && event.isPrimary) {
        this.outline.push(pointOf(event));
        this.redraw();
      } else this.events.hover(event.buttons ? undefined : this.nearest(pointOf(event)), event);
    });
    on("pointerup", (event) => {
      const isTap =
        pressed && Math.hypot(event.offsetX - pressed[0], event.offsetY - pressed[1]) < 5;
      const outline = this.outline;
      [pressed, this.outline] = [null, []];
      if (outline.length > 3) this.events.choose(this.marksWithin(outline));
      else if (isTap) this.chooseAt(pointOf(event), event);
    });
    on("pointercancel", () => ([pressed, this.outline] = [null, []]));
    on(
      "pointerleave",
      (event) => event.pointerType === "mouse" && this.events.hover(undefined, event),
    );
    on("keydown", (event) => this.press(event));
    for (const type of ["focus", "blur"]) on(type, () => this.redraw());
  }

  chooseAt(point, event) {
    const mark = this.nearest(point, event ? undefined : Infinity);
    this.events.choose(mark === undefined ? [] : [mark]);
    if (event) this.events.hover(mark, event);
  }

  marksWithin(outline) {
    const [[west, east], [north, south]] = [0, 1].map((axis) =>
      rangeOf(outline.map((point) => point[axis])),
    );
    return this.marksWhere((x, y) => {
      if (!(x >= west && x <= east && y >= north && y <= south)) return false;
      let isInside = false;
      for (let i = 0, j = outline.length - 1; i < outline.length; j = i++) {
        const a = outline[i];
        const b = outline[j];
        if (a[1] > y !== b[1] > y && x < a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1]))
          isInside = !isInside;
      }
      return isInside;
    });
  }

  zoomBy(factor) {
    this.zoom.scaleBy(this.surface, factor);
  }

  showAll() {
    this.zoom.transform(this.surface, d3.zoomIdentity);
  }

  press(event) {
    const step = KEY_STEP / d3.zoomTransform(this.canvas).k;
    const move = (x, y) => () => this.zoom.translateBy(this.surface, x * step, y * step);
    const action = {
      ArrowLeft: move(1, 0),
      ArrowRight: move(-1, 0),
      ArrowUp: move(0, 1),
      ArrowDown: move(0, -1),
      "+": () => this.zoomBy(1.5),
      "=": () => this.zoomBy(1.5),
      "-": () => this.zoomBy(1 / 1.5),
      0: () => this.showAll(),
      Enter: () => this.chooseAt([this.view.width / 2, this.view.height / 2]),
      Escape: () => this.events.choose([]),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  colorOf(mark) {
    const color = this.colors[mark];
    return this.chosen && !this.chosen[mark] ? ((color >> 2) & 0x3f3f3f) + 0xbebebe : color;
  }

  draw() {
    const { canvas, view } = this;
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [view.width, view.height].map((side) => Math.round(side * density));
    if (!width || !height) return;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    pen.setTransform(density, 0, 0, density, 0, 0);
    pen.clearRect(0, 0, view.width, view.height);
    const shown = this.marksInView(view.radius);
    if (shown.length > MOST_SHAPES) this.writePixels(pen, shown, view, density);
    else for (const mark of shown) this.drawShape(pen, mark, view);
    if (shown.length <= MOST_NAMES) this.drawNames(pen, shown, view);
    this.drawGuides(pen, view);
  }

  writePixels(pen, shown, { left, top, scale, radius }, density) {
    const { width, height } = this.canvas;
    if (this.image?.width !== width || this.image.height !== height)
      this.image = pen.createImageData(width, height);
    const pixels = new Uint32Array(this.image.data.buffer).fill(0);
    const side =
      this.shape === "dots" ? Math.round(2 * radius * density) : Math.ceil(2 * radius * density);
    for (const mark of shown) {
      const color = this.colorOf(mark);
      const pixel = 0xff000000 | ((color & 255) << 16) | (color & 0xff00) | (color >> 16);
      const west = Math.round(density * (left + scale * this.x[mark] - radius));
      const north = Math.round(density * (top + scale * this.y[mark] - radius));
      for (let y = Math.max(north, 0); y < Math.min(north + side, height); y++)
        for (let x = Math.max(west, 0); x < Math.min(west + side, width); x++)
          pixels[y * width + x] = pixel;
    }
    pen.putImageData(this.image, 0, 0);
  }

  drawShape(pen, mark, view) {
    const [x, y] = this.placeOf(mark, view);
    const { radius } = view;
    pen.fillStyle = cssColor(this.colorOf(mark));
    pen.beginPath();
    if (this.shape === "dots") pen.arc(x, y, radius, 0, 2 * Math.PI);
    else if (this.shape === "squares")
      pen.rect(x - radius, y - radius, 2 * radius + 0.6, 2 * radius + 0.6);
    for (let corner = 0; this.shape === "hexagons" && corner < 6; corner++) {
      const turn = (corner * Math.PI) / 3;
      pen.lineTo(x + 1.16 * radius * Math.sin(turn), y + 1.16 * radius * Math.cos(turn));
    }
    pen.fill();
  }

  drawNames(pen, shown, view) {
    const hasCells = this.shape !== "dots";
    if (hasCells && view.radius < 22) return;
    const letters = hasCells ? Math.floor(view.radius / 3.2) : 18;
    Object.assign(pen, {
      font: "11px sans-serif",
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
    });
    Object.assign(pen, { lineWidth: 3, strokeStyle: "#fffc", fillStyle: "#222" });
    const taken = [];
    for (const mark of shown) {
      const name = this.events.name(mark) ?? "";
      const text = name.length > letters ? `${name.slice(0, letters - 1)}…` : name;
      const [x, y] = this.placeOf(mark, view);
      const half = pen.measureText(text).width / 2;
      if (
        taken.some(
          (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 12,
        )
      )
        continue;
      taken.push({ x, y, half });
      for (const paint of ["strokeText", "fillText"]) pen[paint](text, x, hasCells ? y : y - 12);
    }
  }

  // The rings, the lasso, and the middle that the keyboard aims with.
  drawGuides(pen, view) {
    const radius = Math.max(view.radius * 0.8, 8);
    pen.beginPath();
    for (const mark of this.ringed.slice(0, MOST_RINGS)) {
      const [x, y] = this.placeOf(mark, view);
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
    this.outline.forEach(([x, y], index) => (index ? pen.lineTo(x, y) : pen.moveTo(x, y)));
    if (this.canvas.matches(":focus-visible"))
      pen.rect(view.width / 2 - 4, view.height / 2 - 4, 8, 8);
    for (const [lineWidth, strokeStyle] of [
      [5, "#fff"],
      [2, "#d00000"],
    ])
      Object.assign(pen, { lineWidth, strokeStyle }).stroke();
  }
}
