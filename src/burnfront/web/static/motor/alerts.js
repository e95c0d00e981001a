// What is impossible about the motor, the limits that its firing breaks, and its other cautions.

import { fill, h } from "../shared/dom.js";
import { sentence } from "../shared/messages.js";
import { live, state, typeset } from "./model.js";

const unbroken = (text) => text.replace(/(?<=\d) (?=[A-Za-z])/g, "\u00a0");

/** Fills a list. Alerts are counted, as some may lie out of sight. */
export function showAlerts(list, fault) {
  const alerts = live.result?.alerts ?? [];
  const notes = [...(live.result?.notes ?? []), ...live.notices, ...(state.file?.notices ?? [])];
  const tag = (i) => (alerts.length > 1 ? `Alert ${i + 1} of ${alerts.length}` : "Alert");
  const item = (selector, label, ...text) => h(selector, h("strong", label), " ", text);
  const worded = (text) => unbroken(typeset(sentence(text)));
  const last = live.result && h("b", " Showing the last good result.");
  fill(
    list,
    fault && item("li.error", live.fault.isUnanswered ? "No answer" : "Impossible", fault, last),
    alerts.map((text, i) => item("li", tag(i), worded(text))),
    !fault && !alerts.length && item("li.none", "No alerts", "The firing stays within its limits."),
    notes.map((text) => item("li.note", "Note", worded(text))),
  );
}
