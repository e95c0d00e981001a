// The brief for a search, and its running.

import { catalogue as motors, live, selectedGrain, state } from "../motor/model.js";
import { fill, h } from "../shared/dom.js";
import { jobSlot } from "../shared/jobs.js";
import { sentence } from "../shared/messages.js";
import { download } from "../shared/server.js";
import { button, checkbox, commandCard, group, labelled, select } from "../shared/widgets.js";
import { candidateCard } from "./candidates.js";
import { between, setting } from "./controls.js";
import { catalogue, design } from "./model.js";
import * as target from "./target.js";

const EFFORTS = [
  [0.2, "quick"],
  [1, "usual"],
  [4, "thorough"],
];

const searching = jobSlot(design.jobs, "search", "Searching", (found, key) => {
  const candidates = found.candidates.map((each) => ({
    ...each,
    title: sentence(each.name.replace(/[-_]/g, " ")),
  }));
  design.found = { ...found, candidates, key, brief: design.jobs.brief };
  showResult();
});
const [verdict, cards, command] = [h("b", { role: "status" }), h(".candidates"), commandCard()];
const report = () => download("search/report", { search: design.found.key });
const reporter = button("Download the report", report, { kind: "quiet" });

/** All that a search's result depends on. */
function brief() {
  const { propellant, nozzle, options } = state.motor;
  return JSON.stringify([design.request, propellant, nozzle, options]);
}

function search() {
  design.jobs.brief = brief();
  searching.start("search/start", { motor: state.motor, request: design.request });
}

export const panel = h("div");
export const stage = [
  target.element,
  h(
    ".launch",
    button("Search", search, { kind: "primary" }),
    searching.element,
    h(".toolbar", verdict, reporter),
  ),
  cards,
  command.element,
];

/** The grains to try follow the motor to another case; a target that was drawn stays. */
function currentRequest() {
  const { outer_radius, length, count, inhibited } = selectedGrain();
  design.request ??= {
    quantity: "thrust",
    points: target.levelCurve("thrust"),
    tolerance: 0.1,
    open_end: false,
    effort: 1,
    shapes: ["star", "finocyl", "wagon_wheel"],
    limits: { peak_pressure: [null, state.motor.limits.max_pressure] },
  };
  if (design.radius !== outer_radius) {
    Object.assign(design.request, {
      outer_radius,
      length: [0.5 * length, 1.5 * length],
      segments: count,
      inhibited,
    });
  }
  design.radius = outer_radius;
  return design.request;
}

const rebuilding = (change) => (value) => {
  change(value);
  build();
};

function limit([name, ends]) {
  const { label, kind } = catalogue.limits[name];
  const remove = rebuilding(() => delete design.request.limits[name]);
  return between(
    `limit-${name}`,
    h(
      "span",
      button("×", remove, { kind: "quiet", "aria-label": `Remove the limit on ${label}` }),
      sentence(label),
    ),
    label,
    kind,
    ends,
    showVerdict,
    { optional: "any" },
  );
}

export function build() {
  if (!live.result) return;
  const request = currentRequest();
  const set = (key) => (value) => {
    request[key] = value;
    showVerdict();
  };
  const follow = (quantity) =>
    Object.assign(request, { quantity, points: target.levelCurve(quantity) });
  const toggle = (name) => (on) =>
    set("shapes")(
      catalogue.shapes.filter((each) => (each === name ? on : request.shapes.includes(each))),
    );
  const unlimited = Object.entries(catalogue.limits).filter(([name]) => !request.limits[name]);
  fill(
    panel,
    group(
      "Target",
      labelled(
        "Curve",
        select(
          [
            ["thrust", "thrust"],
            ["pressure", "pressure"],
          ],
          request.quantity,
          rebuilding(follow),
          { id: "quantity" },
        ),
      ),
      target.controls,
      setting("tolerance", "most misfit (RMS)", "share", request, "tolerance", showVerdict),
      checkbox("Ignore what burns after the last point", request.open_end, set("open_end")),
    ),
    group(
      "Limits, least and most",
      Object.entries(request.limits).map(limit),
      select(
        [["", "Add a limit…"], ...unlimited.map(([name, { label }]) => [name, sentence(label)])],
        "",
        rebuilding((name) => (request.limits[name] = [null, null])),
        { id: "add-limit", "aria-label": "Add a limit" },
      ),
    ),
    group(
      "Grains to try",
      setting("search-radius", "case radius", "length", request, "outer_radius", showVerdict),
      between(
        "search-length",
        h("span", "Length"),
        "length",
        "length",
        request.length,
        showVerdict,
      ),
      setting("segments", "equal grains", "count", request, "segments", showVerdict),
      labelled("Inhibited ends", select(motors.ends, request.inhibited, set("inhibited"))),
      labelled("Effort", select(EFFORTS, request.effort, set("effort"))),
      h(
        "fieldset.choices",
        h("legend", "Shapes"),
        catalogue.shapes.map((name) =>
          checkbox(
            sentence(motors.shapes[name].label),
            request.shapes.includes(name),
            toggle(name),
          ),
        ),
      ),
      h("p.hint", "The propellant and the nozzle are those of the Motor view."),
    ),
  );
  target.show();
}

function showVerdict() {
  const { found } = design;
  const isStale = Boolean(found) && found.brief !== brief();
  const changed = "The brief has changed since these designs were found.";
  cards.classList.toggle("stale", isStale);
  fill(verdict, found && (isStale ? changed : found.verdict.replaceAll("_", " ")));
  reporter.hidden = !found;
}

target.onRedraw(showVerdict);

export function showResult() {
  if (!panel.firstChild) build();
  if (!live.result) return;
  const { found } = design;
  target.show();
  fill(cards, found?.candidates.map(candidateCard));
  command.show(
    [["design", "optimize", found?.file ?? "BRIEF", "-o", "designs", "--report", "designs.html"]],
    found ? "" : "A search leaves its brief as a file, and names it here.",
  );
}
