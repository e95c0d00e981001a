// Results that know their inputs, and the showing of any result that the library describes.

import { Chart, legend } from "./chart.js";
import { h } from "./dom.js";
import { sentence } from "./messages.js";
import { largest } from "./numbers.js";
import { latest, outcome } from "./server.js";
import { table } from "./widgets.js";

const sorted = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;

/** Equal inputs have equal keys, whatever the order of their names. */
export const keyOf = (inputs) => JSON.stringify(inputs ?? null, sorted);
export const same = (one, other) => keyOf(one) === keyOf(other);

/**
 * The answer of `action` to `inputs()`, which `update()` keeps up with; null inputs ask nothing.
 * `value` and `notices` are always those of `asked`. `fault` is of the inputs last tried.
 */
export function following(action, inputs, changed) {
  let tried;
  const result = {
    value: null,
    asked: null,
    notices: [],
    fault: null,
    isCurrent: () => same(result.asked, inputs()),
    update: latest(async () => {
      const asked = structuredClone(inputs());
      if (keyOf(asked) === tried && !result.fault?.isUnanswered) return;
      try {
        const answer = asked ? await outcome(action, asked) : { value: null, notices: [] };
        Object.assign(result, answer, { asked, fault: null });
      } catch (error) {
        result.fault = error;
      }
      tried = keyOf(asked);
      changed();
    }),
  };
  return result;
}

export const notices = (texts = []) =>
  texts.map((text) => h("p.notice", { role: "status" }, sentence(text)));

export const fault = (error) => error && h("p.fault", { role: "alert" }, sentence(error.message));

function rangeOf(values, fromZero) {
  const finite = values.filter(Number.isFinite);
  const [low, high] = [-largest(finite.map((value) => -value)), largest(finite)];
  return [fromZero ? Math.min(low, 0) : low, high];
}

/** Draws one of a view's `charts` on `chart`, and gives its legend. */
export function drawChart(chart, { x, y, series, from_zero: fromZero }, more = {}) {
  const [xs, ys] = ["x", "y"].map((axis) => series.flatMap((each) => each[axis]));
  const [low, high] = rangeOf(ys, fromZero);
  chart.draw({
    x: { ...x, range: rangeOf(xs) },
    y: { ...y, range: [low, y.log ? high : high + (high - low) / 20] },
    series,
    ...more,
  });
  return h(".legend", series.length > 1 && legend(series));
}

/** A result's figures, notes, tables and charts, as the server's `page_view` gives them. */
export const resultView = ({ figures, notes, tables, charts }) => [
  figures.length > 0 && h(".columns", table(null, figures)),
  notices(notes),
  tables.map(({ caption, rows: [header, ...rows] }) => [
    table(header, rows),
    caption && h("p.hint", caption),
  ]),
  h(
    ".charts",
    charts.map((plan) => {
      const chart = new Chart();
      return h("div", chart.element, drawChart(chart, plan));
    }),
  ),
];
