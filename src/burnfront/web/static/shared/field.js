// A number to type or slide, in the user's unit.

import { fill, h } from "./dom.js";
import { edited, reading } from "./edits.js";
import { sentence } from "./messages.js";
import { roundStep, short } from "./numbers.js";
import { call } from "./server.js";

const PLAIN = { name: "", size: 1, si: "" };

/** A typed text in SI. A bare number is in the shown unit; any other unit may be written out. */
async function parse(text, unit = PLAIN) {
  const bare = text.trim().replace("−", "-");
  const number = bare.endsWith(unit.name) ? bare.slice(0, bare.length - unit.name.length) : bare;
  if (number && Number.isFinite(Number(number) * unit.size)) return Number(number) * unit.size;
  if (unit.si) {
    const hasUnit = /[^\d\s/.,+-]/.test(bare);
    return call("session/quantity", {
      text: hasUnit ? bare : `${bare} ${unit.name}`,
      unit: unit.si,
    });
  }
  throw new Error(`“${text}” is not a number; write it like 1.5, with a decimal point.`);
}

/**
 * `get()` and `set(value, settled)` are in SI; `settled` is false in the middle of a drag.
 * `span(value)` gives the slider's ends; without it there is no slider. With `optional`, an empty
 * box is null.
 */
export function numberField({
  id,
  label,
  description,
  unit = PLAIN,
  whole,
  span,
  optional,
  get,
  set,
}) {
  const fault = h("p.fault", { id: `${id}-fault`, role: "alert" });
  const box = h("input", {
    type: "text",
    id,
    autocomplete: "off",
    spellcheck: "false",
    placeholder: optional,
    "aria-describedby": `${id}-unit ${fault.id}`,
    onchange: () => reading(typed()),
    onkeydown: stepped,
  });
  const slider =
    span &&
    h("input", {
      type: "range",
      id: `${id}-slider`,
      "aria-label": `${sentence(label)} slider`,
      oninput: () => slid(false),
      onchange: () => slid(true),
    });
  const element = h(
    ".field",
    { title: description && sentence(description) },
    h("label", { for: id }, sentence(label)),
    slider,
    h(".entry", box, h("span", { id: `${id}-unit` }, unit.name)),
    fault,
  );
  let [unread, turn] = [false, 0];

  /** An answer that comes after the next edit is dropped. */
  async function typed() {
    const own = ++turn;
    try {
      const value = optional && !box.value.trim() ? null : await parse(box.value, unit);
      if (own !== turn) return;
      accept(value, true);
      refresh();
    } catch (error) {
      if (own !== turn) return;
      unread = false;
      mark(error.message);
      unread = true;
      edited();
    }
  }

  function stepped(event) {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!sign || !Number.isFinite(Number(box.value))) return;
    event.preventDefault();
    const step = slider?.step ?? (whole ? 1 : roundStep(Math.abs(box.value) / 100 || 1));
    box.value = short(Number(box.value) + sign * step * (event.shiftKey ? 10 : 1), 8);
    reading(typed());
  }

  function slid(settled) {
    turn++;
    box.value = slider.value;
    accept(slider.valueAsNumber * unit.size, settled);
  }

  function accept(value, settled) {
    if (unread) {
      unread = false;
      mark();
    }
    set(value, settled);
    edited();
  }

  function refresh() {
    const value = get();
    box.value = value == null ? "" : short(value / unit.size, 5);
    if (!slider) return;
    const [low, high] = span(value).map((end) => end / unit.size);
    const step = whole ? 1 : roundStep((high - low) / 500 || 1);
    slider.step = short(step);
    slider.min = short(Math.ceil(low / step - 1e-9) * step, 8);
    slider.max = short(Math.floor(high / step + 1e-9) * step, 8);
    slider.value = box.value;
  }

  /** Marks the field with a reason, with "" only as involved, or with nothing as sound. */
  function mark(reason) {
    if (unread) return;
    box.ariaInvalid = reason === undefined ? null : "true";
    fill(fault, reason && sentence(reason));
  }

  refresh();
  return {
    element,
    mark,
    refresh,
    shown: () => `${label} (${`${box.value} ${unit.name}`.trim()})`,
  };
}
