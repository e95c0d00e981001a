// The selected grain among its neighbours, and the nearest of them that burns neutrally.

import { Form } from "../motor/fields.js";
import {
  catalogue,
  live,
  numbersOf,
  replaceGrain,
  reshown,
  selectedGrain,
  state,
  undo,
  unitOf,
} from "../motor/model.js";
import { shapeButton } from "../motor/shapes.js";
import { fill, h } from "../shared/dom.js";
import { jobSlot } from "../shared/jobs.js";
import { sentence } from "../shared/messages.js";
import { percent, short } from "../shared/numbers.js";
import { call, latest } from "../shared/server.js";
import { button, card, checkbox, commandCard, group, labelled, select } from "../shared/widgets.js";
import { between, setting } from "./controls.js";
import * as map from "./map.js";
import { design } from "./model.js";
import * as preview from "./preview.js";

let [form, region, mapped] = [new Form(), null, {}];

const mapping = jobSlot({}, "map", "Mapping", (found) => {
  region = found;
  showMap();
});
const redesigning = jobSlot(design.jobs, "redesign", "Making it neutral", (found) => {
  const { grain: before, index, slivers } = design.jobs.asked;
  design.redesigned = { ...found, before, slivers };
  state.selected = Math.min(index, state.motor.grain.length - 1);
  replaceGrain(found.grain);
});

const [axisChoice, outcome, refusal, command] = [
  h(".tools"),
  h("p.hint", { role: "status" }),
  h("p.empty"),
  commandCard(),
];
const mapCard = card(".map", "Neutral region", axisChoice, mapping.element, map.elements);
export const panel = h("div");
export const stage = [h(".explorer", refusal, mapCard, preview.element), command.element];

const fields = (grain = selectedGrain()) => [
  ...catalogue.shapes[grain.shape].fields,
  catalogue.parts.grain[0],
];
const varied = () => fields().filter(({ name }) => design.space?.ranges[name]);
const axes = () =>
  design.space.axes.map((name) => ({
    ...fields().find((field) => field.name === name),
    range: design.space.ranges[name],
  }));

/** The ranges lag behind a change of shape until the server has given new ones. */
const hasSpace = () => design.space?.shape === selectedGrain().shape;

function showMap() {
  if (!hasSpace()) return;
  map.show(axes(), region);
  map.showGrain();
}

/** The ranges are the user's to change; they start afresh for another kind of grain. */
async function chooseSpace(grain) {
  const kind = [
    grain.shape,
    grain.inhibited,
    grain.taper,
    grain.forward_dome,
    grain.aft_dome,
  ].join();
  const holds = ([name, [low, high]]) =>
    !["outer_radius", "length"].includes(name) || (grain[name] >= low && grain[name] <= high);
  if (design.space?.kind === kind && Object.entries(design.space.ranges).every(holds)) return;
  [design.space, region] = [null, null];
  mapping.clear();
  mapped = {};
  fill(refusal);
  try {
    const ranges = await call("neutral/ranges", { grain });
    const free = Object.keys(ranges).filter((name) => name !== "outer_radius");
    const smooth = free.filter(
      (name) => fields(grain).find((field) => field.name === name).kind !== "count",
    );
    const pair =
      grain.shape === "star" ? ["inner_radius", "web"] : [...smooth, "outer_radius"].slice(0, 2);
    design.space = {
      shape: grain.shape,
      kind,
      ranges,
      axes: pair,
      free: free.filter((name) => name !== "length" || free.length < 3),
    };
  } catch (error) {
    fill(refusal, sentence(error.message));
  }
  build();
}

/** The map does not depend on where the grain lies on it, so dragging the grain redraws none. */
const remap = latest(async () => {
  const grain = state.good.grain[state.selected];
  if (!live.fault && grain) await chooseSpace(grain);
  if (!design.space || live.fault || !grain) return;
  const {
    space: { axes: names, ranges },
    limit,
    slivers,
  } = design;
  const asked = {
    axes: Object.fromEntries(names.map((name) => [name, ranges[name]])),
    limit,
    slivers,
  };
  const wanted = {
    axes: JSON.stringify(asked.axes),
    all: JSON.stringify([asked, { ...grain, [names[0]]: 0, [names[1]]: 0 }]),
  };
  if (wanted.all === mapped.all) return;
  if (wanted.axes !== mapped.axes) region = null;
  mapped = wanted;
  showMap();
  mapping.start("neutral/region", { grain, ...asked });
});

function makeNeutral() {
  const {
    space: { free, ranges },
    limit,
    slivers,
  } = design;
  const grain = structuredClone(selectedGrain());
  design.jobs.asked = { grain, index: state.selected, slivers };
  redesigning.start("neutral/redesign", {
    grain,
    free: Object.fromEntries(free.map((name) => [name, ranges[name]])),
    limit,
    slivers,
  });
}

function setAxis(place, name) {
  const { axes: names } = design.space;
  if (names[1 - place] === name) names.reverse();
  names[place] = name;
  region = null;
  build();
  remap();
}

function freedom({ name, label, kind }) {
  const { space } = design;
  const toggle = (on) =>
    (space.free = on ? [...space.free, name] : space.free.filter((other) => other !== name));
  return between(
    `range-${name}`,
    checkbox(sentence(label), space.free.includes(name), toggle, { id: `free-${name}` }),
    label,
    kind,
    space.ranges[name],
    remap,
  );
}

export function build() {
  form = new Form("design ");
  const [grain, { space }] = [selectedGrain(), design];
  const known = hasSpace();
  const choose = (index) => ((state.selected = index), reshown());
  fill(
    panel,
    h(
      "section.group",
      { "aria-label": "The grain" },
      state.motor.grain.length > 1 &&
        labelled(
          "Grain",
          select(
            state.motor.grain.map((_, i) => [i, numbersOf(state.motor, i).text]),
            state.selected,
            choose,
            { id: "design-grain" },
          ),
        ),
      shapeButton("design-shape"),
      form.controls(`grain ${numbersOf(state.motor, state.selected).first}`, grain, fields()),
    ),
    known &&
      group(
        "What counts as neutral",
        setting("limit", "most σ of the area", "fraction", design, "limit", remap, {
          unit: { name: "%", size: 1 },
        }),
        setting("slivers", "most slivers", "share", design, "slivers", remap),
        button("Make neutral", makeNeutral, { kind: "primary", id: "make-neutral" }),
        redesigning.element,
        outcome,
      ),
    known && group("What may change, from and to", varied().map(freedom)),
  );
  [refusal.hidden, mapCard.hidden] = [known, !known];
  if (!known) return;
  const options = varied().map(({ name, label }) => [name, sentence(label)]);
  fill(
    axisChoice,
    ["Across", "Up"].map((way, i) =>
      h(
        "label",
        `${way} `,
        select(options, space.axes[i], (name) => setAxis(i, name), { id: `axis-${i}` }),
      ),
    ),
  );
  showMap();
}

function showOutcome({ grain, before, neutrality, sliver_fraction: left, slivers, files }) {
  const changes = fields(grain)
    .filter(({ name }) => grain[name] !== before[name])
    .map(({ name, label, kind }) => {
      const unit = unitOf(kind);
      return `${label} ${short(before[name] / unit.size)} → ${short(grain[name] / unit.size)} ${unit.name}`.trim();
    });
  fill(outcome, [
    `Burn-back gives σ = ${short(neutrality, 3)} % with ${percent(left)} slivers. `,
    changes.length
      ? [`Changed: ${changes.join(", ")}. `, button("Undo", undo, { kind: "quiet" })]
      : "Nothing needed changing.",
  ]);
  command.show([
    ["design", "database", files.plan, "-o", "designs.csv"],
    ["design", "train", "designs.csv", "-o", "designs.model"],
    [
      "design",
      "redesign",
      "designs.model",
      files.start,
      "--max-sliver",
      `${short(100 * slivers)}%`,
      "-o",
      "neutral.toml",
    ],
  ]);
}

export function showResult() {
  preview.show(form.markFault());
  if (hasSpace()) map.showGrain();
  const { redesigned } = design;
  if (
    redesigned &&
    fields().every(({ name }) => redesigned.grain[name] === selectedGrain()[name])
  ) {
    showOutcome(redesigned);
  } else {
    fill(outcome);
    command.show(
      [["design", "redesign", "MODEL", "GRAIN"]],
      "After “Make neutral”, this names its files and the commands that make the model.",
    );
  }
  remap();
}

map.onDrop(build);
