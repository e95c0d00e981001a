// The selected grain's picture: a cut through it as it burns, or the whole of it to turn.

import { fill, h, pathOf, svg } from "../shared/dom.js";
import { guarded } from "../shared/messages.js";
import { percent, roundStep, short } from "../shared/numbers.js";
import { call, latest } from "../shared/server.js";
import { card, checkbox, segments, select } from "../shared/widgets.js";
import { turnable } from "../turnable.js";
import { live, numbersOf, state, unitOf } from "./model.js";

const [picture, caption, tools] = [h(".picture"), h("p.facts"), h(".tools")];
export const element = card(".section", "Grain", tools, picture, caption);

let burnTo = () => {};
let [depth, cutIndex, solid, meshed] = [0, 0, {}, ""];

const drawn = () => live.result.grain;
const grain = () => state.good.grain[drawn().index];

function length(value) {
  const { name, size } = unitOf("length");
  return `${short(value / size, 3)} ${name}`;
}

/** A drawing in metres, y up, over a scale bar. */
function drawing(left, width, radius, label, ...shapes) {
  const { size } = unitOf("length");
  const [pad, bar] = [width / 50, roundStep(width / size / 12) * size];
  const [thousand, base] = [width / 1000, radius + 2.5 * pad];
  return svg(
    "svg",
    {
      role: "img",
      "aria-label": label,
      viewBox: [left - pad, -radius - pad, width + 2 * pad, 2 * radius + 4.5 * pad].join(" "),
    },
    svg("g", { transform: "scale(1 -1)" }, shapes),
    svg("path.bar", { d: `M${left},${base}h${bar}` }),
    svg(
      "text.scale",
      { transform: `translate(${left + bar + pad} ${base + 0.7 * pad}) scale(${thousand})` },
      length(bar),
    ),
  );
}

/** What has burnt is the port, drawn with a pen twice as wide as the depth. */
function drawSection({ radius, port, support, fronts }) {
  const d = pathOf(port, true);
  const [flame, burnt] = [svg("path.flame", { d }), svg("path.port", { d })];
  const face = svg(
    "g",
    svg("circle.propellant", { r: radius }),
    svg("path.fronts", { d: pathOf(fronts, false) }),
    svg("g", { "clip-path": "url(#case)" }, flame, burnt),
  );
  burnTo = () => {
    face.style.visibility = depth < drawn().burnout * (1 - 1e-4) ? "" : "hidden";
    burnt.setAttribute("stroke-width", 2 * depth);
    flame.setAttribute("stroke-width", 2 * depth + radius / 28);
  };
  fill(
    picture,
    drawing(
      -radius,
      2 * radius,
      radius,
      "The cross-section and its burning fronts",
      svg("clipPath", { id: "case" }, svg("circle", { r: radius })),
      face,
      svg("path.ghost", { d }),
      svg("circle.inert", { r: support }),
      svg("circle.case", { r: radius }),
    ),
  );
}

function drawCut({ at, outline, left }) {
  const { outer_radius: radius, length: whole } = grain();
  const [d, rest] = [pathOf(outline, true), svg("path.propellant.burning")];
  const unburnt = svg("path", { "clip-rule": "evenodd" });
  burnTo = () => {
    const frame = Math.round((depth / drawn().burnout) * left.length);
    rest.classList.toggle("lit", frame > 0);
    for (const path of [rest, unburnt])
      path.setAttribute("d", frame ? pathOf(left[frame - 1] ?? [], true) : d);
  };
  const box = at === null ? [0, whole] : [-radius, 2 * radius];
  fill(
    picture,
    drawing(
      ...box,
      radius,
      "A cut through the grain and its burning fronts",
      svg("clipPath", { id: "case" }, svg("path", { d, "clip-rule": "evenodd" })),
      svg(
        "g",
        { "clip-path": "url(#case)" },
        rest,
        svg("clipPath", { id: "unburnt" }, unburnt),
        svg("path.fronts", {
          d: pathOf(left.filter((_, i) => i % 4 === 3).flat(), true),
          "clip-path": "url(#unburnt)",
        }),
      ),
      svg("path.ghost", { d }),
    ),
  );
}

const fetchCuts = latest(
  guarded(async () => {
    const key = JSON.stringify(grain());
    if (solid.key !== key) solid = { key, cuts: await call("grain/cuts", { grain: grain() }) };
    if (key === JSON.stringify(grain())) show();
  }),
);

const canvas = h("canvas");
const cutAway = checkbox("Cut away", true, () => {});
const turning = h(".turning", canvas, cutAway);
let showMeshes = null;

/** One canvas serves every grain, so that the angle of view outlasts an edit. */
const fetchMeshes = latest(
  guarded(async () => {
    const key = JSON.stringify(grain());
    if (meshed === key) return;
    const meshes = await call("grain/turnable", { grain: grain() });
    showMeshes ??= turnable(canvas, cutAway.control);
    showMeshes(meshes);
    meshed = key;
    if (key === JSON.stringify(grain())) show();
  }),
);

const setting = (change) => (value) => {
  change(value);
  show();
};

export function show() {
  const { section, web, sliver_fraction: slivers, neutrality } = drawn();
  const [key, isFlat] = [JSON.stringify(grain()), state.picture === "section"];
  const cuts = isFlat && !section && solid.key === key && solid.cuts;
  fill(
    element.querySelector("h2"),
    `Grain${grain().count > 1 ? "s" : ""} ${numbersOf(state.good, drawn().index).text}`,
  );
  fill(
    tools,
    cuts &&
      select(
        cuts.map(({ at }, i) => [i, at === null ? "lengthwise" : `at ${length(at)}`]),
        cutIndex,
        setting((i) => (cutIndex = i)),
        { id: "cut", "aria-label": "Cut" },
      ),
    segments(
      "Picture",
      [
        ["section", "Section"],
        ["solid", "3-D"],
      ],
      state.picture,
      setting((value) => (state.picture = value)),
    ),
  );
  fill(
    caption,
    [
      ["Web", length(web)],
      ["Slivers", percent(slivers)],
      ["Area σ", `${neutrality.toFixed(2)} %`],
    ].map(([name, value]) => h("span", `${name} `, h("b", value))),
  );
  picture.classList.toggle("stale", isFlat ? !section && !cuts : meshed !== key);
  if (!isFlat && !turning.isConnected) fill(picture, turning);
  if (!isFlat && meshed !== key) fetchMeshes();
  else if (isFlat && section) drawSection(section);
  else if (cuts) drawCut(cuts[cutIndex]);
  else if (isFlat) fetchCuts();
  burnTo();
}

/** `depths` has one for every grain of the stack [m]. */
export function showDepths(depths) {
  depth = depths[numbersOf(state.good, drawn().index).first - 1];
  burnTo();
}
