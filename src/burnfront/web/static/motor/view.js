// The Motor view: edit a motor, and watch it burn.

import { fill, h } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { button, commandCard, menu, operand, textInput } from "../shared/widgets.js";
import { showAlerts } from "./alerts.js";
import * as comparing from "./comparing.js";
import * as curves from "./curves.js";
import * as editor from "./editor.js";
import {
  chooseAndOpen,
  DRAWINGS,
  EXPORTS,
  fileName,
  isSaved,
  LOGS,
  MOTORS,
  open,
  save,
} from "./files.js";
import {
  catalogue,
  live,
  on,
  recompute,
  redo,
  replaceMotor,
  setValue,
  state,
  undo,
} from "./model.js";
import * as section from "./section.js";
import * as timeline from "./timeline.js";
import { unitSwitch } from "./units.js";

const HEADLINES = [
  "designation",
  "total_impulse",
  "burn_time",
  "peak_pressure",
  "peak_thrust",
  "specific_impulse",
  "propellant_mass",
];

const name = textInput("", (text) => setValue(state.motor, "name", text), {
  class: "title",
  "aria-label": "Motor's name",
});
const [undoer, redoer] = [button("Undo", undo), button("Redo", redo)];
const [headlines, alerts, command] = [
  h(
    "dl.headlines",
    h("div", h("dt", "Calculating…"), "The first time, this compiles for a minute or so."),
  ),
  h("ul.alerts"),
  commandCard(),
];
const results = h(
  ".results",
  headlines,
  h(
    ".pair",
    section.element,
    curves.element,
    timeline.element,
    h("section.card.notices", { tabindex: 0, "aria-label": "Alerts" }, alerts),
  ),
);

function begin() {
  state.file = state.fire = null;
  replaceMotor(catalogue.first);
}

const toolbar = h(
  ".toolbar",
  name,
  menu("Open", [
    ["Motor or grain (.toml, .ric)…", () => chooseAndOpen("Open a motor or a grain", MOTORS)],
    ["Port (.dxf, .stl)…", () => chooseAndOpen("Open a drawing or a mesh", DRAWINGS)],
    ["Static fire…", () => chooseAndOpen("Open a static fire", LOGS)],
    ["The example motor", begin],
  ]),
  button("Save…", save),
  menu("Export", EXPORTS),
  h(".joined", undoer, redoer),
  button("Pin", comparing.pin, { title: "Keep this design's curves, to compare with" }),
);

export const element = h(
  ".view.motor",
  editor.element,
  h(
    ".stage",
    toolbar,
    results,
    comparing.elements,
    command.element,
    h("p.hint", catalogue.caution),
  ),
);
export const dropped = open;

function showCommand() {
  const [file, units] = [
    operand(fileName()),
    state.system === "imperial" && ["--units", "imperial"],
  ];
  const columns = Object.entries(state.fire?.choices ?? {}).map(([key, text]) => [
    `--${key}`,
    text,
  ]);
  command.show(
    [
      ["motor", "simulate", file, units, "--export", "motor.eng", "--report", "motor.html"],
      ...(state.fire ? [["motor", "compare", file, operand(state.fire.path), columns, units]] : []),
    ],
    isSaved() ? "" : "Save the motor first: this design is not in that file yet.",
  );
}

function showCurves() {
  comparing.show();
  curves.show(comparing.overlays());
  timeline.show();
}

const updateComparisons = comparing.updater(showCurves);

function showResult() {
  const fault = editor.form.markFault();
  editor.showStack();
  [undoer.disabled, redoer.disabled] = [!state.past.length, !state.future.length];
  results.classList.toggle("stale", Boolean(fault));
  showAlerts(alerts, fault);
  showCommand();
  if (!live.result) return;
  fill(
    headlines,
    HEADLINES.map((key) => live.result.rows[key]).map(([label, value]) =>
      h("div", h("dt", sentence(label)), h("dd", value)),
    ),
  );
  section.show();
  showCurves();
  updateComparisons();
}

function build() {
  name.value = state.motor.name;
  editor.build();
}

export function shown() {
  toolbar.append(unitSwitch);
  build();
  return recompute();
}

on("structure", build);
on("result", () => element.checkVisibility() && showResult());
