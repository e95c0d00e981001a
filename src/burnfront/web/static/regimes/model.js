// The data set, its regimes and their surrogate. The models themselves are the server's, by key.

import { call } from "../shared/server.js";
import { remembered } from "../shared/store.js";

export const catalogue = await call("data/catalogue");
export const state = remembered("regimes", {
  data: null,
  caseName: "injector",
  quickCase: false,
  features: null,
  clusters: 6,
  fit: null,
  names: {},
  chosen: 0,
  snapshot: 0,
  field: "T",
  plane: null,
  window: [],
  mechanism: "h2o2.yaml",
  target: "step",
  dt: [5e-10, 2e-8],
  quick: false,
  surrogate: null,
  judgedOn: null,
  check: null,
  jobs: {},
});

const listeners = [];
export const onChange = (listener) => listeners.push(listener);

export function change(changes) {
  Object.assign(state, changes);
  listeners.forEach((listener) => listener());
}

export const nameOf = (regime) => state.names[regime] ?? state.fit.names[regime];

const raised = (power) => [...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻").join("");

/** A field's name and unit, for numbers that have been divided by ten to a `power`. */
export function fieldLabel(name, power = 0) {
  const own = state.data.fields[name].replace(/^1$/, "").replace(/\^?3$/, "³");
  const unit = `${power ? `10${raised(power)}` : ""} ${own}`.trim();
  return unit ? `${name} [${unit}]` : name;
}

// A server that was started again holds no models; the data and the settings still stand.
for (const name of ["fit", "surrogate", "check"]) {
  if (state[name] && (await call("session/job", { key: state[name].key })).state === "lost")
    state[name] = null;
}
