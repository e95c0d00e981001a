// The Design view: make the grain neutral, or search for one that follows a curve.

import { DRAWINGS, MOTORS, open } from "../motor/files.js";
import { isCurrent, on, recompute, redo, state, undo } from "../motor/model.js";
import { unitSwitch } from "../motor/units.js";
import { fill, h } from "../shared/dom.js";
import { button, segments } from "../shared/widgets.js";
import { design } from "./model.js";
import * as neutral from "./neutral.js";
import * as preview from "./preview.js";
import * as search from "./search.js";
import { load } from "./target.js";

const MODES = { neutral, search };
const [panel, stage] = [h("aside", { "aria-label": "Settings" }), h(".contents")];
const modes = segments(
  "Task",
  [
    ["neutral", "Make a grain neutral"],
    ["search", "Meet a brief"],
  ],
  design.mode,
  (mode) => {
    design.mode = mode;
    return shown();
  },
);

const [undoer, redoer] = [button("Undo", undo), button("Redo", redo)];
const toolbar = h(".toolbar.modes", modes, h(".joined", undoer, redoer));
export const element = h(".view.design", panel, h(".stage", toolbar, stage));

export function shown() {
  const mode = MODES[design.mode];
  fill(panel, mode.panel);
  toolbar.append(unitSwitch);
  fill(stage, mode.stage);
  mode.build();
  mode.showResult();
  return recompute();
}

export function dropped(path) {
  const isDesign = [...MOTORS, ...DRAWINGS].some((ending) => path.toLowerCase().endsWith(ending));
  if (isDesign) return open(path);
  if (design.mode === "search") return load(path);
  throw new Error("To load a target curve, choose “Meet a brief” first.");
}

function showPending() {
  [undoer.disabled, redoer.disabled] = [!state.past.length, !state.future.length];
  preview.element.ariaBusy = !isCurrent();
  MODES[design.mode].showPending();
}

on("structure", () => element.checkVisibility() && MODES[design.mode].build());
on("pending", () => element.checkVisibility() && showPending());
on("result", () => element.checkVisibility() && MODES[design.mode].showResult());
