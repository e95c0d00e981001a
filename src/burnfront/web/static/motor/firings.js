// A burn law from several firings, each of a motor and its log.

import { fill, h } from "../shared/dom.js";
import { jobSlot } from "../shared/jobs.js";
import { notices, resultView, same } from "../shared/results.js";
import { button, card } from "../shared/widgets.js";
import { baseName, logWords } from "./files.js";
import { replaceWork, settled, state } from "./model.js";

function keep(law, more) {
  state.law = law;
  if (more) replaceWork(more);
  changed();
}

let changed = null;
export const onChange = (listener) => (changed = listener);

const fitting = jobSlot(state.jobs, "law", {
  title: "Fitting a burn law",
  inputs: () => ({ firings: state.firings }),
  finished: keep,
  takeLate: (law) => keep(law, law.inputs),
});
const [list, result] = [h("ol.firings"), h("div")];
export const element = card(
  ".law",
  "Burn law from firings",
  h(
    ".tools",
    button("Fit the burn law", () => fitting.start("stand/characterize"), { kind: "small" }),
  ),
  list,
  h("p.hint", "For each firing, open its motor and its static fire, and add them here."),
  fitting.element,
  result,
);

/** A log that is listed already takes the motor and the window on show. */
export async function add() {
  await settled();
  const others = state.firings.filter(({ log }) => log.path !== state.fire.path);
  replaceWork({ firings: [...others, { motor: state.motor, log: state.fire }] });
}

/** The fitted law, if it is of the firings listed. */
const law = () => same(state.law?.inputs.firings, state.firings) && state.law;

/** The command takes one set of options for all its logs, so firings that differ in them have none. */
export function commands() {
  const logs = state.firings.map(({ log }) => logWords(log));
  if (!law() || logs.some(([, ...options]) => !same(options, logs[0].slice(1)))) return [];
  const pairs = law().files.map((file, i) => [file, logs[i][0]]);
  return [["motor", "characterize", pairs, logs[0].slice(1), "-o", "propellant.toml"]];
}

export function show() {
  element.hidden = !state.firings.length;
  const without = (firing) => state.firings.filter((other) => other !== firing);
  fill(
    list,
    state.firings.map((firing) =>
      h(
        "li",
        `${firing.motor.name || "A motor"}, with ${baseName(firing.log.path)} `,
        button("×", () => replaceWork({ firings: without(firing) }), {
          kind: "quiet",
          "aria-label": `Remove the firing ${baseName(firing.log.path)}`,
        }),
      ),
    ),
  );
  const use = () => replaceWork({ motor: { ...state.motor, propellant: law().propellant } });
  fill(
    result,
    law() && [
      resultView(law().views[state.system]),
      notices(law().notices),
      button("Give this motor that propellant", use, { kind: "small" }),
    ],
  );
}
