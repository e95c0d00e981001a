// A static fire: its log reduced within a window, laid over the prediction, and fitted.

import { Chart } from "../shared/chart.js";
import { fill, h, svg } from "../shared/dom.js";
import { numberField } from "../shared/field.js";
import { jobSlot } from "../shared/jobs.js";
import { drawChart, fault, following, notices, resultView, same } from "../shared/results.js";
import { button, card } from "../shared/widgets.js";
import { baseName } from "./files.js";
import * as firings from "./firings.js";
import { live, madeBy, replaceWork, setValue, settled, state, unitOf } from "./model.js";

const LEAST_DRAG_PIXELS = 6;

let changed = null;
export const onChange = (listener) => (changed = listener);

const reduction = following(
  "stand/reduce",
  () => state.fire && { log: state.fire, system: state.system },
  () => changed(),
);
const comparison = following(
  "stand/compare",
  () => state.fire && !live.fault && { motor: state.motor, log: state.fire, system: state.system },
  () => changed(),
);
export const update = () => [reduction, comparison].forEach((result) => result.update());

const useFit = ({ motor, views, notices, inputs }, more) =>
  replaceWork({ ...more, motor, made: { kind: "fit", motor, views, notices, log: inputs.log } });
const fitting = jobSlot(state.jobs, "fit", {
  title: "Fitting to the static fire",
  inputs: () => ({ motor: state.motor, file: state.file?.path, log: state.fire }),
  finished: useFit,
  takeLate: (fit) => {
    const { file: path, log: fire } = fit.inputs;
    useFit(fit, { file: path ? { path } : null, fire });
  },
});

async function fit() {
  await settled();
  fitting.start("stand/fit", { motor: state.motor, log: state.fire });
}

const chart = new Chart();
const [name, keys, ends, reduced, compared, fitted] = Array.from({ length: 6 }, () => h("div"));
export const element = card(
  ".fire",
  "Static fire",
  h(
    ".tools",
    name,
    button("Fit the motor to it", fit, { kind: "small" }),
    button("Add to the burn law", firings.add, {
      kind: "small",
      title: "Several firings together fix the exponent",
    }),
    button("Remove", () => replaceWork({ fire: null }), {
      kind: "quiet",
      "aria-label": "Remove the static fire",
    }),
  ),
  fitting.element,
  fitted,
  compared,
  h(".log", chart.element, keys),
  ends,
  reduced,
);

function setWindow(start, end) {
  const { path, choices } = state.fire;
  replaceWork({ fire: { path, choices, start, end } });
}

let pressed = null;

chart.onDrag(([time], event) => {
  if (event.type === "pointerdown") pressed = time;
  chart.over(({ x, box }) => {
    const [left, right] = [x(pressed), x(time)].sort((a, b) => a - b);
    return svg("rect.window", { ...box, x: left, width: right - left });
  });
});
chart.element.addEventListener("pointerup", (event) => {
  if (pressed === null) return;
  const [start, end] = [pressed, chart.pointed(event)[0]].sort((a, b) => a - b);
  pressed = null;
  chart.over(null);
  if (chart.x(end) - chart.x(start) < LEAST_DRAG_PIXELS) return;
  const decimals = Math.max(Math.ceil(-Math.log10((end - start) / 500)), 0);
  setWindow(Number(start.toFixed(decimals)), Number(end.toFixed(decimals)));
});

/** The window's boxes are part of the form, and so are made again only with it. */
export function build() {
  element.hidden = !state.fire;
  if (!state.fire) return;
  const end = (key) =>
    numberField({
      id: `log-${key}`,
      label: `Log's ${key}`,
      unit: unitOf("time"),
      optional: "found",
      get: () => state.fire[key],
      set: (value) => setValue(state.fire, key, value),
    }).element;
  fill(name, baseName(state.fire.path));
  fill(
    ends,
    h(
      ".window-ends",
      end("start"),
      end("end"),
      button("Whole log", () => setWindow(null, null), { kind: "quiet" }),
    ),
    h("p.hint", "Drag along the log to reduce only that window of it."),
  );
}

const isOfThisLog = ({ asked }) => asked?.log.path === state.fire?.path;

export const overlays = () =>
  comparison.value && same(comparison.asked.log, state.fire)
    ? [{ name: "Measured", curves: comparison.value.curves, colour: "#1d232a", width: 1.25 }]
    : [];

/** A result of this log stays, marked, until its successor comes. Another log's never shows. */
function showResult(place, result, ...body) {
  place.ariaBusy = !result.isCurrent();
  fill(place, result.fault ? fault(result.fault) : isOfThisLog(result) && body);
}

let drawn = null;

export function show() {
  if (!state.fire) return;
  const made = madeBy("fit");
  compared.hidden = same(made?.log, state.fire);
  fill(
    fitted,
    compared.hidden && [
      h("p", { role: "status" }, "The motor is fitted to this static fire."),
      resultView(made.views[state.system]),
      notices(made.notices),
    ],
  );
  showResult(compared, comparison, comparison.value && resultView(comparison.value.view));
  if (same(comparison.fault?.message, reduction.fault?.message) && reduction.fault) fill(compared);
  const { value, notices: noted } = reduction;
  showResult(reduced, reduction, value && resultView(value.view), notices(noted));
  chart.element.hidden = keys.hidden = !isOfThisLog(reduction);
  if (value && drawn !== value) fill(keys, drawChart(chart, (drawn = value).chart));
}
