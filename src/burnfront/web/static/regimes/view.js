// The Regimes view: from snapshots to regimes, and on to a surrogate.

import { fill, h } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { download } from "../shared/server.js";
import { button, card, commandCard, menu, table } from "../shared/widgets.js";
import { commands } from "./commands.js";
import * as detail from "./detail.js";
import * as fields from "./fields.js";
import { onChange, state } from "./model.js";
import * as steps from "./steps.js";

const [toolbar, verdict, notes, command] = [h(".toolbar"), h("div"), h("p.hint"), commandCard()];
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
  fields.element,
  surrogateCard,
  detail.element,
  command.element,
  notes,
);

export const element = h(".view.regimes", steps.element, welcome, stage);
export const dropped = (path) => steps.openData({ path });

function downloads() {
  const { fit, names, surrogate, check } = state;
  const regimes = (form) => () => download("regimes/export", { fit: fit.key, names, form });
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

function showVerdict({ surrogate, check }) {
  const trained = `${surrogate.networks} networks, trained on ${surrogate.examples.toLocaleString("en")} states.`;
  const isQuick = Object.keys(surrogate.asked.effort).length > 0;
  fill(
    verdict,
    h(
      "p.hint",
      trained,
      isQuick && " A quick trial shows the steps; an accurate model needs the full effort.",
    ),
    check && [
      h(
        "p",
        check.verdict.split(/(?<=^[^:]*:)/).map((part, i) => (i ? part : h("b", part))),
      ),
      table(
        null,
        check.findings.map(({ topic, text }) => [topic, text]),
      ),
    ],
  );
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
  fill(notes, data.notes.map(sentence).join(" "));
  [detail.element.hidden, surrogateCard.hidden] = [!fit, !surrogate];
  fields.show();
  if (fit) detail.show();
  if (surrogate) showVerdict(state);
  command.show(commands());
}

onChange(show);
show();
