// The whole motor from the side, with each port drawn as a round one of its area.

import { fill, pathOf, svg } from "../shared/dom.js";
import { clamp, largest } from "../shared/numbers.js";
import { live, reshown, state } from "./model.js";

export const element = svg("svg.stack", { role: "img", "aria-label": "The motor from the side" });

const mirrored = (line) => [line, line.map(([z, radius]) => [z, -radius])];

function nozzleWall(nozzle, start, widest) {
  const [throat, exit] = [nozzle.throat_diameter / 2, nozzle.exit_diameter / 2];
  const run = (rise, angle) => Math.max(rise, 0) / Math.tan(clamp(angle, 0.15, 1.5));
  const neck = start + run(widest - throat, nozzle.convergence_angle);
  const flare = neck + nozzle.throat_length;
  return [
    [start, widest],
    [neck, throat],
    [flare, throat],
    [flare + run(exit - throat, nozzle.divergence_angle), exit],
  ];
}

function room({ length, outer_radius: r, forward_dome: fore, aft_dome: aft }) {
  return `M${fore},${r}H${length - aft}A${aft},${r} 0 0 0 ${length - aft},${-r}H${fore}A${fore},${r} 0 0 0 ${fore},${r}Z`;
}

function remains({ burnout, position, radius }, outer, depth) {
  if (depth >= burnout * (1 - 1e-4)) return [];
  const place = (depth / burnout) * (position.length - 1);
  const [row, share] = [Math.floor(place), place % 1];
  const read = (table, i) => table[row][i] + share * (table[row + 1][i] - table[row][i]);
  const wall = position[0].map((_, i) => [read(position, i), Math.min(read(radius, i), outer)]);
  return mirrored([[wall[0][0], outer], ...wall, [wall.at(-1)[0], outer]]);
}

/** `depths` has one for every grain of the stack [m]. */
export function showDepths(depths) {
  const { grain: groups, nozzle } = state.good;
  const widest = largest(groups.map((grain) => grain.outer_radius));
  const gap = widest / 14;
  let [front, number] = [gap, 0];
  const grains = groups.map((grain, i) => [
    svg("clipPath", { id: `room-${i}` }, svg("path", { d: room(grain) })),
    Array.from({ length: grain.count }, () => {
      const left = remains(live.result.grains[i].profile, grain.outer_radius, depths[number++]);
      const transform = `translate(${front} 0)`;
      front += grain.length + gap;
      return svg(
        "g.grain",
        { transform, onclick: () => ((state.selected = i), reshown()) },
        svg("path.propellant", { d: pathOf(left, true), "clip-path": `url(#room-${i})` }),
        svg(i === state.selected && groups.length > 1 ? "path.room.chosen" : "path.room", {
          d: room(grain),
        }),
      );
    }),
  ]);
  const wall = [[0, 0], [0, widest + gap], ...nozzleWall(nozzle, front, widest + gap)];
  const [end, half] = [wall.at(-1)[0], Math.max(widest + gap, wall.at(-1)[1]) + gap];
  element.setAttribute("viewBox", `${-gap} ${-half} ${end + 2 * gap} ${2 * half}`);
  fill(
    element,
    svg("path.centre", { d: `M0,0H${end}` }),
    grains,
    svg("path.case", { d: pathOf(mirrored(wall), false) }),
  );
}
