// What the motor is held against: pinned designs and a static fire.

import { fill, h } from "../shared/dom.js";
import { jobSlot } from "../shared/jobs.js";
import { guarded, sentence } from "../shared/messages.js";
import { call, latest } from "../shared/server.js";
import { button, card, swatch, table } from "../shared/widgets.js";
import { baseName } from "./files.js";
import { catalogue, live, replaceMotor, reshown, state, typeset } from "./model.js";

const PIN_STYLES = [
  [1, "7 4"],
  [2, "2 3"],
  [5, "10 3 2 3"],
].map(([place, dash]) => ({ colour: catalogue.colours[place], dash }));

const [figures, fire] = [h("div"), h("div")];
const fitting = jobSlot(state.jobs, "fit", "Fitting to the static fire", ({ motor, rows }) => {
  if (!state.fire) return;
  const factors = rows.slice(1).map(([name, value, spread]) => `${name} ${value} ± ${spread}`);
  state.fire.fitted = { motor: JSON.stringify(motor), text: `Fitted: ${factors.join(", ")}.` };
  replaceMotor(motor);
});

function request() {
  const { path, choices } = state.fire;
  return { motor: state.good, system: state.system, path, choices };
}

const fireCard = card(
  "",
  "Static fire",
  h(
    ".tools",
    button("Fit the motor to it", () => fitting.start("motor/fit", request()), { kind: "small" }),
    button("Remove", () => ((state.fire = null), reshown()), {
      kind: "quiet",
      "aria-label": "Remove the static fire",
    }),
  ),
  fitting.element,
  fire,
);

fireCard.hidden = !state.fire;

export const elements = [fireCard, card("", "All figures", null, figures)];

const pinned = new Map();
let [measured, firePath] = [null, state.fire?.path];

export function pin() {
  const taken = state.pins.map(({ style }) => style);
  const free = PIN_STYLES.findIndex((_, style) => !taken.includes(style));
  if (free < 0)
    throw new Error(`${PIN_STYLES.length} designs are pinned; remove one under “All figures”.`);
  state.pins.push({ motor: structuredClone(state.good), style: free, name: `Pin ${free + 1}` });
  reshown();
}

const pins = () => state.pins.filter((each) => pinned.has(each));

export const overlays = () => [
  ...(state.fire && measured
    ? [{ name: "Measured", curves: measured.curves, colour: "#1d232a", width: 1.25 }]
    : []),
  ...pins().map((each) => ({
    name: each.name,
    curves: pinned.get(each).curves,
    ...PIN_STYLES[each.style],
  })),
];

function pinHeading(each) {
  const remove = () => ((state.pins = state.pins.filter((other) => other !== each)), reshown());
  return [
    swatch(PIN_STYLES[each.style].colour),
    each.name,
    button("Restore", () => replaceMotor(each.motor), {
      kind: "quiet",
      "aria-label": `Restore ${each.name}`,
    }),
    button("×", remove, { kind: "quiet", "aria-label": `Remove ${each.name}` }),
  ];
}

export function show() {
  fill(
    figures,
    table(
      pins().length > 0 && ["Figure", "This design", ...pins().map(pinHeading)],
      Object.entries(live.result.rows).map(([name, row]) =>
        [...row, ...pins().map((each) => pinned.get(each).rows[name][1])].map(typeset),
      ),
    ),
  );
  figures.className = pins().length ? "" : "columns";
  fireCard.hidden = !state.fire;
  if (firePath !== state.fire?.path) fitting.clear();
  firePath = state.fire?.path;
  if (state.fire && measured) {
    const { path, fitted } = state.fire;
    fill(
      fire,
      fitted?.motor === JSON.stringify(state.motor) && h("p", { role: "status" }, fitted.text),
      table([baseName(path), "Measured", "Predicted"], measured.rows.slice(1)),
    );
  }
}

/** Brings pins and the static fire up to date, and calls `changed` if that was needed. */
export const updater = (changed) =>
  latest(
    guarded(async () => {
      const { system } = state;
      const stale = state.pins.filter((each) => pinned.get(each)?.system !== system);
      for (const each of stale)
        pinned.set(each, await call("motor/simulate", { motor: each.motor, system }));
      const wasShown = Boolean(measured);
      try {
        measured = state.fire && (await call("motor/compare", request()));
      } catch (error) {
        measured = null;
        fill(fire, h("p.fault", { role: "alert" }, sentence(error.message)));
      }
      if (stale.length || measured || wasShown) changed();
    }),
  );
