// Axes and curves in SVG, redrawn to fit their box.

import { fill, h, pathOf, svg } from "./dom.js";
import { clamp, short, ticks } from "./numbers.js";

const MARGIN = { left: 56, right: 14, top: 10, bottom: 38 };

/** Maps an axis' `range` onto pixels; `back` maps them back. */
function scale({ range, log }, from, to) {
  const warp = log ? Math.log10 : Number;
  const [low, high] = range.map(warp);
  const place = (value) =>
    Math.round(10 * (from + ((warp(value) - low) / (high - low)) * (to - from))) / 10;
  place.back = (pixel) => low + clamp((pixel - from) / (to - from), 0, 1) * (high - low);
  return place;
}

function marks({ range, log, whole }, most) {
  const all = ticks(log ? range.map(Math.log10) : range, Math.max(most, log ? 2 : 3.5));
  const kept = log || whole ? all.filter(Number.isInteger) : all;
  return log ? kept.map((power) => 10 ** power) : kept;
}

const widened = ({ range: [low, high], ...axis }) => ({
  ...axis,
  range: [low, high > low ? high : low + (Math.abs(low) || 1)],
});

export class Chart {
  #svg = svg("svg", { role: "img" });
  #overlay = svg("g");
  #plan = null;
  #decorate = null;
  element = h(".chart", this.#svg);

  constructor() {
    new ResizeObserver(() => this.#plan && this.draw(this.#plan)).observe(this.element);
  }

  /**
   * `x` and `y` are {label, range, log, whole}; `series` are {x, y, colour, dash, width, shaded, dots}.
   * `under(chart)` gives shapes to lie below the curves. A `bare` chart has no grid.
   */
  draw(plan) {
    this.#plan = plan;
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width) return;
    const [x, y] = [widened(plan.x), widened(plan.y)];
    const [left, top] = [MARGIN.left, MARGIN.top];
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    this.box = {
      x: left,
      y: top,
      width: Math.max(right - left, 1),
      height: Math.max(bottom - top, 1),
    };
    [this.x, this.y] = [scale(x, left, right), scale(y, bottom, top)];
    // Five digits would run into the axis' label.
    const inThousands = !y.log && y.range[1] >= 1e4 && y.range[1] < 1e6;
    this.#svg.ariaLabel = plan.title ?? `${y.label} against ${x.label}`;
    fill(
      this.#svg,
      marks(x, this.box.width / 55).map((value) => [
        svg("path.grid", { d: `M${this.x(value)},${plan.bare ? bottom : top}V${bottom + 4}` }),
        svg(
          "text.tick",
          { x: this.x(value), y: bottom + 16, "text-anchor": "middle" },
          short(value, 6),
        ),
      ]),
      marks(y, this.box.height / 24).map((value) => [
        svg("path.grid", { d: `M${left - 4},${this.y(value)}H${plan.bare ? left : right}` }),
        svg(
          "text.tick",
          { x: left - 7, y: this.y(value) + 4, "text-anchor": "end" },
          inThousands && value ? `${short(value / 1e3, 6)}k` : short(value, 6),
        ),
      ]),
      svg(
        "svg",
        { ...this.box, viewBox: Object.values(this.box).join(" ") },
        plan.under?.(this),
        plan.series?.map((series) => this.#curve(series, bottom)),
      ),
      svg("path.axis", { d: `M${left},${top}V${bottom}H${right}` }),
      svg("text.label", { x: (left + right) / 2, y: height - 4 }, x.label),
      svg("text.label", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }, y.label),
      this.#overlay,
    );
    this.over(this.#decorate);
  }

  /** Shapes above the curves, which can change without a redraw. */
  over(decorate) {
    this.#decorate = decorate;
    if (this.box) fill(this.#overlay, decorate?.(this));
  }

  /** A point [x, y] in pixels. */
  place = ([x, y]) => [this.x(x), this.y(y)];

  /** The [x, y] under a pointer. */
  pointed(event) {
    const { left, top } = this.element.getBoundingClientRect();
    return [this.x.back(event.clientX - left), this.y.back(event.clientY - top)];
  }

  /** Calls `moved([x, y], event)` on a press, and as the pressed pointer moves. */
  onDrag(moved) {
    const follow = (event) => this.box && moved(this.pointed(event), event);
    this.element.addEventListener("pointerdown", (event) => {
      this.element.setPointerCapture(event.pointerId);
      follow(event);
    });
    this.element.addEventListener(
      "pointermove",
      (event) => this.element.hasPointerCapture(event.pointerId) && follow(event),
    );
  }

  #curve({ x, y, colour, dash, width = 2, shaded, dots }, bottom) {
    const runs = [[]];
    x.forEach((value, i) =>
      Number.isFinite(y[i]) ? runs.at(-1).push([value, y[i]]) : runs.push([]),
    );
    const d = pathOf(
      dots ? runs.flat().map((point) => [point, point]) : runs.filter((run) => run.length),
      false,
      this.place,
    );
    return [
      shaded &&
        d &&
        svg("path", { d: `${d}V${bottom}H${this.x(x[0])}Z`, fill: colour, opacity: 0.09 }),
      svg(dots ? "path.curve.dots" : "path.curve", {
        d,
        stroke: colour,
        "stroke-width": width,
        "stroke-dasharray": dash,
      }),
    ];
  }
}

/** A key to series that have names. */
export const legend = (series) =>
  series.map(({ name, colour, dash }) =>
    h(
      "span.key",
      svg(
        "svg",
        { width: 22, height: 8, "aria-hidden": "true" },
        svg("path", { d: "M0,4H22", stroke: colour, "stroke-width": 2, "stroke-dasharray": dash }),
      ),
      name,
    ),
  );
