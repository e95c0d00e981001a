// The commands that repeat what has been done in the Regimes view.

import { short } from "../shared/numbers.js";
import { operand } from "../shared/widgets.js";
import { isCurrent, state } from "./model.js";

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
  const { data, fit, surrogate, check } = state;
  const source = reading(data.source);
  const steps = [
    data.case
      ? [
          "detonation",
          "run",
          data.case.name,
          options(data.case.options),
          "-o",
          operand(data.source.path),
        ]
      : ["inspect", source],
  ];
  if (fit) {
    const { clusters, features } = fit.inputs;
    steps.push([
      "regimes",
      "fit",
      source,
      options({ clusters, name: Object.entries(fit.typed) }),
      features && ["--features", listed(features)],
      "-o",
      "regimes.model",
    ]);
  }
  if (surrogate) {
    const { mechanism, target, dt, effort } = surrogate.inputs;
    steps.push([
      "surrogate",
      "train",
      reading({ ...data.source, mechanism }),
      options({ regimes: "regimes.model", target, ...effort }),
      target === "step" &&
        dt[0] && ["--dt", dt.map((step) => `${short(step * 1e9, 6)}ns`).join("..")],
      "-o",
      "surrogate.model",
    ]);
  }
  if (isCurrent("check")) {
    const { mechanism, ...judged } = check.inputs.source;
    steps.push(["surrogate", "check", "surrogate.model", reading(judged)]);
  }
  return steps;
}
