// The target curve: drawn with the pointer, typed, or loaded.

import { LOGS, readOrAsk, tableFields } from "../motor/files.js";
import {
  axisLabel,
  catalogue,
  isCurrent,
  live,
  replaceWork,
  setValue,
  state,
  unitOf,
} from "../motor/model.js";
import { Chart, legend } from "../shared/chart.js";
import { chooseFile } from "../shared/dialogs.js";
import { fill, h, svg } from "../shared/dom.js";
import { clamp, largest, short } from "../shared/numbers.js";
import { rowsField } from "../shared/rows.js";
import { call } from "../shared/server.js";
import { button, card } from "../shared/widgets.js";

const GRIP_PIXELS = 12;
const MOST_HANDLES = 60;
const STYLES = [[0], [3, "7 4"], [2, "2 3"], [5, "10 3 2 3"]];

export const styleOf = (i) => ({
  colour: catalogue.colours[STYLES[i % 4][0]],
  dash: STYLES[i % 4][1],
});

const chart = new Chart();
const [keys, typing] = [h(".legend"), rowsField(4, [2], typed)];

const hint = h(
  "p.hint",
  "Drag a point to move it. Click elsewhere to add one; double-click one to remove it.",
);

export const element = card(".target", "Target", keys, chart.element, hint);
export const controls = [
  typing.elements,
  h(
    ".buttons",
    button("Load a table…", async () => load(await chooseFile("Load a target curve", LOGS)), {
      kind: "small",
    }),
    button("Level, like this motor", () => setPoints(levelCurve(quantity())), {
      kind: "small",
    }),
  ),
];

let [held, reach, candidates] = [null, null, []];

/** A brief with no curve to follow still shows its designs' thrust. */
const quantity = () => state.brief.quantity ?? "thrust";
const kind = () => catalogue.quantities[quantity()].kind;
/** Thrust and pressure each keep their own curve. */
const points = () => state.brief.points[state.brief.quantity] ?? [];
const shown = () => points().map(([time, value]) => [time, value / unitOf(kind()).size]);

/** A level curve near the motor's own, which makes a fair first target. */
export function levelCurve(quantity) {
  const { figures } = live.result;
  const { size } = unitOf(catalogue.quantities[quantity].kind);
  const level = Number(short((0.85 * figures[`peak_${quantity}`]) / size, 2)) * size || size;
  const end = Number(short((figures.burn_time * figures[`mean_${quantity}`]) / level, 2)) || 1;
  return [
    [0, level],
    [end, level],
  ];
}

function setPoints(curve, settled = true) {
  setValue(state.brief.points, quantity(), curve, { settled });
  show();
}

export async function load(path) {
  if (!path) return;
  await readOrAsk(path, tableFields(["time", "thrust", "pressure"]), async (choices) => {
    const asked = { log: { path, choices }, quantity: quantity() };
    const curve = await call("search/read_target", asked);
    replaceWork({
      brief: {
        ...state.brief,
        quantity: curve.quantity,
        points: { ...state.brief.points, [curve.quantity]: curve.points },
      },
    });
  });
}

function typed(rows) {
  if (rows.length < 2) throw new Error("A curve needs two points.");
  const wrong = rows.findIndex(([time, value], i) => value < 0 || time < (rows[i - 1]?.[0] ?? 0));
  if (wrong >= 0) throw new Error(`Point ${wrong + 1} is below zero, or goes back in time.`);
  setPoints(rows.map(([time, value]) => [time, value * unitOf(kind()).size]));
}

/** `found` are the designs to draw in place of the motor. */
export function show(found = candidates) {
  candidates = found;
  const [points, { size, name }] = [shown(), unitOf(kind())];
  element.ariaBusy = !candidates.length && !isCurrent();
  const scaled = (values) => values.map((value) => value / size);
  const { curves } = live.result;
  const series = [
    candidates.length
      ? candidates.map(({ curves, title }, i) => ({
          name: title,
          x: curves.time,
          y: scaled(curves[quantity()]),
          ...styleOf(i),
        }))
      : {
          name: "The motor now",
          x: curves.time,
          y: scaled(curves[quantity()]),
          colour: "#9aa4ae",
          width: 1.5,
        },
    points.length > 0 && {
      name: "Target",
      x: [...points.map(([x]) => x), points.at(-1)[0]],
      y: [...points.map(([, y]) => y), 0],
      colour: "#1d232a",
      shaded: true,
    },
  ]
    .flat()
    .filter(Boolean);
  // The axes hold still under a dragged point.
  if (held === null) {
    const end = points.length ? 1.35 * points.at(-1)[0] : largest(series.map(({ x }) => x.at(-1)));
    reach = [end, 1.3 * largest(series.map(({ y }) => largest(y)))];
  }
  chart.draw({
    x: { label: "time [s]", range: [0, reach[0]] },
    y: { label: axisLabel(quantity(), kind()), range: [0, reach[1]] },
    series,
  });
  chart.over(
    ({ x, y }) =>
      points.length <= MOST_HANDLES &&
      points.map(([t, v]) => svg("circle.handle", { cx: x(t), cy: y(v), r: 5 })),
  );
  fill(keys, legend(points.length ? [series.at(-1), ...series.slice(0, -1)] : series));
  typing.show(
    `Points: time [s], ${quantity()} [${name}]`,
    points.map((point) => point.map((value) => short(value, 5))),
  );
  hint.hidden = !points.length;
}

function gripped(point) {
  const [x, y] = chart.place(point);
  return shown()
    .map(chart.place)
    .findIndex(([px, py]) => Math.hypot(px - x, py - y) < GRIP_PIXELS);
}

chart.onDrag(([time, value], event) => {
  const curve = [...points()];
  if (!curve.length) return;
  if (event.type === "pointerdown") {
    held = gripped([time, value]);
    if (held >= 0) return;
    held = curve.findLastIndex(([t]) => t <= time) + 1;
    curve.splice(held, 0, null);
  }
  const [earliest, latest] = [curve[held - 1]?.[0] ?? 0, curve[held + 1]?.[0] ?? Infinity];
  const when = clamp(Number(short(time, 3)), earliest, latest);
  curve[held] = [when, Number(short(value, 3)) * unitOf(kind()).size];
  setPoints(curve, false);
});
chart.element.addEventListener("lostpointercapture", () => {
  held = null;
  if (points().length) setPoints(points());
});
chart.element.addEventListener("dblclick", (event) => {
  const index = gripped(chart.pointed(event));
  if (index >= 0 && points().length > 2) setPoints(points().toSpliced(index, 1));
});
