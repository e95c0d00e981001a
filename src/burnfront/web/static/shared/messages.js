// Notices and errors, which stand over the page and never stop it.

import { $, h } from "./dom.js";
import { onEdit } from "./edits.js";

const NOTICE_MILLISECONDS = 8000;
const MOST_SHOWN = 4;

/** Capitalises the library's message, unless it begins with a file's name. */
export const sentence = (text) =>
  text.replace(/^[a-z](?=[a-z-]+(,? |$)| [a-z])/, (c) => c.toUpperCase());

/** An `error` or a `warning` stays until it is dismissed, or until the next edit or action. */
export function notify(text, kind = "brief") {
  const shelf = $("#messages");
  const shown = sentence(text);
  [...shelf.children].find((old) => old.firstChild.textContent === shown)?.remove();
  const message = h(
    `.message.${kind}`,
    { role: kind === "error" ? "alert" : "status" },
    h("span", shown),
    h("button.quiet", { "aria-label": "Dismiss", onclick: () => message.remove() }, "×"),
  );
  shelf.append(message);
  if (shelf.children.length > MOST_SHOWN) shelf.firstChild.remove();
  if (kind === "brief") setTimeout(() => message.remove(), NOTICE_MILLISECONDS);
}

/** An error or a warning is about the inputs that were on show when it came. */
export function dismissOld() {
  for (const message of document.querySelectorAll(".message:not(.brief)")) message.remove();
}
onEdit(dismissOld);

/** `work`, with its failure shown as a message. */
export const guarded =
  (work) =>
  async (...given) => {
    try {
      return await work(...given);
    } catch (error) {
      notify(error.message, "error");
    }
  };
