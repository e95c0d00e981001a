// The selected grain and the motor's pressure, in small.

import { showAlerts } from "../motor/alerts.js";
import { axisLabel, catalogue, live, unitOf } from "../motor/model.js";
import { thumbnail } from "../motor/shapes.js";
import { Chart } from "../shared/chart.js";
import { fill, h } from "../shared/dom.js";
import { largest, percent } from "../shared/numbers.js";
import { card } from "../shared/widgets.js";

const [picture, facts, alerts, chart] = [
  h(".small-section"),
  h("p.facts"),
  h("ul.alerts", { tabindex: 0, "aria-label": "Alerts" }),
  new Chart(),
];
export const element = card(
  ".preview",
  "This grain, and the motor's pressure",
  null,
  picture,
  facts,
  chart.element,
  alerts,
);

export function show(reason) {
  showAlerts(alerts, reason);
  const grain = live.result?.grain;
  if (!grain) return;
  const { time, pressure } = live.result.curves;
  const y = pressure.map((value) => value / unitOf("pressure").size);
  fill(picture, grain.section && thumbnail(grain.section));
  fill(
    facts,
    [
      ["σ", `${grain.neutrality.toFixed(2)} %`],
      ["Slivers", percent(grain.sliver_fraction)],
      ["Loading", percent(grain.loading)],
    ].map(([name, value]) => h("span", `${name} `, h("b", value))),
  );
  chart.draw({
    x: { label: "time [s]", range: [0, time.at(-1)] },
    y: { label: axisLabel("pressure", "pressure"), range: [0, 1.1 * largest(y)] },
    series: [{ x: time, y, colour: catalogue.colours[0], shaded: true }],
  });
}
