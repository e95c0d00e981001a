// The selected grain among its neighbours, and the nearest of them that burns neutrally.

import { Form } from "../motor/fields.js";
import {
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
import { button, checkbox, commandCard, group, labelled, select } from "../shared/widgets.js";
import { between, setting } from "./controls.js";
import * as map from "./map.js";
import { design } from "./model.js";
import * as preview from "./preview.js";
import * as region from "./region.js";
import { fields, hasSpace, remap, varied } from "./region.js";

let form = new Form();

const redesigning = jobSlot(design.jobs, "redesign", "Making it neutral", (found) => {
  const { grain: before, index, slivers } = design.jobs.asked;
  design.redesigned = { ...found, before, slivers };
  state.selected = Math.min(index, state.motor.grain.length - 1);
  replaceGrain(found.grain);
});

const [outcome, command] = [h("p.hint", { role: "status" }), commandCard()];
export const panel = h("div");
export const stage = [h(".explorer", region.elements, preview.element), command.element];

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
  const grain = selectedGrain();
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
  region.show();
}

function showOutcome({ grain, before, neutrality, sliver_fraction: left, slivers, files }) {
  const changes = fields(grain)
    .filter(({ name }) => grain[name] !== before[name])
    .map(({ name, label, kind }) => {
      const unit = unitOf(kind);
      return `${label} ${short(before[name] / unit.size)} → ${short(grain[name] / unit.size)} ${unit.name}`.trim();
    });
  fill(outcome, [
    `Burn-back gives σ = ${neutrality.toFixed(2)} % with ${percent(left)} slivers. `,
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
    redesigned?.grain.shape === selectedGrain().shape &&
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
region.onNewSpace(build);
