// Pinned designs, and all of the motor's figures beside theirs.

import { fill, h } from "../shared/dom.js";
import { following } from "../shared/results.js";
import { button, card, swatch, table } from "../shared/widgets.js";
import { catalogue, live, replaceWork, settled, state } from "./model.js";

const STYLES = [
  [1, "7 4"],
  [2, "2 3"],
  [5, "10 3 2 3"],
].map(([place, dash]) => ({ colour: catalogue.colours[place], dash }));

const figures = h("div");
export const element = card(".figures", "All figures", null, figures);

let changed = null;
export const onChange = (listener) => (changed = listener);

const pinOf = (style) => state.pins.find((pin) => pin.style === style);
const firings = STYLES.map((_, style) =>
  following(
    "motor/simulate",
    () => pinOf(style) && { motor: pinOf(style).motor, system: state.system },
    () => changed(),
  ),
);
export const update = () => firings.forEach((firing) => firing.update());

export async function pin() {
  await settled();
  const style = STYLES.findIndex((_, each) => !pinOf(each));
  if (style < 0) {
    throw new Error(`${STYLES.length} designs are pinned; remove one under “All figures”.`);
  }
  const { motor, file, made } = state;
  replaceWork({ pins: [...state.pins, { motor, file, made, style, name: `Pin ${style + 1}` }] });
}

/** The pins whose firings have come, each with its `result`. */
const fired = () =>
  state.pins
    .filter(({ style }) => firings[style].isCurrent())
    .map((pin) => ({ ...pin, result: firings[pin.style].value }));

export const overlays = () =>
  fired().map(({ name, style, result }) => ({ name, curves: result.curves, ...STYLES[style] }));

function heading({ name, style, motor, file = null, made = null }) {
  const remove = () => replaceWork({ pins: state.pins.filter((pin) => pin.style !== style) });
  return [
    swatch(STYLES[style].colour),
    name,
    button("Restore", () => replaceWork({ motor, file, made }), {
      kind: "quiet",
      "aria-label": `Restore ${name}`,
    }),
    button("×", remove, { kind: "quiet", "aria-label": `Remove ${name}` }),
  ];
}

export function show() {
  const pins = fired();
  const rows = Object.entries(live.result.rows).map(([name, row]) => [
    ...row,
    ...pins.map(({ result }) => result.rows[name]?.[1]),
  ]);
  fill(figures, table(pins.length > 0 && ["Figure", "This design", ...pins.map(heading)], rows));
  figures.className = pins.length ? "" : "columns";
}
