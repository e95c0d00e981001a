// A design that a search found, as a card.

import { catalogue as motors, replaceWork, state, unitOf } from "../motor/model.js";
import { thumbnail } from "../motor/shapes.js";
import { dialog } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { percent, short } from "../shared/numbers.js";
import { same } from "../shared/results.js";
import { button, swatch, table } from "../shared/widgets.js";
import { catalogue } from "./model.js";
import * as target from "./target.js";

const FIGURES = ["total_impulse", "peak_pressure", "loading", "sliver_fraction"];

async function open({ motor }) {
  const isKept = (propellant) => motor.grain.some((grain) => same(grain.propellant, propellant));
  const dropped = state.motor.grain.find(({ propellant }) => propellant && !isKept(propellant));
  const question = ({ finish }) => ({
    body: h(
      "p",
      `It replaces the whole stack, and does not use “${dropped.propellant.name}”, a grain's own ` +
        "propellant. To search with that, select its grain first.",
    ),
    buttons: button("Replace the stack", () => finish(true), { kind: "primary" }),
  });
  if (dropped && !(await dialog("Open this design?", question))) return;
  replaceWork({ motor: { ...motor, name: state.motor.name } });
  location.hash = "#motor";
}

/** `limited` names the figures that its brief has limits on. */
export function candidateCard(candidate, i, limited, hasTarget) {
  const { title, motor, picture, misfit, figures, broken } = candidate;
  const rows = [...new Set([...FIGURES, ...limited])].map((name) => {
    const { label, kind } = catalogue.limits[name];
    const unit = unitOf(kind);
    return [
      label,
      figures[name] == null ? "none" : `${short(figures[name] / unit.size, 3)} ${unit.name}`,
    ];
  });
  return h(
    "section.card",
    { "aria-label": title },
    h(
      "header",
      swatch(target.styleOf(i).colour),
      h("h2", `${title}: ${motors.shapes[motor.grain[0].shape].label}`),
    ),
    h(
      ".beside",
      thumbnail(picture),
      table(null, hasTarget ? [["misfit", percent(misfit)], ...rows] : rows),
    ),
    broken[state.system] && h("p.fault", `Misses ${broken[state.system]}.`),
    button("Open in Motor", () => open(candidate)),
  );
}
