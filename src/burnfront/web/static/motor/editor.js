// The side panel: the stack of grains, the selected one, and the rest of the motor.

import { fill, h } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { short } from "../shared/numbers.js";
import { rowsField } from "../shared/rows.js";
import { button, folding, group, labelled, select } from "../shared/widgets.js";
import { Form } from "./fields.js";
import {
  catalogue,
  numbersOf,
  reshown,
  restructure,
  selectedGrain,
  setValue,
  state,
  unitOf,
} from "./model.js";
import * as nozzle from "./nozzle.js";
import { shapeButton } from "./shapes.js";

const COUNT = {
  name: "count",
  kind: "count",
  label: "count",
  low: 1,
  description: "equal grains in a row",
};
const MOST_NAMED = 6;
const SLIDING = ["throat_diameter", "exit_diameter", "efficiency", "rate", "exponent"];
const { parts, shapes } = catalogue;

const [stack, rest] = [h("div"), h("div")];
export const element = h("aside", { "aria-label": "The motor's parts" }, stack, rest);
export let form;

const fold = (title, ...body) => folding(title, state.opened, body);
const controls = (place, table, fields) =>
  form.controls(place, table, fields, ({ name }) => SLIDING.includes(name));
const choice = (label, table, name, options) =>
  labelled(
    label,
    select(options, table[name], (value) => setValue(table, name, value), { id: name }),
  );

let stackShown = "";

/** Buttons are made again only when they change, so that none vanishes under a press. */
export function showStack() {
  const {
    selected,
    motor: { grain: grains },
  } = state;
  const key = JSON.stringify([selected, grains.map(({ shape, count }) => [shape, count])]);
  if (key === stackShown) return;
  stackShown = key;
  const choose = (index) => {
    state.selected = index;
    reshown();
  };
  const tool = (label, id, disabled, change) =>
    button(label, () => restructure(({ grain }) => change(grain)), { id, disabled, kind: "small" });
  const move = (by) => (grains) =>
    grains.splice((state.selected += by), 0, ...grains.splice(selected, 1));
  fill(
    stack,
    group(
      "Grains, forward first",
      h(
        ".chips",
        grains.map((grain, i) => {
          const { text: numbers } = numbersOf(state.motor, i);
          const name = `${numbers} · ${sentence(shapes[grain.shape].label)}`;
          return button(grains.length > MOST_NAMED ? numbers : name, () => choose(i), {
            id: `grain-${i + 1}`,
            title: name,
            "aria-label": name,
            "aria-pressed": String(i === selected),
          });
        }),
      ),
      h(
        ".buttons",
        tool("Add", "add", false, (grains) =>
          grains.splice(++state.selected, 0, structuredClone(grains[selected])),
        ),
        tool("Remove", "remove", grains.length === 1, (grains) => grains.splice(selected, 1)),
        tool("Move forward", "forward", selected === 0, move(-1)),
        tool("Move aft", "aft", selected === grains.length - 1, move(1)),
      ),
    ),
  );
}

function wall(place, grain) {
  const { name, size } = unitOf("length");
  const scaled = (rows, scale) => rows.map((row) => row.map((v, i) => (i < 2 ? scale(v) : v)));
  const field = rowsField(6, [2, 3], (rows) =>
    setValue(
      grain,
      "wall",
      scaled(rows, (value) => value * size),
      { id: "wall" },
    ),
  );
  form.add({ id: "wall", place, name: "wall", mark: field.mark });
  field.show(
    `Wall: z, radius [${name}], a point a line`,
    scaled(grain.wall, (value) => short(value / size, 6)).map((row) =>
      row[2] ? row : row.slice(0, 2),
    ),
  );
  return field.elements;
}

function grainControls() {
  const [grain, place] = [selectedGrain(), `grain ${numbersOf(state.motor, state.selected).first}`];
  const [length, ...ends] = parts.grain;
  const ownPropellant = () =>
    restructure(
      (motor) =>
        (grain.propellant = grain.propellant ? undefined : structuredClone(motor.propellant)),
    );
  return [
    h(
      "section.group",
      { "aria-label": sentence(place) },
      shapeButton("shape"),
      form.controls(place, grain, [...shapes[grain.shape].fields, length, COUNT]),
      grain.wall && wall(place, grain),
      grain.mesh && [
        h("p.hint", grain.mesh),
        form.text(place, "Mesh unit", grain, "unit"),
        choice("Mesh axis", grain, "axis", ["x", "y", "z"]),
      ],
      choice("Inhibited ends", grain, "inhibited", catalogue.ends),
    ),
    fold(
      "Taper, domes, own propellant",
      form.controls(place, grain, ends),
      button(
        grain.propellant ? "Use the motor's propellant" : "Give this grain its own propellant",
        ownPropellant,
        { id: "own-propellant", kind: "small" },
      ),
      grain.propellant && propellant(`${place}: propellant`, grain.propellant),
    ),
  ];
}

function propellant(place, table) {
  const laws = table.law;
  const split = () =>
    restructure(() => {
      const last = laws.at(-1);
      const border = Math.min(
        last.min_pressure + last.reference_pressure,
        (last.min_pressure + last.max_pressure) / 2,
      );
      laws.push({ ...last, min_pressure: border });
      last.max_pressure = border;
    });
  return [
    form.text(place, "Name", table, "name"),
    controls(place, table, parts.propellant),
    laws.map((law, i) => [
      h(
        "h3",
        `Burn law ${i + 1}`,
        laws.length > 1 &&
          button("Remove", () => restructure(() => laws.splice(i, 1)), {
            kind: "quiet",
            "aria-label": `Remove burn law ${i + 1}`,
          }),
      ),
      controls(`${place}: law ${i + 1}`, law, parts.law),
    ]),
    button("Add a pressure range", split, { id: `${place}-split`, kind: "small" }),
  ];
}

export function build() {
  form = new Form();
  const { motor } = state;
  const part = (name) => controls(name, motor[name], parts[name]);
  showStack();
  fill(
    rest,
    grainControls(),
    fold("Nozzle", part("nozzle"), nozzle.controls()),
    fold("Propellant", propellant("propellant", motor.propellant)),
    fold("Options", part("options")),
    fold("Alert limits", part("limits")),
    fold(
      "Hardware",
      form.text("hardware", "Maker", motor.hardware, "maker"),
      form.text("hardware", "Delays", motor.hardware, "delays"),
      part("hardware"),
    ),
  );
}
