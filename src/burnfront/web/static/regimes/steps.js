// The side panel: data, regimes, surrogate, each the ground for the next.

import { ask, chooseFile, chooseStored } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { requireSoundFields } from "../shared/edits.js";
import { numberField } from "../shared/field.js";
import { jobSlot } from "../shared/jobs.js";
import { button, checkbox, group, labelled, select, textInput } from "../shared/widgets.js";
import {
  catalogue,
  change,
  inputs,
  isCurrent,
  show as showResult,
  showData,
  state,
} from "./model.js";

const NANOSECONDS = { name: "ns", size: 1e-9, si: "s" };
const COUNTS = [["auto", "let the data say"], ...Array.from({ length: 19 }, (_, i) => i + 2)];

export const element = h("aside", { "aria-label": "Steps" });

const step = (name, title) =>
  jobSlot(state.jobs, name, { title, inputs: inputs[name], finished: showResult[name] });

const fitting = step("fit", "Finding regimes");
const training = step("surrogate", "Training");
const checking = step("check", "Checking the surrogate");
const opening = jobSlot(state.jobs, "data", {
  title: "Getting the data",
  inputs: () => state.wanted,
  finished: showData,
});

function getData(action, wanted) {
  change({ wanted });
  opening.start(action);
}

export const openData = (source) => getData("data/describe", { source });
export const runCase = () =>
  getData("data/run_case", { name: state.caseName, quick: state.quickCase });

async function openStored() {
  const result = await chooseStored("Stored results", Object.keys(showResult));
  if (result) await showResult[result.kind](result);
}

const starting = (slot, action) => () => {
  requireSoundFields();
  slot.start(action);
};

const outdated = (name) =>
  state[name] &&
  !isCurrent(name) &&
  h(
    "p.notice",
    { role: "status" },
    "The result on show is that of other settings. ",
    button("Go back to them", () => showResult[name](state[name]), { kind: "quiet" }),
  );

export async function chooseData() {
  const path = await chooseFile("Open a data set", [], { folders: true });
  if (path) openData({ path });
}

function readingOptions() {
  const last = state.wanted?.source ?? state.data?.source ?? {};
  const written = (pairs = []) => pairs.map((pair) => pair.join("=")).join(", ");
  function pairs(text) {
    const split = text?.split(",").map((pair) => pair.split("=").map((word) => word.trim()));
    const wrong = split?.find((pair) => pair.length !== 2 || pair.includes(""));
    if (wrong) throw new Error(`Write “${wrong.join("=")}” as two names around “=”, like T=degC.`);
    return split;
  }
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
    { name: "sheet", label: "Sheet", hint: "of a workbook" },
    { name: "columns", label: "Columns", hint: "x, T, Y_H2, if there is no header" },
    { name: "snapshots", label: "Snapshots", hint: "10:20" },
    { name: "mechanism", label: "Mechanism", hint: "for heat release and mixture fraction" },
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
      button("Stored results…", openStored, { id: "stored", kind: "quiet" }),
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
  const offered = [...new Set([...data.usual, ...Object.keys(data.fields)])];
  const toggle = (name) => (on) =>
    change({
      features: offered.filter((each) => (each === name ? on : chosen().includes(each))),
    });
  function fit() {
    if (!chosen().length) throw new Error("Choose at least one feature.");
    fitting.start("regimes/fit");
  }
  return group(
    "2 · Regimes",
    h(
      "fieldset.choices",
      h("legend", "Features"),
      offered.map((name, i) =>
        checkbox(name, chosen().includes(name), toggle(name), { id: `feature-${i}`, title: name }),
      ),
    ),
    labelled("Number of regimes", select(COUNTS, clusters, setter("clusters"), { id: "clusters" })),
    button("Find regimes", fit, { id: "fit", kind: state.fit ? "wide" : "primary" }),
    fitting.element,
    outdated("fit"),
  );
}

// These are made once, so that a wrong entry stays in its box, marked, while the rest changes.
const steps = ["shortest step", "longest step"].map((label, i) =>
  numberField({
    id: `dt-${i}`,
    label,
    unit: NANOSECONDS,
    optional: "the data's",
    get: () => state.dt[i],
    set: (value) => change({ dt: state.dt.with(i, value) }),
  }),
);
let shownSteps = "";

function surrogateStep() {
  if (shownSteps !== (shownSteps = String(state.dt))) steps.forEach(({ refresh }) => refresh());
  const { target, quick, surrogate, judgedOn } = state;
  const choose =
    (name, ...how) =>
    async () =>
      setter(name)((await chooseFile(...how)) ?? state[name]);
  return group(
    "3 · Surrogate",
    h(
      ".row",
      button(
        "Mechanism…",
        choose("mechanism", "Choose a mechanism", [".yaml", ".yml", ".inp", ".dat"]),
        { id: "mechanism-file", kind: "small" },
      ),
      textInput(state.mechanism, setter("mechanism"), {
        id: "mechanism",
        "aria-label": "Mechanism",
        placeholder: "such as h2o2.yaml",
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
    target === "step" && steps.map(({ element }) => element),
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
    button("Train", starting(training, "surrogate/train"), {
      id: "train",
      kind: surrogate ? "wide" : "primary",
    }),
    outdated("surrogate"),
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
      button("Check", starting(checking, "surrogate/check"), {
        id: "check",
        kind: state.check ? "wide" : "primary",
      }),
    ],
  );
}

export const show = () =>
  fill(
    element,
    dataStep(),
    state.data && regimeStep(),
    state.fit && surrogateStep(),
    // A job goes on, and its result is offered, although its step has left the panel.
    h(".later-jobs", training.element, checking.element),
  );
