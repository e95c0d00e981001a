// The Regimes view: from snapshots to regimes, and on to a surrogate.

import { fill, h } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { notices, resultView } from "../shared/results.js";
import { download } from "../shared/server.js";
import { button, card, commandCard, menu } from "../shared/widgets.js";
import { commands } from "./commands.js";
import * as detail from "./detail.js";
import * as fields from "./fields.js";
import { isCurrent, onChange, state } from "./model.js";
import * as steps from "./steps.js";

const [toolbar, verdict, notes, command] = [h(".toolbar"), h("div"), h("div"), commandCard()];
const heat = h("div");
const heatCard = card("", "Heat release by regime", null, heat);
const surrogateCard = card(".verdict", "Surrogate", null, verdict);
const welcome = h(
  ".empty",
  h("h2", "Find the regimes in a reacting flow"),
  h(
    "p",
    "Open snapshots from your solver (netCDF, OpenFOAM, AMReX, VTK, Tecplot or a table), " +
      "or simulate a small detonation here.",
  ),
  h(
    ".buttons",
    button("Open your data…", steps.chooseData, { kind: "primary" }),
    button("Simulate one", steps.runCase),
  ),
);
const stage = h(
  ".stage",
  toolbar,
  notes,
  fields.element,
  heatCard,
  surrogateCard,
  detail.element,
  command.element,
);

export const element = h(".view.regimes", steps.element, welcome, stage);
export const dropped = (path) => steps.openData({ path });

function downloads() {
  const { fit, surrogate } = state;
  const check = isCurrent("check") && state.check;
  const regimes = (form) => () => download("regimes/export", { fit: fit.key, form });
  const model = (form) => () => download("surrogate/export", { model: surrogate.key, form });
  return [
    ["Regime map (.model)", regimes("model")],
    ["Regimes report (.html)", regimes("report")],
    surrogate && ["Surrogate (.model)", model("model")],
    surrogate && ["Surrogate as C (.zip)", model("c")],
    surrogate && ["Surrogate as ONNX", model("onnx")],
    check && ["Check report (.html)", () => download("surrogate/report", { check: check.key })],
  ].filter(Boolean);
}

function showVerdict() {
  const { surrogate, check } = state;
  const states = surrogate.examples.toLocaleString("en");
  const isQuick = "steps" in surrogate.inputs.effort;
  surrogateCard.ariaBusy = !isCurrent("surrogate");
  fill(
    verdict,
    h(
      "p.hint",
      `${surrogate.networks} networks, trained on ${states} states.`,
      isQuick && " A quick trial shows the steps; an accurate model needs the full effort.",
    ),
    notices(surrogate.notices),
    isCurrent("check") && [
      h("h3", `Checked on ${check.inputs.source.path}`),
      h("p", h("b", check.verdict)),
      resultView(check.view),
      notices(check.notices),
    ],
  );
}

/** In the regimes' own colours, and under their names as they are now. */
function heatView({ heat, names, colours }) {
  const [
    {
      rows: [header, ...rows],
    },
  ] = heat.tables;
  const own = (series, i) => ({ ...series, name: names[i], colour: colours[i], width: 2 });
  return {
    ...heat,
    figures: [],
    tables: [{ rows: [header, ...rows.map((row, i) => row.with(0, names[i]))] }],
    charts: heat.charts.map((chart) => ({ ...chart, series: chart.series.map(own) })),
  };
}

function show() {
  const { data, fit, surrogate } = state;
  steps.show();
  [welcome.hidden, stage.hidden] = [Boolean(data), !data];
  if (!data) return;
  const snapshots = `${data.moments.length} snapshot${data.moments.length > 1 ? "s" : ""}`;
  fill(
    toolbar,
    h(
      "h2.title",
      data.source.path,
      h("small", `${data.cells.toLocaleString("en")} cells, ${snapshots}`),
    ),
    fit && menu("Download", downloads()),
  );
  fill(
    notes,
    h("p.hint", data.notes.map(sentence).join(" ")),
    notices([...(data.notices ?? []), ...(fit?.notices ?? [])]),
  );
  heatCard.hidden = !fit?.heat;
  fill(heat, fit?.heat && resultView(heatView(fit)));
  [detail.element.hidden, surrogateCard.hidden] = [!fit, !surrogate];
  fields.show();
  if (fit) detail.show();
  if (surrogate) showVerdict();
  command.show(commands());
}

onChange(show);
show();
