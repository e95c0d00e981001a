// The list of regimes, and the chosen one's name, PDFs and importance.

import { Chart } from "../shared/chart.js";
import { fill, h, svg } from "../shared/dom.js";
import { reading } from "../shared/edits.js";
import { largest, percent } from "../shared/numbers.js";
import { call } from "../shared/server.js";
import { button, swatch, textInput } from "../shared/widgets.js";
import { change, fieldLabel, nameOf, state } from "./model.js";

const FLOOR = 1e-2;

export const census = h(".census", { role: "group", "aria-label": "Regimes" });
export const element = h("section.card", { "aria-label": "The chosen regime" });
const charts = [];

/** Calls `listener(regime)` while the pointer or the keyboard is on one in the list, else null. */
export function onSingledOut(listener) {
  const regimeOf = (target) => [...census.children].indexOf(target.closest("button"));
  const single = (regime) => listener(regime < 0 ? null : regime);
  census.onpointerover = ({ target }) => single(regimeOf(target));
  census.addEventListener("focusin", ({ target }) => {
    if (target.matches(":focus-visible")) single(regimeOf(target));
  });
  for (const kind of ["pointerleave", "focusout"]) census.addEventListener(kind, () => single(-1));
}

/** The name is stored with the regimes, so that every download and tab has it. */
const rename = (fit, regime) => (name) =>
  reading(
    call("regimes/rename", { fit, regime, name: name.trim() }).then((renamed) => {
      if (state.fit?.key === fit) change({ fit: renamed });
    }),
  );

function density(feature) {
  const {
    fit: { features, edges, densities, colours, centroids },
    chosen,
  } = state;
  const [low, high] = edges[feature];
  const power =
    3 * Math.floor(Math.log10(Math.max(Math.abs(low), Math.abs(high)) || 1) / 3 + 1 / 3);
  const size = Math.abs(power) > 3 || power < 0 ? 10 ** power : 1;
  const series = densities[feature].map((own, regime) => ({
    x: own.map((_, bin) => (low + ((bin + 0.5) / own.length) * (high - low)) / size),
    y: own.map((value) => Math.max(value, FLOOR / 2)),
    ...(regime === chosen
      ? { colour: colours[regime], width: 2.5, shaded: true }
      : { colour: `${colours[regime]}80`, width: 1 }),
  }));
  const chart = (charts[feature] ??= new Chart());
  chart.draw({
    x: {
      label: fieldLabel(features[feature], Math.round(Math.log10(size))),
      range: [low / size, high / size],
    },
    y: { label: "PDF × range", range: [FLOOR, 100], log: true },
    series: [...series.toSpliced(chosen, 1), series[chosen]],
    under: ({ x, box }) =>
      svg("path.cursor", {
        d: `M${x(centroids[chosen][feature] / size)},${box.y}v${box.height}`,
        "stroke-dasharray": "3 3",
      }),
  });
  return chart.element;
}

/** Each feature's importance, with the chosen regime's share first and in its colour. */
function importance(order) {
  const { fit, chosen } = state;
  const totals = fit.importance.map((shares) => shares.reduce((sum, share) => sum + share));
  const width = (value) => `${(100 * value) / (largest(totals) || 1)}%`;
  return h(
    ".importance",
    h("h3", "Importance"),
    order.map((feature) =>
      h(
        "div",
        h("span", fit.features[feature]),
        h(
          "span.track",
          h("span", { style: { width: width(totals[feature]) } }),
          h("span", {
            style: {
              width: width(fit.importance[feature][chosen]),
              background: fit.colours[chosen],
            },
          }),
        ),
        h("span", `${fit.importance[feature][chosen].toFixed(2)} of ${totals[feature].toFixed(2)}`),
      ),
    ),
    h(
      "p.hint",
      "Earth mover's distance from this regime's PDF to the others', in scaled units, out " +
        "of the sum over all regimes. Dashed lines mark its centroid.",
    ),
  );
}

export function show() {
  const { fit, chosen } = state;
  const order = fit.features
    .map((_, i) => i)
    .sort((a, b) => fit.importance[b][chosen] - fit.importance[a][chosen]);
  fill(
    census,
    fit.names.map((_, regime) =>
      button(
        [
          swatch(fit.colours[regime]),
          h("span", nameOf(regime)),
          h("small", percent(fit.sizes[regime])),
        ],
        () => change({ chosen: regime }),
        {
          id: `regime-${regime}`,
          title: nameOf(regime),
          "aria-pressed": String(regime === chosen),
        },
      ),
    ),
    h(
      "p.hint",
      `Shares of the volume, over all snapshots. Other seeds agree on ${percent(fit.stability)}. `,
      fit.reason,
    ),
  );
  fill(
    element,
    h(
      "header",
      swatch(fit.colours[chosen]),
      h("h2", `Regime ${chosen}`),
      textInput(nameOf(chosen), rename(fit.key, chosen), {
        id: "regime-name",
        "aria-label": "Regime's name",
        maxlength: 60,
      }),
    ),
    h(".detail", importance(order), h(".densities", order.map(density))),
  );
}
