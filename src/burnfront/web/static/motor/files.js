// Opening, saving and exporting.

import { ask, chooseFile } from "../shared/dialogs.js";
import { dismissAll, notify } from "../shared/messages.js";
import { short } from "../shared/numbers.js";
import { call, download } from "../shared/server.js";
import { replaceGrain, replaceMotor, reshown, selectedGrain, state, unitOf } from "./model.js";

export const MOTORS = [".toml", ".ric"];
export const DRAWINGS = [".dxf", ".stl"];
export const LOGS = [".csv", ".tsv", ".txt", ".dat", ".log", ".xlsx", ".xls", ".ods", ".parquet"];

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
    return ask(`Open ${baseName(path)}`, fields, "Try again", use, { fault: error.message });
  }
}

async function openMotor(path) {
  dismissAll();
  const motor = await call("motor/read", { path });
  if (!motor) return readGrain(path, {});
  [state.selected, state.fire] = [0, null];
  state.file = { path, text: JSON.stringify(motor), ours: false };
  replaceMotor(motor);
}

async function readGrain(path, changes) {
  const { length, inhibited } = selectedGrain();
  replaceGrain(await call("grain/read", { path, changes, length, inhibited }));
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
      sized,
      { name: "length", label: "Length", value: written(length) },
    ],
    "Open",
    use,
    { text: "The mesh is the port. Its axis runs aft, from 0 at the grain's forward end." },
  );
}

export const columnFields = (names) =>
  names.map((name) => ({
    name,
    label: `Column of ${name}`,
    hint: "a unit, COLUMN [UNIT], or none",
  }));

const openLog = (path) =>
  readOrAsk(path, columnFields(["time", "thrust", "pressure"]), async (choices) => {
    await call("motor/compare", { motor: state.good, system: state.system, path, choices });
    state.fire = { path, choices };
    reshown();
  });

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

export const fileName = () =>
  state.file?.path ??
  `${state.motor.name.toLowerCase().replace(/[^\p{L}\d]+/gu, "-") || "motor"}.toml`;
export const isSaved = () => state.file?.text === JSON.stringify(state.motor);

/** A file that was not written here is replaced only when the user says so a second time. */
export function save() {
  let warned = state.file?.ours && state.file.path;
  const fields = [{ name: "path", label: "File", value: fileName() }];
  return ask(
    "Save the motor",
    fields,
    "Save",
    async ({ path = "" }) => {
      const saved = await call("motor/save", {
        motor: state.motor,
        path,
        replace: path === warned,
      });
      warned = path;
      if (!saved) throw new Error(`${path} exists. Save again to replace it, or change the name.`);
      state.file = { path: saved, text: JSON.stringify(state.motor), ours: true };
      notify(`Saved ${saved}.`);
      reshown();
    },
    { text: "Under the workbench's folder, as .toml or as openMotor's .ric." },
  );
}

const firing = (ending) => () =>
  download("motor/export", { motor: state.motor, system: state.system, ending });
const grain = (ending) => () => download("grain/export", { grain: selectedGrain(), ending });

export const EXPORTS = [
  ["RASP thrust curve (.eng)", firing(".eng")],
  ["RockSim engine (.rse)", firing(".rse")],
  ["All curves (.csv)", firing(".csv")],
  ["Report (.html)", firing(".html")],
  ["This grain's section (.dxf)", grain(".dxf")],
  ["This grain's body (.stl)", grain(".stl")],
];
