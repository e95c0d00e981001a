// The form of a brief: a target curve or none, limits, and what may vary.

import {
  catalogue as motors,
  live,
  restructure,
  selectedGrain,
  setValue,
  state,
} from "../motor/model.js";
import { h } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { short } from "../shared/numbers.js";
import { button, checkbox, group, labelled, select } from "../shared/widgets.js";
import { between, setting } from "./controls.js";
import { catalogue } from "./model.js";
import * as target from "./target.js";

const EFFORTS = [
  [0.2, "quick"],
  [1, "usual"],
  [4, "thorough"],
];
const CURVES = [
  ["thrust", "thrust"],
  ["pressure", "pressure"],
  [null, "none"],
];

function caseOf({ outer_radius, length, count, inhibited }) {
  return { outer_radius, length: [0.5 * length, 1.5 * length], segments: count, inhibited };
}

/** A first brief is near the motor itself. The motor's own limits always hold besides. */
export function begin() {
  state.brief ??= {
    quantity: "thrust",
    points: { thrust: target.levelCurve("thrust") },
    tolerance: 0.1,
    open_end: false,
    effort: 1,
    shapes: ["star", "finocyl", "wagon_wheel"],
    limits: {},
    size_nozzle: false,
    ...caseOf(selectedGrain()),
  };
}

const around = (value, share) => [1 - share, 1 + share].map((k) => Number(short(k * value, 3)));

const follow = (quantity) =>
  restructure(() => {
    const { brief } = state;
    brief.quantity = quantity;
    if (quantity) {
      brief.points[quantity] ??= target.levelCurve(quantity);
      return;
    }
    brief.limits.total_impulse ??= around(live.result.figures.total_impulse, 0.02);
    brief.limits.burn_time ??= around(live.result.figures.burn_time, 0.05);
    brief.size_nozzle = true;
  });

function limit([name, ends]) {
  const { label, kind } = catalogue.limits[name];
  const remove = () => restructure(() => delete state.brief.limits[name]);
  const heading = h(
    "span",
    button("×", remove, { kind: "quiet", "aria-label": `Remove the limit on ${label}` }),
    sentence(label),
  );
  return between(`limit-${name}`, heading, label, kind, ends, null, { optional: "any" });
}

export function controls() {
  const { brief } = state;
  const set = (key) => (value) => setValue(brief, key, value);
  const toggle = (name) => (on) =>
    set("shapes")(
      catalogue.shapes.filter((each) => (each === name ? on : brief.shapes.includes(each))),
    );
  const unlimited = Object.entries(catalogue.limits).filter(([name]) => !brief.limits[name]);
  const takeCase = () => restructure(() => Object.assign(brief, caseOf(selectedGrain())));
  return [
    group(
      "Target",
      labelled("Curve", select(CURVES, brief.quantity, follow, { id: "quantity" })),
      brief.quantity && [
        target.controls,
        setting("tolerance", "most misfit (RMS)", "share", brief, "tolerance"),
        checkbox("Ignore what burns after the last point", brief.open_end, set("open_end")),
      ],
    ),
    group(
      "Limits, least and most",
      Object.entries(brief.limits).map(limit),
      select(
        [["", "Add a limit…"], ...unlimited.map(([name, { label }]) => [name, sentence(label)])],
        "",
        (name) => restructure(() => (brief.limits[name] = [null, null])),
        { id: "add-limit", "aria-label": "Add a limit" },
      ),
      h("p.hint", "The motor's alert limits hold too."),
    ),
    group(
      "Grains to try",
      setting("search-radius", "case radius", "length", brief, "outer_radius"),
      between("search-length", h("span", "Length"), "length", "length", brief.length),
      setting("segments", "equal grains", "count", brief, "segments"),
      labelled("Inhibited ends", select(motors.ends, brief.inhibited, set("inhibited"))),
      brief.outer_radius !== selectedGrain().outer_radius &&
        button("Take the motor's case", takeCase, { kind: "small" }),
      checkbox("Size the nozzle too", brief.size_nozzle, set("size_nozzle")),
      labelled("Effort", select(EFFORTS, brief.effort, set("effort"))),
      h(
        "fieldset.choices",
        h("legend", "Shapes"),
        catalogue.shapes.map((name) =>
          checkbox(sentence(motors.shapes[name].label), brief.shapes.includes(name), toggle(name)),
        ),
      ),
      h("p.hint", "The nozzle is the motor's, and the propellant the selected grain's."),
    ),
  ];
}
