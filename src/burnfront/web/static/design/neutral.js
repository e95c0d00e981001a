// The selected grain among its neighbours, and the nearest of them that burns neutrally.

import { Form } from "../motor/fields.js";
import {
  madeBy,
  numbersOf,
  replaceWork,
  reshown,
  selectedGrain,
  settled,
  state,
  unitOf,
} from "../motor/model.js";
import { shapeButton } from "../motor/shapes.js";
import { fill, h } from "../shared/dom.js";
import { edited } from "../shared/edits.js";
import { jobSlot } from "../shared/jobs.js";
import { sentence } from "../shared/messages.js";
import { percent, short } from "../shared/numbers.js";
import { notices } from "../shared/results.js";
import { button, checkbox, commandCard, group, labelled, select } from "../shared/widgets.js";
import { between, setting } from "./controls.js";
import * as map from "./map.js";
import { design } from "./model.js";
import * as preview from "./preview.js";
import * as region from "./region.js";
import { fields, hasSpace, remap, varied } from "./region.js";

let form = new Form();

function inputs() {
  const { space, limit, slivers } = design;
  const free = Object.fromEntries(space?.free.map((name) => [name, space.ranges[name]]) ?? []);
  return { motor: state.motor, index: state.selected, free, limit, slivers };
}

function use(found, more) {
  const { motor: before, index } = found.inputs;
  const motor = structuredClone(before);
  Object.assign(motor.grain[index], found.grain);
  state.selected = index;
  replaceWork({ ...more, motor, made: { ...found, kind: "redesign", motor } });
}

const redesigning = jobSlot(design.jobs, "redesign", {
  title: "Making it neutral",
  inputs,
  finished: use,
  takeLate: (found) => use(found, { file: null }),
});

const [outcome, command] = [h(".hint", { role: "status" }), commandCard()];
export const panel = h("div");
export const stage = [h(".explorer", region.elements, preview.element), command.element];

async function makeNeutral() {
  await settled();
  await remap();
  const { motor, index, ...asked } = inputs();
  redesigning.start("neutral/redesign", { grain: motor.grain[index], ...asked });
}

function freedom({ name, label, kind }) {
  const { space } = design;
  function toggle(on) {
    space.free = on ? [...space.free, name] : space.free.filter((other) => other !== name);
    edited();
  }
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
  form.markFault();
  region.show();
}

function showOutcome({ grain, neutrality, sliver_fraction: left, files, inputs, ...found }) {
  const { motor, index, slivers } = inputs;
  const before = motor.grain[index];
  const putBack = button("Put back", () => replaceWork({ motor }), { kind: "quiet" });
  const changes = fields(grain)
    .filter(({ name }) => grain[name] !== before[name])
    .map(({ name, label, kind }) => {
      const unit = unitOf(kind);
      return `${label} ${short(before[name] / unit.size)} → ${short(grain[name] / unit.size)} ${unit.name}`.trim();
    });
  fill(outcome, [
    `Burn-back gives σ = ${neutrality.toFixed(2)} % with ${percent(left)} slivers. `,
    changes.length ? [`Changed: ${changes.join(", ")}. `, putBack] : "Nothing needed changing.",
    notices(found.notices),
  ]);
  command.show([
    ["design", "database", files.plan, "-o", "designs.csv"],
    [
      "design",
      "redesign",
      "designs.csv",
      files.start,
      "--max-sliver",
      `${short(100 * slivers)}%`,
      "-o",
      "neutral.toml",
    ],
  ]);
}

export function showPending() {
  const made = madeBy("redesign");
  if (made?.inputs.index === state.selected) return showOutcome(made);
  fill(outcome);
  command.show(
    [["design", "redesign", "TABLE", "GRAIN"]],
    "After “Make neutral”, this names its files and the command that makes the table.",
  );
}

export function showResult() {
  preview.show(form.markFault());
  if (hasSpace()) map.showGrain();
  remap();
}

map.onDrop(build);
region.onNewSpace(build);
