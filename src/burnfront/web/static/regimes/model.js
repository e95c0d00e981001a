// The data set, its regimes and their surrogate. The models are stored by the server, by key.

import { afterPress } from "../shared/dom.js";
import { edited } from "../shared/edits.js";
import { same } from "../shared/results.js";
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
  chosen: 0,
  snapshot: 0,
  field: "T",
  plane: null,
  window: [],
  mechanism: "",
  target: "step",
  dt: [null, null],
  quick: false,
  surrogate: null,
  judgedOn: null,
  check: null,
  jobs: {},
});

const listeners = [];
export const onChange = (listener) => listeners.push(listener);

export function change(changes) {
  Object.assign(state, changes, { edited: Date.now() });
  edited();
  afterPress(() => listeners.forEach((listener) => listener()));
}

const QUICK_EFFORT = { steps: 300, examples: 20_000 };

/** All that each step's result would depend on, as the controls stand. */
export const inputs = {
  fit: () => ({ source: state.data?.source, clusters: state.clusters, features: state.features }),
  surrogate: () => ({
    fit: state.fit?.key,
    mechanism: state.mechanism,
    target: state.target,
    dt: state.dt,
    effort: state.quick ? QUICK_EFFORT : {},
  }),
  check: () => ({
    model: state.surrogate?.key,
    source: state.judgedOn ? { path: state.judgedOn } : state.data?.source,
  }),
};

/** Whether a step's result is that of its controls as they stand. */
export const isCurrent = (step) => same(state[step]?.inputs, inputs[step]());

/** Shows a data set, with nothing of the last one. Its models stay among the stored results. */
export function showData(data) {
  change({
    data,
    fit: null,
    surrogate: null,
    check: null,
    judgedOn: null,
    features: null,
    plane: null,
    window: [],
    field: "T",
    snapshot: Math.round(0.7 * (data.moments.length - 1)),
    mechanism: data.mechanism,
  });
}

const stored = (key) => call("session/result", { key });

/** Each shows a result with all that it came from, and sets the controls to its inputs. */
export const show = {
  fit(fit) {
    const { source, clusters, features } = fit.inputs;
    if (!same(source, state.data?.source)) showData(fit.data);
    const chosen = fit.sizes.indexOf(Math.min(...fit.sizes));
    change({ fit, clusters, features, chosen, surrogate: null, check: null });
  },
  async surrogate(surrogate) {
    const { fit, effort, ...settings } = surrogate.inputs;
    if (fit !== state.fit?.key) show.fit(await stored(fit));
    change({ ...settings, quick: "steps" in effort, surrogate, check: null });
  },
  async check(check) {
    const { model, source } = check.inputs;
    if (model !== state.surrogate?.key) await show.surrogate(await stored(model));
    change({ check, judgedOn: same(source, state.data.source) ? null : source.path });
  },
};

export const nameOf = (regime) => state.fit.names[regime];

const raised = (power) => [...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻").join("");

/** A field's name and unit, for numbers that have been divided by ten to a `power`. */
export function fieldLabel(name, power = 0) {
  const own = (state.data.fields[name] ?? "").replace(/^1$/, "").replace(/\^?3$/, "³");
  const unit = `${power ? `10${raised(power)}` : ""} ${own}`.trim();
  return unit ? `${name} [${unit}]` : name;
}

// Another tab may have renamed regimes, and a user may have deleted a stored result.
for (const step of ["fit", "surrogate", "check"]) {
  state[step] &&= await stored(state[step].key).catch((error) => {
    if (error.isUnanswered) throw error;
    return null;
  });
}
if (!state.fit) state.surrogate = null;
if (!state.surrogate) state.check = null;
