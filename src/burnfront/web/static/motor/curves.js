// Pressure and one more curve against time, with pinned designs and a static fire.

import { Chart, legend } from "../shared/chart.js";
import { fill, h, svg } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { interpolate, largest, short } from "../shared/numbers.js";
import { card, select } from "../shared/widgets.js";
import { axisLabel, catalogue, live, state, unitOf } from "./model.js";

const { colours, quantities } = catalogue;
const charts = [new Chart(), new Chart()];
const keys = h(".legend");
const others = catalogue.curves.filter((name) => !["time", "pressure"].includes(name));
const chooser = select(
  others.map((name) => [name, sentence(quantities[name].label)]),
  state.second,
  (name) => {
    state.second = name;
    show(overlays);
  },
  { "aria-label": "Second curve" },
);

export const element = card(
  ".curves",
  "Pressure and",
  [chooser, keys],
  charts.map((chart) => chart.element),
);

let overlays = [];
const names = () => ["pressure", state.second];

/** Calls `moved(time)` as a pointer is dragged along a chart. */
export const onScrub = (moved) => charts.forEach((chart) => chart.onDrag(([time]) => moved(time)));

function limitLine(limit) {
  return ({ y, box }) => [
    svg("path.limit", { d: `M${box.x},${y(limit)}h${box.width}` }),
    svg("text.limit", { x: box.x + box.width - 4, y: y(limit) + 13 }, "limit"),
  ];
}

/** `more` are {name, curves, colour, dash, width}, to lie under the motor's own. */
export function show(more) {
  overlays = more;
  const all = [
    ...more,
    { name: "This design", curves: live.result.curves, colour: colours[0], shaded: true },
  ];
  const { max_pressure: pressure, max_mass_flux: flux } = state.good.limits;
  const end = largest(all.map(({ curves }) => curves.time.at(-1)));
  fill(keys, more.length > 0 && legend(all.toReversed()));
  names().forEach((name, i) => {
    const { label, kind } = quantities[name];
    const { size } = unitOf(kind);
    const series = all
      .filter(({ curves }) => curves[name])
      .map(({ curves, ...style }) => ({
        ...style,
        x: curves.time,
        y: curves[name].map((v) => v / size),
      }));
    const peak = largest(series.map(({ y }) => largest(y)));
    const limit = { pressure, mass_flux: flux }[name] / size;
    const showsLimit = limit < 1.6 * peak;
    charts[i].draw({
      x: { label: "time [s]", range: [0, 1.02 * end] },
      y: {
        label: axisLabel(label, kind),
        range: [0, 1.1 * Math.max(peak, showsLimit ? limit : 0)],
      },
      series,
      under: showsLimit ? limitLine(limit) : null,
    });
  });
}

export function showTime(time) {
  charts.forEach((chart, i) =>
    chart.over(({ x, y, box }) => {
      const { curves } = live.result;
      const unit = unitOf(quantities[names()[i]].kind);
      const value = interpolate(curves.time, curves[names()[i]], time) / unit.size;
      const [isLate, isLow] = [
        x(time) > box.x + box.width - 90,
        y(value) > box.y + box.height - 26,
      ];
      return [
        svg("path.cursor", { d: `M${x(time)},${box.y}v${box.height}` }),
        svg("circle.dot", { cx: x(time), cy: y(value), r: 4, fill: colours[0] }),
        svg(
          "text.reading",
          {
            x: x(time) + (isLate ? -8 : 8),
            y: y(value) + (isLow ? -9 : 19),
            "text-anchor": isLate ? "end" : "start",
          },
          `${short(value)} ${unit.name}`,
        ),
      ];
    }),
  );
}
