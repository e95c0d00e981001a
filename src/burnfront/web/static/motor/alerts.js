// What is impossible about the motor, and the limits that its firing breaks.

import { fill, h } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { live, typeset } from "./model.js";

const unbroken = (text) => text.replace(/(?<=\d) (?=[A-Za-z])/g, "\u00a0");

/** Fills a list. Alerts are counted, as some may lie out of sight. */
export function showAlerts(list, fault) {
  const alerts = live.result?.alerts ?? [];
  const tag = (i) => (alerts.length > 1 ? `Alert ${i + 1} of ${alerts.length}` : "Alert");
  const item = (selector, label, ...text) => h(selector, h("strong", label), " ", text);
  const last = live.result && h("b", " Showing the last good result.");
  fill(
    list,
    fault && item("li.error", "Impossible", fault, last),
    alerts.map((text, i) => item("li", tag(i), unbroken(typeset(sentence(text))))),
    !fault && !alerts.length && item("li.none", "No alerts", "The firing stays within its limits."),
  );
}
