// The Design view: make the grain neutral, or search for one that follows a curve.

import { DRAWINGS, MOTORS, open } from "../motor/files.js";
import { on, recompute } from "../motor/model.js";
import { unitSwitch } from "../motor/units.js";
import { fill, h } from "../shared/dom.js";
import { segments } from "../shared/widgets.js";
import { design } from "./model.js";
import * as neutral from "./neutral.js";
import * as search from "./search.js";
import { load } from "./target.js";

const MODES = { neutral, search };
const [panel, stage] = [h("aside", { "aria-label": "Settings" }), h(".contents")];
const modes = segments(
  "Task",
  [
    ["neutral", "Make a grain neutral"],
    ["search", "Follow a target curve"],
  ],
  design.mode,
  (mode) => {
    design.mode = mode;
    return shown();
  },
);

const toolbar = h(".toolbar.modes", modes);
export const element = h(".view.design", panel, h(".stage", toolbar, stage));

export function shown() {
  const mode = MODES[design.mode];
  fill(panel, mode.panel);
  toolbar.append(unitSwitch);
  fill(stage, mode.stage);
  mode.build();
  return recompute();
}

export function dropped(path) {
  const isDesign = [...MOTORS, ...DRAWINGS].some((ending) => path.toLowerCase().endsWith(ending));
  if (isDesign) return open(path);
  if (design.mode === "search") return load(path);
  throw new Error("To load a target curve, choose “Follow a target curve” first.");
}

on("structure", () => element.checkVisibility() && MODES[design.mode].build());
on("result", () => element.checkVisibility() && MODES[design.mode].showResult());
