// The motor being edited, its history, and its last good result. Motor and Design share it.

import { call, latest } from "../shared/server.js";
import { remembered } from "../shared/store.js";

const HISTORY_CHARACTERS = 1e6;

export const catalogue = await call("motor/catalogue");
export const state = remembered("motor", {
  motor: catalogue.first,
  good: structuredClone(catalogue.first),
  selected: 0,
  system: "metric",
  past: [],
  future: [],
  pins: [],
  fire: null,
  file: null,
  jobs: {},
  opened: { Nozzle: true },
  picture: "section",
  second: "thrust",
});

/** `result` is of `state.good`; `fault` says why `state.motor` has none. */
export const live = { result: null, fault: null, edited: null };

const listeners = { structure: [], result: [], replaced: [] };
const announce = (kind) => listeners[kind].forEach((listener) => listener());

/**
 * `structure`: the forms need making again. `result`: there is a new result, or a fault.
 * `replaced`: another motor or shape has come.
 */
export const on = (kind, listener) => listeners[kind].push(listener);

export const selectedGrain = () => state.motor.grain[state.selected];

/** Grains are numbered along the stack, so one entry of three grains is "2–4". */
export function numbersOf(motor, index) {
  const first = motor.grain.slice(0, index).reduce((sum, { count }) => sum + count, 1);
  const { count } = motor.grain[index];
  return { first, text: count > 1 ? `${first}–${first + count - 1}` : `${first}` };
}

const SIGNS = { "^2": "²", "^3": "³", "*": "·", degR: "°R" };

/** Units as they are printed, not as they are typed. */
export const typeset = (text) => text.replace(/\^[23]|\*|degR/g, (sign) => SIGNS[sign]);

export function unitOf(kind) {
  if (kind === "share") return { name: "%", size: 0.01, si: "" };
  const units = catalogue.units[kind] ?? catalogue.units.fraction;
  const { name, size } = units[state.system];
  return { name: typeset(name), size, si: units.si };
}

export function axisLabel(label, kind) {
  const { name } = unitOf(kind);
  return name ? `${label} [${name}]` : label;
}

async function simulate(motor) {
  const { system, selected } = state;
  live.result = await call("motor/simulate", { motor, system, selected });
  state.good = motor;
}

export const recompute = latest(async () => {
  document.body.classList.add("computing");
  try {
    await simulate(structuredClone(state.motor));
    live.fault = null;
  } catch (error) {
    live.fault = error.message;
    // The last good result still follows the choice of units and of grain.
    if (live.result?.system !== state.system || live.result.grain.index !== state.selected)
      await simulate(state.good).catch(() => {});
  }
  document.body.classList.remove("computing");
  announce("result");
});

let dragging = false;

function remember() {
  state.past.push(JSON.stringify(state.motor));
  state.future = [];
  let room = HISTORY_CHARACTERS;
  const tooOld = state.past.findLastIndex((text) => (room -= text.length) < 0);
  state.past.splice(0, Math.min(tooOld + 1, state.past.length - 1));
}

/** Sets one value. A whole drag, which ends when it is `settled`, is one step to undo. */
export function setValue(table, name, value, { id = null, settled = true } = {}) {
  if (table[name] !== value) {
    if (!dragging) remember();
    dragging = true;
    table[name] = value;
    live.edited = id;
    recompute();
  }
  if (settled) dragging = false;
}

/** Any larger change, made by `change(motor)`, as one step to undo. */
export function restructure(change) {
  remember();
  change(state.motor);
  reshown();
}

export function replaceMotor(motor) {
  announce("replaced");
  restructure(() => (state.motor = structuredClone(motor)));
}

export function reshown() {
  state.selected = Math.min(state.selected, state.motor.grain.length - 1);
  live.edited = null;
  announce("structure");
  recompute();
}

function travel(from, to) {
  if (!from.length) return;
  to.push(JSON.stringify(state.motor));
  state.motor = JSON.parse(from.pop());
  reshown();
}

export const undo = () => travel(state.past, state.future);
export const redo = () => travel(state.future, state.past);

/** Puts another shape in the selected grain's place; it keeps its count and propellant. */
export const replaceGrain = (grain) =>
  restructure((motor) => {
    announce("replaced");
    const { count, propellant } = selectedGrain();
    motor.grain[state.selected] = { count, propellant, ...grain };
  });

addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  const elsewhere = location.hash === "#regimes" || event.target.closest("dialog, textarea");
  if (elsewhere || !["z", "y"].includes(key)) return;
  event.preventDefault();
  document.activeElement.blur();
  // Leaving a box commits what was typed in it, which is then the step to undo.
  setTimeout(key === "y" || event.shiftKey ? redo : undo);
});
