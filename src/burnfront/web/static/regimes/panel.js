// One layer of a snapshot: a picture of a plane, or a curve along a line.

import { Chart } from "../shared/chart.js";
import { fill, h, svg } from "../shared/dom.js";
import { clamp, short } from "../shared/numbers.js";

const AXES_PIXELS = [70, 48];
const MOST_HEIGHT = 340;

export class Panel {
  #chart = new Chart();
  #canvas = h("canvas");
  #scale = h(".scale-bar");
  #reading = h("span.reading");
  #frame = null;

  /** `pointed(pixel)` is called with the pixel under the pointer, or null; `clicked` likewise. */
  constructor(heading, pointed, clicked) {
    const chart = this.#chart.element;
    this.element = h(".panel", h("header", heading, this.#reading, this.#scale), chart);
    chart.prepend(this.#canvas);
    chart.onpointermove = (event) => pointed(this.#pixelAt(event));
    chart.onpointerleave = () => pointed(null);
    chart.onclick = (event) => clicked(this.#pixelAt(event));
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(this.element);
  }

  #pixelAt(event) {
    const place = this.#chart.pointed(event);
    const [column, row = 0] = this.#frame.axes.map(({ ends: [low, high], size }, i) =>
      clamp(Math.round(((place[i] - low) / (high - low)) * (size - 1)), 0, size - 1),
    );
    return row * this.#frame.axes[0].size + column;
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
    const [x, y] = frame.axes.map(({ label, ends }) => ({ label, range: ends }));
    this.#canvas.hidden = !y;
    fill(
      this.#scale,
      y &&
        !stepped && [
          short(range[0], 3),
          h("span", {
            style: {
              background: `linear-gradient(90deg, ${colours.filter((_, i) => i % 15 === 0).map((c) => `rgb(${c})`)})`,
            },
          }),
          short(range[1], 3),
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
    const [low, high] = x.range;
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
    this.#chart.draw({
      x,
      y: heights,
      under: colours ? band : null,
      series: [{ x: along, y: heights.values, colour: colours ? "#1d232a" : "#0072b2" }],
    });
  }
}
