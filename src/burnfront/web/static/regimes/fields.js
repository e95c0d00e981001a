// A snapshot's regimes, distances and any field, side by side, and the scrubbing through time.

import { fill, h } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { clamp, short } from "../shared/numbers.js";
import { keyOf, same } from "../shared/results.js";
import { call, latest } from "../shared/server.js";
import { button, select } from "../shared/widgets.js";
import { census, onSingledOut } from "./detail.js";
import { catalogue, change, fieldLabel, nameOf, state } from "./model.js";
import { Panel } from "./panel.js";

const KEPT_BYTES = 2 ** 28;
const PLAY_MILLISECONDS = 120;
const FADED = [238, 240, 242];

const chooser = h("span");
const gestures = { pointed: point, clicked: choose, zoomed: zoom };
const panels = {
  regime: new Panel(h("h2", "Regime"), gestures),
  distance: new Panel(h("h2", "Distance to centroid"), gestures),
  field: new Panel(chooser, gestures),
};
const whole = button("Show all", () => change({ window: [] }), { kind: "quiet" });
const zooming = h(
  "p.hint.zooming",
  "To zoom, drag a box over a picture, or use +, − and the arrow keys on it. ",
  whole,
);
const slider = h("input", {
  type: "range",
  min: 0,
  "aria-label": "Snapshot",
  oninput: () => go(slider.valueAsNumber),
});
const player = button("Play", play, { kind: "small" });
const [clock, slicer, fault] = [h("span.clock"), h(".scrubber"), h("p.fault", { role: "alert" })];
const grid = h(
  ".panels",
  Object.values(panels).map((panel) => panel.element),
  census,
);
const scrubber = h(".scrubber", player, slider, clock);

export const element = h("section.card", { "aria-label": "Fields" }, [
  scrubber,
  slicer,
  fault,
  grid,
  zooming,
]);

const frames = new Map();
let [shown, playing, singled, pointed] = [null, null, null, null];

function asked() {
  const { data, snapshot, field, fit, plane, window } = state;
  return { source: data.source, snapshot, field, fit: fit?.key, plane, window };
}

const isCurrent = () => same(shown?.asked, asked()) && shown.data === state.data.key;

/** Pictures of other data or regimes go at once; those of another moment stay, marked, for now. */
function mark(hasFailed) {
  const isOwn = shown?.data === state.data.key && shown.asked.fit === state.fit?.key;
  grid.hidden = !isOwn || hasFailed;
  grid.ariaBusy = !isCurrent();
  if (grid.hidden) fill(clock);
  point(pointed);
}

function point(pixel) {
  pointed = pixel;
  for (const name of Object.keys(panels)) {
    const value = isCurrent() ? shown.values[name]?.[pixel] : NaN;
    panels[name].read(
      !Number.isFinite(value) ? "" : name === "regime" ? nameOf(value) : short(value),
    );
  }
}

function choose(pixel) {
  const regime = shown.values.regime?.[pixel];
  if (regime >= 0) change({ chosen: regime });
}

/** A window keeps its size when it is moved against an edge. */
function zoom(parts) {
  const window = shown.axes.map(({ shares }, i) => {
    const [from, to] = parts[i] ?? [0, 1];
    const [low, high] = shares;
    // Whole cells are drawn, and twice a window of two cells could round to the same two.
    const spare = to - from > 1 ? (2 * (high - low)) / (shown.axes[i].size - 1 || 1) : 0;
    const width = Math.min((to - from) * (high - low) + spare, 1);
    const middle = low + ((from + to) / 2) * (high - low);
    const start = clamp(middle - width / 2, 0, 1 - width);
    return [start, start + width];
  });
  change({ window: window.every(([from, to]) => to - from === 1) ? [] : window });
}

async function frameNow() {
  const [{ data, snapshot, field, fit }, request] = [state, asked()];
  const key = keyOf([data.key, request]);
  if (!frames.has(key)) {
    const { bytes, layers, ...frame } = await call("data/frame", request);
    const [all, size] = [new Float32Array(bytes), bytes.byteLength / 4 / layers.length];
    const values = Object.fromEntries(
      layers.map((name, i) => [name, all.subarray(i * size, (i + 1) * size)]),
    );
    let room = KEPT_BYTES - bytes.byteLength;
    for (const [old, { size }] of [...frames].reverse()) if ((room -= size) < 0) frames.delete(old);
    frames.set(key, { ...frame, values, size: bytes.byteLength });
  }
  return {
    ...frames.get(key),
    moment: data.moments[snapshot],
    fit,
    field,
    asked: request,
    data: data.key,
  };
}

function rangeOf(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low <= high ? [low, high] : [0, 1];
}

const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** A feature keeps one scale through time; another field takes each snapshot's own. */
function draw(frame) {
  const { values, fit, field } = (shown = frame);
  const scaled = (label, own, range, colours) => ({
    title: label,
    values: own,
    range,
    colours,
    heights: { label, values: own, range },
  });
  const range = fit?.edges[fit.features.indexOf(field)] ?? rangeOf(values.field);
  const ofField = scaled(fieldLabel(field), values.field, range, catalogue.scales.field);
  grid.className = `panels ${!fit ? "single" : (frame.aspect ?? 0) < 0.55 ? "wide" : "square"}`;
  panels.regime.element.hidden = panels.distance.element.hidden = census.hidden = !fit;
  panels.field.show(frame, ofField);
  if (fit) {
    const farthest = frame.aspect ? 1.5 * fit.reach || 1 : rangeOf(values.distance)[1];
    panels.distance.show(
      frame,
      scaled("scaled distance", values.distance, [0, farthest], catalogue.scales.distance),
    );
    panels.regime.show(frame, {
      title: "The regime of each cell",
      values: values.regime,
      range: [-0.5, fit.names.length - 0.5],
      colours: fit.colours.map((colour, i) => ((singled ?? i) === i ? rgb(colour) : FADED)),
      stepped: true,
      heights: ofField.heights,
    });
  }
  whole.hidden = !state.window.length;
  fill(clock, [frame.moment, frame.cut].filter(Boolean).join(", "));
  slider.ariaValueText = frame.moment;
  slicer.hidden = !(state.data.extent && frame.cut);
  fill(slicer, !slicer.hidden && slicing(state.data.extent, frame.cut));
}

onSingledOut((regime) => {
  singled = regime;
  if (shown?.fit && !grid.hidden) draw(shown);
});

const refresh = latest(async () => {
  const request = asked();
  try {
    const frame = await frameNow();
    if (frame.data !== state.data.key) return;
    grid.hidden = false;
    draw(frame);
    fill(fault);
    mark(false);
  } catch (error) {
    if (!same(request, asked())) return;
    fill(fault, sentence(error.message));
    mark(true);
  }
});

function go(snapshot) {
  slider.value = state.snapshot = snapshot;
  mark(Boolean(fault.firstChild));
  return refresh();
}

function play() {
  playing = playing ? null : Symbol();
  fill(player, playing ? "Pause" : "Play");
  advance(playing);
}

async function advance(own) {
  while (own && playing === own) {
    const paced = new Promise((done) => setTimeout(done, PLAY_MILLISECONDS));
    await Promise.all([go((state.snapshot + 1) % state.data.moments.length), paced]);
    if (playing === own && !element.checkVisibility()) play();
  }
}

/** Until the user chooses, the slice is the one that the server's `cut` names, as "z = 2 m". */
function slicing(extent, cut) {
  const { axis, position } = state.plane ?? { axis: cut[0] };
  const [low, high] = extent[axis];
  return [
    select(
      ["x", "y", "z"].map((name) => [name, `Slice across ${name}`]),
      axis,
      (name) => change({ plane: { axis: name }, window: [] }),
      { id: "slice", "aria-label": "Slice" },
    ),
    h("input", {
      type: "range",
      id: "slice-at",
      min: 0,
      max: 100,
      "aria-label": "Place of the slice",
      value: position == null ? 50 : (100 * (position - low)) / (high - low),
      onchange: ({ target }) =>
        change({ plane: { axis, position: low + (target.value / 100) * (high - low) } }),
    }),
  ];
}

export function show() {
  const { data } = state;
  slider.max = data.moments.length - 1;
  slider.hidden = player.hidden = data.moments.length < 2;
  fill(
    chooser,
    select(
      Object.keys(data.fields).map((name) => [name, fieldLabel(name)]),
      state.field,
      (field) => change({ field }),
      { id: "field", "aria-label": "Field" },
    ),
  );
  go(state.snapshot);
}
