// The ranges in which the selected grain is sought, and the mapping of two of them.

import { catalogue, isCurrent, selectedGrain, state } from "../motor/model.js";
import { fill, h } from "../shared/dom.js";
import { jobSlot } from "../shared/jobs.js";
import { sentence } from "../shared/messages.js";
import { keyOf } from "../shared/results.js";
import { call, latest } from "../shared/server.js";
import { card, select } from "../shared/widgets.js";
import * as map from "./map.js";
import { design } from "./model.js";

let [region, mapped, spaceChanged] = [null, {}, null];
export const onNewSpace = (listener) => (spaceChanged = listener);

const SHOWS = [
  ["neutrality", "Neutrality"],
  ["limits", "Where all limits hold"],
];

const mapping = jobSlot({}, "map", {
  title: "Mapping",
  inputs: () => mapped.all,
  finished(found) {
    region = found;
    showMap();
  },
});
const [axisChoice, refusal] = [h(".tools"), h("p.empty")];
const mapCard = card(".map", "Map", axisChoice, mapping.element, map.elements);
export const elements = [refusal, mapCard];

export const fields = (grain = selectedGrain()) => [
  ...catalogue.shapes[grain.shape].fields,
  catalogue.parts.grain[0],
];
export const varied = () => fields().filter(({ name }) => design.space?.ranges[name]);
const axes = () =>
  design.space.axes.map((name) => ({
    ...fields().find((field) => field.name === name),
    range: design.space.ranges[name],
  }));

/** The ranges lag behind a change of shape until the server has given new ones. */
export const hasSpace = () => design.space?.shape === selectedGrain().shape;

function showMap() {
  if (!hasSpace()) return;
  map.show(axes(), region, region?.inputs === mapped.all);
  map.showGrain();
}

/** The ranges are the user's to change; they start afresh for another kind of grain. */
async function chooseSpace(grain) {
  const kind = [
    grain.shape,
    grain.inhibited,
    grain.taper,
    grain.forward_dome,
    grain.aft_dome,
  ].join();
  const holds = ([name, [low, high]]) =>
    !["outer_radius", "length"].includes(name) || (grain[name] >= low && grain[name] <= high);
  if (design.space?.kind === kind && Object.entries(design.space.ranges).every(holds)) return;
  [design.space, region] = [null, null];
  mapping.clear();
  mapped = {};
  fill(refusal);
  try {
    const ranges = await call("neutral/ranges", { grain });
    const free = Object.keys(ranges).filter((name) => name !== "outer_radius");
    const smooth = free.filter(
      (name) => fields(grain).find((field) => field.name === name).kind !== "count",
    );
    const pair =
      grain.shape === "star" ? ["inner_radius", "web"] : [...smooth, "outer_radius"].slice(0, 2);
    design.space = {
      shape: grain.shape,
      kind,
      ranges,
      axes: pair,
      free: free.filter((name) => name !== "length" || free.length < 3),
    };
  } catch (error) {
    fill(refusal, sentence(error.message));
  }
  spaceChanged();
}

/** The map does not depend on where the grain lies on it, so dragging the grain redraws none. */
export const remap = latest(async () => {
  const grain = state.good.grain[state.selected];
  if (isCurrent()) await chooseSpace(grain);
  if (!design.space || !isCurrent() || grain !== state.good.grain[state.selected]) return;
  const {
    space: { axes: names, ranges },
    limit,
    slivers,
  } = design;
  const axes = Object.fromEntries(names.map((name) => [name, ranges[name]]));
  const placeless = { ...grain, [names[0]]: 0, [names[1]]: 0 };
  const asking = (own) =>
    design.shows === "limits"
      ? {
          motor: { ...state.good, grain: state.good.grain.with(state.selected, own) },
          index: state.selected,
          limits: state.brief?.limits ?? {},
        }
      : { grain: own, limit, slivers };
  const wanted = { axes: keyOf([design.shows, axes]), all: keyOf([axes, asking(placeless)]) };
  if (wanted.all === mapped.all) return;
  if (wanted.axes !== mapped.axes) region = null;
  mapped = wanted;
  showMap();
  mapping.start(design.shows === "limits" ? "maps/limits" : "maps/neutrality", {
    axes,
    ...asking(grain),
  });
});

function setShows(shows) {
  design.shows = shows;
  remap();
}

function setAxis(place, name) {
  const { axes: names } = design.space;
  if (names[1 - place] === name) names.reverse();
  names[place] = name;
  region = null;
  show();
  remap();
}

export function show() {
  [refusal.hidden, mapCard.hidden] = [hasSpace(), !hasSpace()];
  if (!hasSpace()) return;
  const options = varied().map(({ name, label }) => [name, sentence(label)]);
  const choice = (i) =>
    select(options, design.space.axes[i], (name) => setAxis(i, name), { id: `axis-${i}` });
  fill(
    axisChoice,
    select(SHOWS, design.shows, setShows, { id: "map-shows", "aria-label": "The map shows" }),
    h("label", "Across ", choice(0)),
    h("label", "Up ", choice(1)),
  );
  showMap();
}
