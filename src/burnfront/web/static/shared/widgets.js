// The small parts that every view is made of.

import { fill, h } from "./dom.js";
import { editsRead } from "./edits.js";
import { dismissOld, guarded, notify, sentence } from "./messages.js";

/** Waits for what was just typed, shows that it is busy until its action ends, and any failure. */
export function button(label, action, { kind = "", ...properties } = {}) {
  const element = h(`button${kind && "."}${kind}`, { type: "button", ...properties }, label);
  element.onclick = async () => {
    element.classList.add("waiting");
    await editsRead();
    dismissOld();
    await guarded(action)();
    element.classList.remove("waiting");
  };
  return element;
}

/** `options` are [value, text] pairs, or values that are their own text. */
export function select(options, value, changed, properties = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const onchange = guarded((event) => changed(pairs[event.target.selectedIndex][0]));
  return h(
    "select",
    { onchange, ...properties },
    pairs.map(([own, text]) => h("option", { selected: own === value }, text)),
  );
}

export const textInput = (value, changed, properties = {}) =>
  h("input", {
    type: "text",
    value,
    spellcheck: "false",
    autocomplete: "off",
    onchange: guarded((event) => changed(event.target.value)),
    ...properties,
  });

export const checkbox = (label, checked, changed, properties = {}) =>
  h(
    "label.check",
    h("input", {
      type: "checkbox",
      checked,
      onchange: guarded((e) => changed(e.target.checked)),
      ...properties,
    }),
    h("span", label),
  );

export const labelled = (label, control) => h("label.row", h("span", label), control);

/** One of a few, side by side. */
export const segments = (name, options, value, changed) =>
  h(
    ".segments",
    { role: "radiogroup", "aria-label": name },
    options.map(([own, text]) =>
      h(
        "label",
        h("input", {
          type: "radio",
          name,
          id: `${name}-${own}`,
          checked: own === value,
          onchange: guarded(() => changed(own)),
        }),
        h("span", text),
      ),
    ),
  );

/** `items` are [text, action] pairs. */
export function menu(label, items) {
  const list = h(
    ".menu",
    { popover: "auto", onclick: () => list.hidePopover() },
    items.map(([text, action]) => button(text, action, { kind: "quiet" })),
  );
  const opener = h("button", { type: "button" }, label, h("span", { "aria-hidden": "true" }, " ▾"));
  opener.popoverTargetElement = list;
  list.addEventListener("beforetoggle", () => {
    const { bottom, left } = opener.getBoundingClientRect();
    list.style.inset = `${bottom + 4}px auto auto ${Math.min(left, innerWidth - 250)}px`;
  });
  return [opener, list];
}

export const card = (selector, title, tools, ...body) =>
  h(`section.card${selector}`, h("header", h("h2", title), tools), body);

export const group = (title, ...body) => h("section.group", h("h2", title), body);

/** Whether it is open is kept in `opened`, by title. */
export const folding = (title, opened, ...body) =>
  h(
    "details.group",
    { open: opened[title], ontoggle: (e) => (opened[title] = e.target.open) },
    h("summary", { id: `fold-${title}` }, h("h2", title)),
    body,
  );

export const table = (header, rows) =>
  h(
    ".scrolls",
    h(
      "table",
      header &&
        h(
          "thead",
          h(
            "tr",
            header.map((name) => h("th", { scope: "col" }, name)),
          ),
        ),
      h(
        "tbody",
        rows.map(([first, ...cells]) =>
          h(
            "tr",
            h("th", { scope: "row" }, typeof first === "string" ? sentence(first) : first),
            cells.map((cell) => h("td", cell)),
          ),
        ),
      ),
    ),
  );

export const swatch = (background) => h("span.swatch", { style: { background } });

const quoted = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${String(word).replaceAll("'", "'\\''")}'`;

/** A file's name that a command cannot take for an option. */
export const operand = (path) => path.replace(/^-/, "./-");

/** The commands that do what a view does. `show` takes each as a list of words. */
export function commandCard() {
  const [code, remark] = [h("code"), h("p.hint")];
  const copy = button(
    "Copy",
    async () => {
      await navigator.clipboard.writeText(code.textContent);
      notify("Copied.");
    },
    { kind: "quiet" },
  );
  return {
    element: card(".command", "The same from a terminal", copy, h("pre", code), remark),
    show(commands, note = "") {
      const lines = commands.map((words) => ["burnfront", words].flat(Infinity).filter(Boolean));
      fill(code, lines.map((words) => words.map(quoted).join(" ")).join("\n"));
      fill(remark, note);
    },
  };
}
