// The search for motors that meet the brief, and what it found.

import { live, replaceWork, selectedGrain, settled, state } from "../motor/model.js";
import { chooseStored } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { jobSlot } from "../shared/jobs.js";
import { notices, same } from "../shared/results.js";
import { download } from "../shared/server.js";
import { button, commandCard } from "../shared/widgets.js";
import * as brief from "./brief.js";
import { candidateCard } from "./candidates.js";
import { design } from "./model.js";
import * as target from "./target.js";

/** A search makes its own grains, of the selected grain's propellant. */
function inputs() {
  const { name, grain, ...parts } = state.motor;
  return { parts, own: selectedGrain().propellant ?? null, brief: state.brief };
}

const isCurrent = () => same(design.found?.inputs, inputs());

function keep(found) {
  design.found = found;
  design.edited = Date.now();
  showPending();
}

/** Puts a search's own brief, propellant, nozzle and limits back, as one step to undo. */
function returnTo(found) {
  keep(found);
  if (isCurrent()) return;
  const { parts, own, brief } = found.inputs;
  const grain = state.motor.grain.with(state.selected, {
    ...selectedGrain(),
    propellant: own ?? undefined,
  });
  replaceWork({ brief, motor: { ...state.motor, ...parts, grain } });
}

const searching = jobSlot(design.jobs, "search", {
  title: "Searching",
  inputs,
  finished: keep,
  takeLate: returnTo,
});

async function search() {
  await settled();
  searching.start("search/start");
}

async function openEarlier() {
  const found = await chooseStored("Earlier searches", ["search"]);
  if (found) returnTo(found);
}

const [verdict, cards, command] = [
  h(".found", { role: "status" }),
  h(".candidates"),
  commandCard(),
];

export const panel = h("div");
export const stage = [
  target.element,
  h(
    ".launch",
    button("Search", search, { kind: "primary" }),
    searching.element,
    button("Earlier searches…", openEarlier, { kind: "quiet" }),
    verdict,
  ),
  cards,
  command.element,
];

export function build() {
  if (!live.result) return;
  brief.begin();
  fill(panel, brief.controls());
  target.show();
}

let shown;

/** Designs show only beside the brief and the motor that they were found for. */
export function showPending() {
  if (!live.result || !state.brief) return;
  const found = isCurrent() ? design.found : null;
  target.show(found?.candidates ?? []);
  const key = [design.found?.key, Boolean(found), state.system];
  if (same(key, shown)) return;
  shown = key;
  const limited = Object.keys(state.brief.limits);
  const report = () => download("search/report", { search: found.key });
  fill(
    verdict,
    found && [
      h(
        ".toolbar",
        h("b", found.verdict[state.system]),
        button("Download the report", report, { kind: "quiet" }),
      ),
      notices([...found.notes[state.system], ...found.notices]),
    ],
    !found &&
      design.found?.inputs && [
        "The brief or the motor has changed since the last search. ",
        button("Go back to it", () => returnTo(design.found), { kind: "quiet" }),
      ],
  );
  fill(
    cards,
    found?.candidates.map((candidate, i) => candidateCard(candidate, i, limited, found.has_target)),
  );
  command.show(
    [["design", "optimize", found?.file ?? "BRIEF", "-o", "designs", "--report", "designs.html"]],
    found ? "" : "A search leaves its brief as a file, and names it here.",
  );
}

export function showResult() {
  if (!panel.firstChild) build();
  showPending();
}
