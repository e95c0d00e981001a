// One layer of a snapshot: a picture of a plane, or a curve along a line.

import { Chart } from "../shared/chart.js";
import { fill, h, svg } from "../shared/dom.js";
import { clamp, short } from "../shared/numbers.js";

const AXES_PIXELS = [70, 48];
const MOST_HEIGHT = 340;
const LEAST_DRAG_PIXELS = 6;
const KEYS = {
  ArrowLeft: [[-0.25, 0.75]],
  ArrowRight: [[0.25, 1.25]],
  ArrowDown: [undefined, [-0.25, 0.75]],
  ArrowUp: [undefined, [0.25, 1.25]],
  "+": Array(2).fill([0.25, 0.75]),
  "-": Array(2).fill([-0.5, 1.5]),
};

/** An axis' `ends` are the centres of its outer pixels. */
function edges({ ends: [low, high], size }) {
  const half = (high - low) / (size - 1 || 1) / 2;
  return [low - half, high + half];
}

export class Panel {
  #chart = new Chart();
  #canvas = h("canvas");
  #scale = h(".scale-bar");
  #reading = h("span.reading");
  #frame = null;
  #pressed = null;

  /**
   * `pointed(pixel)` is called with the pixel under the pointer, or null; `clicked` likewise.
   * `zoomed(parts)` gets each axis' new ends, as shares of what is shown.
   */
  constructor(heading, { pointed, clicked, zoomed }) {
    const chart = this.#chart.element;
    this.element = h(".panel", h("header", heading, this.#reading, this.#scale), chart);
    chart.prepend(this.#canvas);
    chart.tabIndex = 0;
    chart.onpointermove = (event) => this.#frame && pointed(this.#pixelAt(event));
    chart.onpointerleave = () => this.#frame && pointed(null);
    this.#chart.onDrag((point, event) => {
      if (event.type === "pointerdown") this.#pressed = point;
      this.#chart.over(() => svg("rect.window", this.#boxTo(point)));
    });
    chart.onlostpointercapture = () => this.#chart.over(null);
    chart.onpointerup = (event) => {
      if (!this.#pressed) return;
      const point = this.#chart.pointed(event);
      const { width, height } = this.#boxTo(point);
      const [from, to] = [this.#pressed, point].map((each) => this.#sharesAt(each));
      this.#pressed = null;
      if (width < LEAST_DRAG_PIXELS) return clicked(this.#pixelAt(event));
      const parts = from.map((share, i) => [Math.min(share, to[i]), Math.max(share, to[i])]);
      zoomed(height < LEAST_DRAG_PIXELS ? parts.slice(0, 1) : parts);
    };
    chart.onkeydown = (event) => {
      if (!KEYS[event.key] || event.ctrlKey || event.metaKey || !this.#frame) return;
      event.preventDefault();
      zoomed(KEYS[event.key]);
    };
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(this.element);
  }

  #boxTo(point) {
    const [[x0, y0], [x1, y1]] = [this.#pressed, point].map(this.#chart.place);
    const [width, height] = [Math.abs(x1 - x0), Math.abs(y1 - y0)];
    return { x: Math.min(x0, x1), y: Math.min(y0, y1), width, height };
  }

  #sharesAt(point) {
    return this.#frame.axes.map(({ ends: [low, high] }, i) => (point[i] - low) / (high - low || 1));
  }

  #pixelAt(event) {
    const { axes } = this.#frame;
    const [column, row = 0] = this.#sharesAt(this.#chart.pointed(event)).map((share, i) =>
      Math.round(clamp(share, 0, 1) * (axes[i].size - 1)),
    );
    return row * axes[0].size + column;
  }

  #fit() {
    const aspect = this.#frame?.aspect ?? 0.4;
    const width = Math.min(this.element.clientWidth - AXES_PIXELS[0], MOST_HEIGHT / aspect);
    Object.assign(this.#chart.element.style, {
      width: `${width + AXES_PIXELS[0]}px`,
      height: `${width * aspect + AXES_PIXELS[1]}px`,
    });
  }

  read(text) {
    fill(this.#reading, text);
  }

  /**
   * `values` take their `colours` ([r, g, b] each) evenly over `range`. On a line, the curve is
   * of `heights` ({label, values, range}), and a `stepped` layer colours it.
   */
  show(frame, { title, values, range, colours, stepped, heights }) {
    this.#frame = frame;
    this.#fit();
    const [x, y] = frame.axes.map((axis) => ({ label: axis.label, range: edges(axis) }));
    this.#canvas.hidden = !y;
    // Enough digits to tell the ends of the scale apart.
    const spread = (range[1] - range[0]) / Math.max(...range.map(Math.abs));
    const digits = spread > 0 ? clamp(Math.ceil(2 - Math.log10(spread)), 3, 8) : 3;
    fill(
      this.#scale,
      y &&
        !stepped && [
          short(range[0], digits),
          h("span", {
            style: {
              background: `linear-gradient(90deg, ${colours.filter((_, i) => i % 15 === 0).map((c) => `rgb(${c})`)})`,
            },
          }),
          short(range[1], digits),
        ],
    );
    if (!y) return this.#drawLine(x, values, stepped && colours, heights);
    this.#paint(frame.axes, values, range, colours);
    this.#chart.draw({ title, x, y, bare: true, under: ({ box }) => this.#cover(box) });
  }

  #cover({ x, y, width, height }) {
    Object.assign(this.#canvas.style, {
      left: `${x}px`,
      top: `${y}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
  }

  #paint([{ size: width }, { size: height }], values, [low, high], colours) {
    const table = new Uint32Array(
      new Uint8Array(colours.flatMap((colour) => [...colour, 255])).buffer,
    );
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const [steps, last] = [table.length / (high - low || 1), table.length - 1];
    for (let i = 0; i < values.length; i++) {
      if (!Number.isNaN(values[i]))
        pixels[i] = table[clamp(Math.floor((values[i] - low) * steps), 0, last)];
    }
    Object.assign(this.#canvas, { width, height }).getContext("2d").putImageData(image, 0, 0);
  }

  #drawLine(x, values, colours, heights) {
    const { ends, in_space: inSpace } = this.#frame.axes[0];
    const [low, high] = ends;
    const along = Array.from(values, (_, i) => low + ((high - low) * i) / (values.length - 1 || 1));
    const band = (chart) =>
      along.map(
        (at, i) =>
          values[i] !== values[i - 1] &&
          svg("rect", {
            ...chart.box,
            x: chart.x(at),
            fill: `color-mix(in srgb, rgb(${colours[values[i]] ?? [255, 255, 255]}) 55%, white)`,
          }),
      );
    const [least, most] = heights.range;
    const y = { label: heights.label, range: [least, most + (most - least) / 30] };
    const curve = { x: along, y: heights.values, colour: colours ? "#1d232a" : "#0072b2" };
    if (inSpace) return this.#chart.draw({ x, y, under: colours ? band : null, series: [curve] });
    // Cells without a mesh are no neighbours, so no line joins them.
    const dots = { ...curve, dots: true, width: 3 };
    const ofRegime = (colour, regime) => ({
      ...dots,
      y: Array.from(heights.values, (height, i) => (values[i] === regime ? height : NaN)),
      colour: `rgb(${colour})`,
    });
    this.#chart.draw({ x, y, series: colours ? colours.map(ofRegime) : [dots] });
  }
}
