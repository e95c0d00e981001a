// A map of neutrality, or of where all limits hold, over two variables, with the grain on it.

import { axisLabel, selectedGrain, setValue, unitOf } from "../motor/model.js";
import { Chart } from "../shared/chart.js";
import { fill, h, pathOf, svg } from "../shared/dom.js";
import { clamp, roundStep, short } from "../shared/numbers.js";
import { swatch } from "../shared/widgets.js";

const SHADES = ["#005a8f", "#4c9bcb", "#9cc8e4", "#cbe2f1", "#e8f2f9"];
const [FAR, IMPOSSIBLE] = ["#fff", "#d9dde1"];
const HATCHED = "repeating-linear-gradient(135deg, #b06a1e 0 1px, #fff 1px 4px)";

const chart = new Chart();
const keys = h(".legend");
export const elements = [chart.element, keys];

let axes = [];
const sizeOf = ({ kind }) => unitOf(kind).size;
const placed = (point) => chart.place(point.map((value, i) => value / sizeOf(axes[i])));
const area = (loops, paint) =>
  svg("path", { d: pathOf(loops, true, placed), fill: paint, "fill-rule": "evenodd" });

/** `variables` are the two fields' descriptions with their `range`; `region` may be on its way. */
export function show(variables, region, isCurrent) {
  chart.element.ariaBusy = !isCurrent;
  axes = variables;
  const [x, y] = axes.map((axis) => ({
    label: axisLabel(axis.label, axis.kind),
    whole: axis.kind === "count",
    range: axis.range.map((end, i) => end / sizeOf(axis) + (axis.kind === "count" ? i - 0.5 : 0)),
  }));
  chart.draw({
    x,
    y,
    bare: true,
    title: `A map over ${x.label} and ${y.label}`,
    under: ({ box }) =>
      region && [
        svg(
          "pattern",
          {
            id: "hatch",
            width: 7,
            height: 7,
            patternUnits: "userSpaceOnUse",
            patternTransform: "rotate(45)",
          },
          svg("path", { d: "M1,0V7", stroke: "#b06a1e", opacity: 0.55 }),
          svg("path", { d: "M2,0V7", stroke: "#fff", opacity: 0.55 }),
        ),
        svg("rect", { ...box, fill: IMPOSSIBLE }),
        area(region.possible, FAR),
        region.bands.map(({ loops }, i) => area(loops, SHADES[i])).reverse(),
        region.hatched && area(region.hatched.loops, "url(#hatch)"),
      ],
  });
  const key = (paint, text) => h("span.key", swatch(paint), text);
  fill(
    keys,
    region && [
      region.bands.map(({ label }, i) => key(SHADES[i], label)),
      region.hatched && key(HATCHED, region.hatched.label),
      key(IMPOSSIBLE, "impossible"),
    ],
  );
}

export function showGrain() {
  chart.over(({ box }) => {
    const [x, y] = placed(axes.map(({ name }) => selectedGrain()[name]));
    const [cx, cy] = [clamp(x, box.x, box.x + box.width), clamp(y, box.y, box.y + box.height)];
    const side = cx > box.x + box.width / 2 ? -1 : 1;
    const label = Math.hypot(x - cx, y - cy) > 1 ? "this grain lies off the map" : "this grain";
    return [
      svg("circle.marker", { cx, cy, r: 7 }),
      svg(
        "text.reading",
        { x: cx + 12 * side, y: cy + 4, "text-anchor": side > 0 ? "start" : "end" },
        label,
      ),
    ];
  });
}

function move(point, settled) {
  axes.forEach((axis, i) => {
    const [low, high] = axis.range.map((end) => end / sizeOf(axis));
    const step = axis.kind === "count" ? 1 : roundStep((high - low) / 1000);
    const value = clamp(Number(short(Math.round(point[i] / step) * step, 8)), low, high);
    setValue(selectedGrain(), axis.name, value * sizeOf(axis), { settled: settled && i === 1 });
  });
  showGrain();
}

chart.onDrag((point) => move(point, false));

/** Calls `dropped()` when the grain has been dragged to a new place. */
export const onDrop = (dropped) =>
  chart.element.addEventListener("pointerup", (event) => {
    if (!chart.box) return;
    move(chart.pointed(event), true);
    dropped();
  });
