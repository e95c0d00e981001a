// The commands that repeat what has been done in the Regimes view.

import { short } from "../shared/numbers.js";
import { operand } from "../shared/widgets.js";
import { catalogue, state } from "./model.js";

const options = (values) =>
  Object.entries(values).map(([name, value]) => {
    const option = `--${name.replace("_", "-")}`;
    return Array.isArray(value)
      ? value.map((pair) => [option, pair.join("=")])
      : [option, String(value)];
  });
const reading = ({ path, ...more }) => [operand(path), options(more)];
const listed = (names) => names.map((name) => (name.includes(",") ? `"${name}"` : name)).join();

export function commands() {
  const { data, fit, surrogate, check, names } = state;
  const source = reading(data.source);
  const steps = [
    data.asked.name
      ? [
          "detonation",
          "run",
          data.asked.name,
          data.asked.quick && options(catalogue.quick),
          "-o",
          source,
        ]
      : ["inspect", source],
  ];
  if (fit) {
    const { clusters, features } = fit.asked;
    steps.push([
      "regimes",
      "fit",
      source,
      options({ clusters, name: Object.entries(names) }),
      features && ["--features", listed(features)],
      "-o",
      "regimes.model",
    ]);
  }
  if (surrogate) {
    const { mechanism, target, dt, effort } = surrogate.asked;
    steps.push([
      "surrogate",
      "train",
      source,
      options({ mechanism, regimes: "regimes.model", target, ...effort }),
      target === "step" && ["--dt", dt.map((step) => `${short(step * 1e9, 6)}ns`).join("..")],
      "-o",
      "surrogate.model",
    ]);
  }
  if (check) steps.push(["surrogate", "check", "surrogate.model", reading(check.asked.source)]);
  return steps;
}
