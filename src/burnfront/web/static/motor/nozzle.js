// Sizing the nozzle for a peak pressure.

import { fill, h } from "../shared/dom.js";
import { numberField } from "../shared/field.js";
import { jobSlot } from "../shared/jobs.js";
import { short } from "../shared/numbers.js";
import { notices } from "../shared/results.js";
import { button } from "../shared/widgets.js";
import { madeBy, replaceWork, settled, state, unitOf } from "./model.js";

const use = ({ motor, notices, views, inputs: { peak_pressure } }, more) =>
  replaceWork({ ...more, motor, made: { kind: "nozzle", motor, notices, views, peak_pressure } });
const sizing = jobSlot(state.jobs, "nozzle", {
  title: "Sizing the nozzle",
  inputs: () => ({ motor: state.motor, peak_pressure: state.peakPressure }),
  finished: use,
  takeLate: (sized) => use(sized, { file: null }),
});
const outcome = h("div");

async function size() {
  await settled();
  sizing.start("motor/size_nozzle");
}

export const controls = () => [
  h("h3", "Size it"),
  numberField({
    id: "nozzle-peak",
    label: "wanted peak pressure",
    unit: unitOf("pressure"),
    get: () => state.peakPressure,
    set: (value) => (state.peakPressure = value),
  }).element,
  button("Size the throat and the exit", size, { id: "size-nozzle", kind: "small" }),
  sizing.element,
  outcome,
];

export function show() {
  const made = madeBy("nozzle");
  fill(outcome, made && notices([...made.views[state.system].notes, ...made.notices]));
}

export function commands(file) {
  const made = madeBy("nozzle");
  const pressure = made && `${short(made.peak_pressure / 1e6, 12)}MPa`;
  return made ? [["motor", "nozzle", file, "--peak-pressure", pressure]] : [];
}
