// The whole motor from the side, from the outlines that the report draws too.

import { fill, pathOf, svg } from "../shared/dom.js";
import { largest } from "../shared/numbers.js";
import { live, numbersOf, reshown, state } from "./model.js";

export const element = svg("svg.stack", { role: "img", "aria-label": "The motor from the side" });

const mirrored = (line) => [line, line.map(([z, radius]) => [z, -radius])];

/** The loop at a depth, between the two nearest of those that are evenly spaced to burn-out. */
function leftAt({ burnout, left }, depth) {
  if (depth >= burnout * (1 - 1e-4)) return [];
  const place = (depth / burnout) * (left.length - 1);
  const [before, after] = left.slice(Math.floor(place));
  return mirrored(
    before.map((point, i) => point.map((value, k) => value + (place % 1) * (after[i][k] - value))),
  );
}

/** `depths` has one for every grain of the stack [m]. */
export function showDepths(depths) {
  const { wall, fronts, grains } = live.result.side;
  const drawn = grains.map((grain, i) =>
    Array.from({ length: state.good.grain[i].count }, (_, copy) => {
      const number = numbersOf(state.good, i).first - 1 + copy;
      const isChosen = i === state.selected && grains.length > 1;
      return svg(
        "g.grain",
        {
          transform: `translate(${fronts[number]} 0)`,
          onclick: () => ((state.selected = i), reshown()),
        },
        svg("path.propellant", { d: pathOf(leftAt(grain, depths[number]), true) }),
        svg(isChosen ? "path.room.chosen" : "path.room", {
          d: pathOf(mirrored(grain.room), false),
        }),
      );
    }),
  );
  const [end, half] = [wall.at(-1)[0], largest(wall.map(([, radius]) => radius))];
  const pad = Math.max(half / 10, end / 200);
  element.setAttribute("viewBox", `${-pad} ${-half - pad} ${end + 2 * pad} ${2 * (half + pad)}`);
  fill(
    element,
    svg("path.centre", { d: `M0,0H${end}` }),
    drawn,
    svg("path.case", { d: pathOf(mirrored(wall), false) }),
  );
}
