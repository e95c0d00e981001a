// A design that a search found, as a card.

import { catalogue as motors, restructure, unitOf } from "../motor/model.js";
import { thumbnail } from "../motor/shapes.js";
import { h } from "../shared/dom.js";
import { percent, short } from "../shared/numbers.js";
import { button, swatch, table } from "../shared/widgets.js";
import { catalogue, design } from "./model.js";
import * as target from "./target.js";

const FIGURES = ["total_impulse", "peak_pressure", "loading", "sliver_fraction"];

function open({ grain }) {
  restructure((motor) => (motor.grain = [structuredClone(grain)]));
  location.hash = "#motor";
}

export function candidateCard(candidate, i) {
  const { title, grain, picture, misfit, figures, broken } = candidate;
  const rows = [...new Set([...FIGURES, ...Object.keys(design.request.limits)])].map((name) => {
    const { label, kind } = catalogue.limits[name];
    const unit = unitOf(kind);
    return [
      label,
      figures[name] === null ? "none" : `${short(figures[name] / unit.size, 3)} ${unit.name}`,
    ];
  });
  return h(
    "section.card",
    { "aria-label": title },
    h(
      "header",
      swatch(target.styleOf(i).colour),
      h("h2", `${title}: ${motors.shapes[grain.shape].label}`),
    ),
    h(".beside", thumbnail(picture), table(null, [["misfit", percent(misfit)], ...rows])),
    broken.length > 0 && h("p.fault", `Misses ${broken.join("; ").replaceAll("_", " ")}.`),
    button("Open in Motor", () => open(candidate)),
  );
}
