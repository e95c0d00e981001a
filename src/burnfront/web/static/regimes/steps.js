// The side panel: data, regimes, surrogate, each the ground for the next.

import { ask, chooseFile } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { numberField } from "../shared/field.js";
import { jobSlot } from "../shared/jobs.js";
import { button, checkbox, group, labelled, select, textInput } from "../shared/widgets.js";
import { catalogue, change, state } from "./model.js";

const QUICK_EFFORT = { steps: 300, examples: 20_000 };
const NANOSECONDS = { name: "ns", size: 1e-9, si: "s" };
const COUNTS = [["auto", "let the data say"], ...Array.from({ length: 19 }, (_, i) => i + 2)];

export const element = h("aside", { "aria-label": "Steps" });

/** What was asked of a job is kept beside its key, so that the commands shown are its own. */
function step(name, title, finished) {
  const slot = jobSlot(state.jobs, name, title, (value, key) =>
    finished({ ...value, key, asked: state.jobs[`${name} asked`] }),
  );
  return {
    ...slot,
    start(action, keywords) {
      state.jobs[`${name} asked`] = keywords;
      slot.start(action, keywords);
    },
  };
}

const checking = step("check", "Checking the surrogate", (check) => change({ check }));
const training = step("train", "Training", (surrogate) => {
  checking.clear();
  change({ surrogate, check: null });
});
const fitting = step("fit", "Finding regimes", (fit) => {
  for (const later of [training, checking]) later.clear();
  change({
    fit,
    names: {},
    chosen: fit.sizes.indexOf(Math.min(...fit.sizes)),
    surrogate: null,
    check: null,
  });
});
const opening = step("data", "Getting the data", (data) => {
  for (const later of [fitting, training, checking]) later.clear();
  change({
    data,
    fit: null,
    surrogate: null,
    check: null,
    features: null,
    plane: null,
    window: [],
    field: "T",
    snapshot: Math.round(0.7 * (data.moments.length - 1)),
    mechanism: data.mechanism || state.mechanism,
  });
});

export const openData = (source) => opening.start("data/describe", { source });
export const runCase = () =>
  opening.start("data/run_case", { name: state.caseName, quick: state.quickCase });

export async function chooseData() {
  const path = await chooseFile("Open a data set", [], { folders: true });
  if (path) openData({ path });
}

function readingOptions() {
  const last = state.jobs["data asked"]?.source ?? state.data?.source ?? {};
  const written = (pairs = []) => pairs.map((pair) => pair.join("=")).join(", ");
  const pairs = (text) =>
    text?.split(",").map((pair) => pair.split("=").map((word) => word.trim()));
  const either = (...values) => [["", "as the file says"], ...values];
  const fields = [
    { name: "path", label: "Path or pattern", hint: "run/plt*" },
    { name: "fractions", label: "Species are fractions of", options: either("mass", "mole") },
    { name: "unit_system", label: "Units are", options: either("si", "cgs") },
    {
      name: "unit",
      label: "Single fields' units",
      hint: "T=degC, x=mm",
      value: written(last.unit),
    },
    { name: "operating_pressure", label: "Operating pressure", hint: "1 atm" },
    {
      name: "rename",
      label: "Read fields as others",
      hint: "Tmean=T",
      value: written(last.rename),
    },
    { name: "group", label: "Group or region" },
  ].map((field) => ({ value: last[field.name], ...field }));
  return ask("Open with options", fields, "Open", ({ unit, rename, ...source }) =>
    openData({ ...source, unit: pairs(unit), rename: pairs(rename) }),
  );
}

const setter = (name) => (value) => change({ [name]: value });

const dataStep = () =>
  group(
    "1 · Data",
    h(
      ".buttons",
      button("Open a data set…", chooseData, { id: "open-data" }),
      button("With options…", readingOptions, { id: "reading", kind: "quiet" }),
    ),
    h(
      ".buttons",
      select(Object.keys(catalogue.cases), state.caseName, setter("caseName"), {
        id: "case-name",
        "aria-label": "Built-in case",
        title: catalogue.cases[state.caseName],
      }),
      button("Run the case", runCase, { id: "run-case" }),
      checkbox("Coarse", state.quickCase, setter("quickCase"), { id: "quick-case" }),
    ),
    opening.element,
  );

function regimeStep() {
  const { data, clusters } = state;
  const chosen = () => state.features ?? state.fit?.features ?? data.usual;
  const toggle = (name) => (on) =>
    (state.features = Object.keys(data.fields).filter((each) =>
      each === name ? on : chosen().includes(each),
    ));
  function fit() {
    if (!chosen().length) throw new Error("Choose at least one feature.");
    fitting.start("regimes/fit", { source: data.source, clusters, features: state.features });
  }
  return group(
    "2 · Regimes",
    h(
      "fieldset.choices",
      h("legend", "Features"),
      [...new Set([...data.usual, ...Object.keys(data.fields)])].map((name, i) =>
        checkbox(name, chosen().includes(name), toggle(name), { id: `feature-${i}`, title: name }),
      ),
    ),
    labelled("Number of regimes", select(COUNTS, clusters, setter("clusters"), { id: "clusters" })),
    button("Find regimes", fit, { id: "fit", kind: state.fit ? "wide" : "primary" }),
    fitting.element,
  );
}

function surrogateStep() {
  const { fit, names, target, quick, surrogate, judgedOn } = state;
  const train = () =>
    training.start("surrogate/train", {
      fit: fit.key,
      names,
      mechanism: state.mechanism,
      target,
      dt: state.dt,
      effort: quick ? QUICK_EFFORT : {},
    });
  const choose =
    (name, ...how) =>
    async () =>
      setter(name)((await chooseFile(...how)) ?? state[name]);
  const check = () =>
    checking.start("surrogate/check", {
      model: surrogate.key,
      source: judgedOn ? { path: judgedOn } : state.data.source,
    });
  return group(
    "3 · Surrogate",
    h(
      ".row",
      button(
        "Mechanism…",
        choose("mechanism", "Choose a mechanism", [".yaml", ".yml", ".inp", ".dat"]),
        { id: "mechanism-file", kind: "small" },
      ),
      textInput(state.mechanism, (text) => (state.mechanism = text), {
        id: "mechanism",
        "aria-label": "Mechanism",
      }),
    ),
    labelled(
      "Learns",
      select(
        [
          ["step", "a solver's step"],
          ["rates", "production rates"],
        ],
        target,
        setter("target"),
        { id: "target" },
      ),
    ),
    target === "step" &&
      ["shortest step", "longest step"].map(
        (label, i) =>
          numberField({
            id: `dt-${i}`,
            label,
            unit: NANOSECONDS,
            get: () => state.dt[i],
            set: (value) => (state.dt[i] = value),
          }).element,
      ),
    labelled(
      "Effort",
      select(
        [
          [false, "full (minutes)"],
          [true, "quick trial"],
        ],
        quick,
        setter("quick"),
        { id: "effort" },
      ),
    ),
    button("Train", train, { id: "train", kind: surrogate ? "wide" : "primary" }),
    training.element,
    surrogate && [
      h(
        ".row",
        button(
          "Check on…",
          choose("judgedOn", "Choose a run that it never saw", [], { folders: true }),
          { id: "judged-on", kind: "small" },
        ),
        h("span.hint", judgedOn ?? "the training data"),
      ),
      button("Check", check, { id: "check", kind: state.check ? "wide" : "primary" }),
      checking.element,
    ],
  );
}

export const show = () =>
  fill(element, dataStep(), state.data && regimeStep(), state.fit && surrogateStep());
