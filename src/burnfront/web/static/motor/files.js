// Opening and exporting.

import { ask, chooseFile, dialog } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { short } from "../shared/numbers.js";
import { same } from "../shared/results.js";
import { call, download, outcome } from "../shared/server.js";
import { otherTabs } from "../shared/store.js";
import { button, operand } from "../shared/widgets.js";
import {
  replaceGrain,
  replaceWork,
  selectedGrain,
  settled,
  state,
  unitOf,
  workOf,
} from "./model.js";

export const MOTORS = [".toml", ".ric"];
export const DRAWINGS = [".dxf", ".stl"];
export const LOGS = ".csv .tsv .txt .dat .log .xlsx .xls .ods .parquet .eng .rse".split(" ");

export const baseName = (path) => path.split("/").at(-1);
const endingOf = (path) => /\.[^./]*$/.exec(path.toLowerCase())?.[0];

function written(length) {
  const { name, size } = unitOf("length");
  return `${short(length / size, 6)} ${name}`;
}

/** Tries a file as it is. If it cannot be read, says why and asks for what it may not state. */
export async function readOrAsk(path, fields, use) {
  try {
    return await use({});
  } catch (error) {
    if (error.isUnanswered) throw error;
    return ask(`Open ${baseName(path)}`, fields, "Try again", use, { fault: error.message });
  }
}

let turn = 0;

/** Of two files that are opened at once, the later stays. */
async function openMotor(path) {
  const own = ++turn;
  const { value: found, notices } = await outcome("motor/read", { path });
  if (own !== turn) return;
  if (!found) return readGrain(path, {});
  state.selected = 0;
  state.onDisk[path] = found;
  replaceWork({ motor: found.motor, file: { path, notices }, fire: null });
}

/** Another tab's work comes here as one step to undo, and stays there too. */
export async function openFromTab() {
  const isOther = (record) => record.edited && !same(workOf(record), workOf(state));
  const records = otherTabs("motor").filter(isOther);
  const chosen = await dialog("Work from another tab", ({ finish }) => ({
    body: h(
      ".files",
      records.map((record) => {
        const when = h("small", new Date(record.edited).toLocaleString());
        return button([h("span", record.motor.name || "A motor"), when], () => finish(record));
      }),
      !records.length && h("p.empty", "No other tab has other work."),
    ),
  }));
  if (chosen) replaceWork(workOf(chosen));
}

async function readGrain(path, changes) {
  const { length, inhibited, outer_radius: radius } = selectedGrain();
  replaceGrain(await call("grain/read", { path, changes, length, inhibited, radius }));
}

function openDrawing(path) {
  const { outer_radius: radius, length } = selectedGrain();
  const use = (changes) => readGrain(path, changes);
  const sized = { name: "outer_radius", label: "Case radius", value: written(radius) };
  if (endingOf(path) === ".dxf") {
    return readOrAsk(
      path,
      [
        sized,
        { name: "unit", label: "Unit", hint: "the drawing's own" },
        {
          name: "outer_circle",
          label: "An outer circle is",
          options: [
            ["", "the case"],
            ["port", "the port"],
          ],
        },
      ],
      use,
    );
  }
  return ask(
    `Open ${baseName(path)}`,
    [
      {
        name: "unit",
        label: "Unit",
        value: unitOf("length").name,
        options: ["mm", "cm", "m", "in"],
      },
      { name: "axis", label: "The motor's axis", value: "z", options: ["x", "y", "z"] },
      {
        name: "holds",
        label: "The mesh is",
        options: [
          ["", "as it shows"],
          ["port", "the port"],
          ["propellant", "the propellant"],
        ],
      },
      { name: "origin", label: "Origin", hint: "x,y,z of the axis at the forward end" },
      sized,
      { name: "length", label: "Length", value: written(length) },
    ],
    "Open",
    use,
    {
      text: "Its axis runs aft. A mesh of the propellant has its own radius and length: empty both.",
    },
  );
}

/** What a table may leave unsaid: the columns of these `names`, and a workbook's sheet. */
export const tableFields = (names) => [
  ...names.map((name) => ({
    name,
    label: `Column of ${name}`,
    hint: "a unit, COLUMN [UNIT], or none",
  })),
  { name: "sheet", label: "Sheet", hint: "of a workbook" },
];

const openLog = (path) =>
  readOrAsk(path, tableFields(["time", "thrust", "pressure"]), async (choices) => {
    const fire = { path, choices };
    await outcome("stand/reduce", { log: fire, system: state.system });
    replaceWork({ fire });
  });

/** A log's path and options, as words of a command. */
export const logWords = ({ path, choices, start, end }) => [
  operand(path),
  Object.entries(choices).map(([key, text]) => [`--${key}`, text]),
  Object.entries({ start, end })
    .filter(([, time]) => time != null)
    .map(([key, time]) => `--${key}=${short(time, 15)}s`),
];

export async function open(path) {
  const ending = endingOf(path);
  if (MOTORS.includes(ending)) return openMotor(path);
  if (DRAWINGS.includes(ending)) return openDrawing(path);
  if (LOGS.includes(ending)) return openLog(path);
  throw new Error(
    `${baseName(path)} is no motor (.toml, .ric), port (.dxf, .stl) or static fire (.csv, a spreadsheet).`,
  );
}

export async function chooseAndOpen(title, endings) {
  const path = await chooseFile(title, endings);
  if (path) await open(path);
}

const firing = (ending) => async () => {
  await settled();
  await download("motor/export", { motor: state.motor, system: state.system, ending });
};
const grain = (ending) => async () => {
  await settled();
  await download("grain/export", { grain: selectedGrain(), ending });
};

export const EXPORTS = [
  ["RASP thrust curve (.eng)", firing(".eng")],
  ["RockSim engine (.rse)", firing(".rse")],
  ["All curves (.csv)", firing(".csv")],
  ["Report (.html)", firing(".html")],
  ["This grain's section (.dxf)", grain(".dxf")],
  ["This grain's body (.stl)", grain(".stl")],
];
