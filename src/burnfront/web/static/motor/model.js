// The work in hand, its one history, and the motor's firing. Motor and Design share it.

import { edited, editsRead, requireSoundFields } from "../shared/edits.js";
import { following, same } from "../shared/results.js";
import { call } from "../shared/server.js";
import { remembered } from "../shared/store.js";

const HISTORY_CHARACTERS = 1e6;
/** What the history covers; the rest of the state is only how it is looked at. */
const WORK = ["motor", "file", "fire", "firings", "pins", "brief", "made"];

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
  firings: [],
  brief: null,
  /** The result that made the motor what it is, such as a fit; see `madeBy`. */
  made: null,
  file: null,
  /** By path: the `stamp` of the file's content, and the `motor` in it, when last read or written. */
  onDisk: {},
  jobs: {},
  law: null,
  peakPressure: 6e6,
  opened: { Nozzle: true },
  picture: "section",
  second: "thrust",
});

/** `result` and `notices` are of `state.good`; `fault` says why `state.motor` has none. */
export const live = { result: null, notices: [], fault: null, edited: null, suspect: null };

const listeners = { structure: [], pending: [], result: [], replaced: [] };
const announce = (kind) => listeners[kind].forEach((listener) => listener());

/**
 * `structure`: the forms need making again. `result`: there is a new result, or a fault.
 * `pending`: `isCurrent()` may have changed. `replaced`: another motor or shape has come.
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

const asking = (motor) => ({ motor, system: state.system, selected: state.selected });

const firing = following("motor/simulate", () => asking(state.motor), showFiring);
// While the motor is impossible, the last good result still follows the choice of units and grain.
const lastGood = following("motor/simulate", () => firing.fault && asking(state.good), showFiring);

function showFiring() {
  // The edit that breaks a sound motor is the suspect; later ones are not.
  if (!firing.fault) live.suspect = null;
  else if (!live.fault) live.suspect = live.edited;
  live.fault = firing.fault;
  const shown = firing.fault && lastGood.value && lastGood.isCurrent() ? lastGood : firing;
  if (shown.value) {
    [live.result, live.notices] = [shown.value, shown.notices];
    state.good = shown.asked.motor;
  }
  announce("result");
}

/** Whether the result on show is that of the inputs on show. */
export const isCurrent = () => firing.isCurrent() && !firing.fault;

export async function recompute() {
  document.body.classList.toggle("computing", !isCurrent());
  announce("pending");
  await firing.update();
  await lastGood.update();
  document.body.classList.remove("computing");
  announce("pending");
}

/** For an action that uses the motor: waits for its firing, and throws if it has none. */
export async function settled() {
  await editsRead();
  await recompute();
  requireSoundFields();
  if (live.fault?.isUnanswered) throw live.fault;
  if (live.fault) throw new Error(`Mend the motor first: ${live.fault.message}`);
}

export const workOf = (record) => Object.fromEntries(WORK.map((name) => [name, record[name]]));

let dragging = false;

function remember() {
  state.past.push(JSON.stringify(workOf(state)));
  state.future = [];
  let room = HISTORY_CHARACTERS;
  const tooOld = state.past.findLastIndex((text) => (room -= text.length) < 0);
  state.past.splice(0, Math.min(tooOld + 1, state.past.length - 1));
}

function changed() {
  state.edited = Date.now();
  edited();
  return recompute();
}

/** Sets one value of the work. A whole drag, which ends when it is `settled`, is one step to undo. */
export function setValue(table, name, value, { id = null, settled = true } = {}) {
  if (!same(table[name], value)) {
    if (!dragging) remember();
    dragging = true;
    table[name] = value;
    live.edited = id;
    changed();
  }
  if (settled) dragging = false;
}

/** Any larger change of the work, made by `change(motor)`, as one step to undo. */
export function restructure(change) {
  remember();
  change(state.motor);
  state.edited = Date.now();
  reshown();
}

/** Replaces parts of the work, as one step to undo. */
export function replaceWork(parts) {
  if (parts.motor) announce("replaced");
  // Through text, so that no two parts share a table, and an edit of one leaves the other.
  restructure(() => Object.assign(state, JSON.parse(JSON.stringify(parts))));
}

/** The result of this `kind` that made the motor, if the motor is still just as it made it. */
export const madeBy = (kind) =>
  state.made?.kind === kind && same(state.made.motor, state.motor) ? state.made : null;

export function reshown() {
  state.selected = Math.min(state.selected, state.motor.grain.length - 1);
  live.edited = live.suspect = null;
  announce("structure");
  edited();
  recompute();
}

function travel(from, to) {
  if (!from.length) return;
  to.push(JSON.stringify(workOf(state)));
  const step = JSON.parse(from.pop());
  // The history of burnfront 0.1 held motors alone, of any file.
  Object.assign(state, step.grain ? { motor: step, file: null } : step, { edited: Date.now() });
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
  editsRead().then(key === "y" || event.shiftKey ? redo : undo);
});
