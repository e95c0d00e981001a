// The moment of the burn that the pictures show.

import { fill, h } from "../shared/dom.js";
import { clamp, interpolate } from "../shared/numbers.js";
import { button } from "../shared/widgets.js";
import * as curves from "./curves.js";
import { live, on } from "./model.js";
import * as section from "./section.js";
import * as stack from "./stack.js";

const PLAY_MILLISECONDS = 4000;

const slider = h("input", {
  type: "range",
  min: 0,
  max: 1,
  step: 0.005,
  value: 0,
  "aria-label": "Time in the burn",
  oninput: () => scrub(slider.valueAsNumber),
});
const clock = h("span.clock");
const player = button("Play", () => (playing ? scrub(share) : play()), { kind: "small" });

export const element = h(
  "section.card.timeline",
  { "aria-label": "The burn" },
  stack.element,
  h(".scrubber", player, slider, clock),
);

let [share, playing] = [0, 0];
const duration = () => live.result.curves.time.at(-1);

export function show() {
  if (!live.result) return;
  const time = share * duration();
  const depths = live.result.depths.map((row) => interpolate(live.result.curves.time, row, time));
  slider.value = share;
  slider.ariaValueText = `${time.toFixed(2)} s`;
  fill(clock, `${time.toFixed(2)} s`);
  curves.showTime(time);
  section.showDepths(depths);
  stack.showDepths(depths);
}

function scrub(to) {
  cancelAnimationFrame(playing);
  [share, playing] = [clamp(to, 0, 1), 0];
  fill(player, "Play");
  show();
}

function play() {
  const began = performance.now() - (share % 1) * PLAY_MILLISECONDS;
  fill(player, "Pause");
  (function step() {
    share = (performance.now() - began) / PLAY_MILLISECONDS;
    if (share >= 1) return scrub(0);
    playing = requestAnimationFrame(step);
    show();
  })();
}

on("replaced", () => (share = 0));
curves.onScrub((time) => scrub(time / duration()));
