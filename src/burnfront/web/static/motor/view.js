// The Motor view: edit a motor, and watch it burn.

import { fill, h } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { button, commandCard, menu, operand, textInput } from "../shared/widgets.js";
import { showAlerts } from "./alerts.js";
import * as curves from "./curves.js";
import * as editor from "./editor.js";
import {
  chooseAndOpen,
  DRAWINGS,
  EXPORTS,
  LOGS,
  logWords,
  MOTORS,
  open,
  openFromTab,
} from "./files.js";
import * as fire from "./fire.js";
import * as firings from "./firings.js";
import {
  catalogue,
  isCurrent,
  live,
  on,
  recompute,
  redo,
  replaceWork,
  setValue,
  state,
  undo,
} from "./model.js";
import * as nozzle from "./nozzle.js";
import * as pins from "./pins.js";
import { fileName, isSaved, save } from "./saving.js";
import * as section from "./section.js";
import * as timeline from "./timeline.js";
import { unitSwitch } from "./units.js";

const HEADLINES = [
  "designation",
  "total_impulse",
  "burn_time",
  "peak_pressure",
  "peak_pressure_high",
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

const begin = (motor) => () => replaceWork({ motor, file: null, fire: null });

const toolbar = h(
  ".toolbar",
  name,
  menu("Open", [
    ["Motor or grain (.toml, .ric)…", () => chooseAndOpen("Open a motor or a grain", MOTORS)],
    ["Port (.dxf, .stl)…", () => chooseAndOpen("Open a drawing or a mesh", DRAWINGS)],
    ["Static fire…", () => chooseAndOpen("Open a static fire", LOGS)],
    ["Work from another tab…", openFromTab],
    ["The example motor", begin(catalogue.first)],
  ]),
  button("New BATES motor", begin(catalogue.bates)),
  button("Save…", save),
  menu("Export", EXPORTS),
  h(".joined", undoer, redoer),
  button("Pin", pins.pin, { title: "Keep this design's curves, to compare with" }),
);

export const element = h(
  ".view.motor",
  editor.element,
  h(
    ".stage",
    toolbar,
    results,
    fire.element,
    firings.element,
    pins.element,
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
  const log = state.fire && logWords(state.fire);
  command.show(
    [
      ["motor", "simulate", file, units, "--report", "motor.html"],
      ...nozzle.commands(file),
      ...(log ? [["motor", "reduce", log, units]] : []),
      ...(log ? [["motor", "compare", file, log, units]] : []),
      ...firings.commands(),
    ],
    isSaved() ? "" : "Save the motor first: this design is not in that file yet.",
  );
}

function showCards() {
  for (const part of [fire, firings, nozzle]) part.show();
  showCommand();
}

/** All that is shown beside the motor's own firing. */
function showCompanions() {
  showCards();
  if (!live.result) return;
  pins.show();
  curves.show([...fire.overlays(), ...pins.overlays()]);
  timeline.show();
}

/** The inputs have changed, or their result has come. */
function showPending() {
  [undoer.disabled, redoer.disabled] = [!state.past.length, !state.future.length];
  results.ariaBusy = pins.element.ariaBusy = !isCurrent();
  showCards();
  pins.update();
  fire.update();
}

function showResult() {
  const fault = editor.form.markFault();
  editor.showStack();
  results.classList.toggle("stale", Boolean(fault));
  showAlerts(alerts, fault);
  if (!live.result) return;
  fill(
    headlines,
    HEADLINES.map((key) => live.result.rows[key]).map(([label, value]) =>
      h("div", h("dt", sentence(label)), h("dd", value)),
    ),
  );
  section.show();
  showCompanions();
}

function build() {
  name.value = state.motor.name;
  editor.build();
  fire.build();
  editor.form.markFault();
}

export function shown() {
  toolbar.append(unitSwitch);
  build();
  showResult();
  return recompute();
}

const ifShown = (work) => () => element.checkVisibility() && work();
on("structure", ifShown(build));
on("pending", ifShown(showPending));
on("result", ifShown(showResult));
for (const part of [pins, fire, firings]) part.onChange(ifShown(showCompanions));
