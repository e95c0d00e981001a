// Elements from plain calls. Children that are strings become text, never markup.

export const $ = (selector, within = document) => within.querySelector(selector);

function filled(element, classes, properties, children) {
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

const maker =
  (create) =>
  (selector, ...rest) => {
    const [tag, ...classes] = selector.split(".");
    const properties = rest[0]?.constructor === Object ? rest.shift() : {};
    return filled(create(tag || "div"), classes, properties, rest);
  };

/** `h("button.primary", {onclick}, "Go")` */
export const h = maker((tag) => document.createElement(tag));
export const svg = maker((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

/** Replaces the children. The keyboard's focus moves to the new control of the same id. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  element.replaceChildren(...present(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

let press = null;
addEventListener("pointerdown", () => (press ??= []), true);
for (const kind of ["pointerup", "pointercancel", "change"]) {
  addEventListener(
    kind,
    ({ target }) => {
      // A list's choice comes with no release; a box that loses the focus changes before one.
      if (kind === "change" && target.localName !== "select") return;
      const waiting = press ?? [];
      press = null;
      setTimeout(() => waiting.forEach((work) => work()));
    },
    true,
  );
}

/** Runs `work` now or, during a press, after it: a button made again under the press loses its click. */
export function afterPress(work) {
  if (press) press.push(work);
  else work();
}

/** The `d` of a path through lines of [x, y]. */
export const pathOf = (lines, closed, place = (point) => point) =>
  lines.map((line) => `M${line.map(place).join("L")}${closed ? "Z" : ""}`).join("");
