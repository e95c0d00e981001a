// Controls made from the library's descriptions, and the marking of those that a fault names.

import { fill, h } from "../shared/dom.js";
import { numberField } from "../shared/field.js";
import { sentence } from "../shared/messages.js";
import { checkbox, textInput } from "../shared/widgets.js";
import { live, setValue, unitOf } from "./model.js";

/** A slider's ends: the whole of a small range, the case for a port's size, else around the value. */
function spanOf({ name, kind, low, high }, table, value) {
  if (kind === "count") return [low, Math.max(12, value + 4)];
  if (kind === "angle" || (kind === "fraction" && high <= 2 && high >= 0.5)) return [low, high];
  const inCase =
    kind === "length" && !["outer_radius", "length"].includes(name) && table.outer_radius;
  const reach = inCase ? Math.max(inCase, Math.abs(value)) : 2 * Math.abs(value) || high / 1e4;
  return [Math.max(low, -reach), Math.min(high, reach)];
}

export class Form {
  #fields = [];
  #prefix;

  /** `prefix` keeps the ids of two forms of the same motor apart. */
  constructor(prefix = "") {
    this.#prefix = prefix;
  }

  /** Controls for `table`. `place` is how the library's messages name it, such as "grain 2". */
  controls(place, table, descriptions, sliding = () => true) {
    return descriptions.map((about) => {
      const { name, kind, label, description } = about;
      const id = `${this.#prefix}${place} ${name}`.replace(/\W+/g, "-");
      if (kind === "switch") {
        const control = checkbox(sentence(label), table[name], (on) => setValue(table, name, on), {
          id,
        });
        control.title = sentence(description);
        return control;
      }
      const field = numberField({
        id,
        label,
        description,
        unit: unitOf(kind),
        whole: kind === "count",
        span: sliding(about) && ((value) => spanOf(about, table, value)),
        get: () => table[name],
        set: (value, settled) => {
          setValue(table, name, value, { id, settled });
          if (settled && name === "outer_radius") this.#refreshOthers(place, id);
        },
      });
      this.#fields.push({ ...field, id, place, name });
      return field.element;
    });
  }

  /** A box for text, such as a name. */
  text(place, label, table, name) {
    const id = `${this.#prefix}${place} ${name}`.replace(/\W+/g, "-");
    const fault = h("p.fault", { id: `${id}-fault`, role: "alert" });
    const box = textInput(table[name], (value) => setValue(table, name, value, { id }), {
      id,
      "aria-describedby": fault.id,
    });
    const element = h("div", h("label.row", h("span", label), box), fault);
    function mark(reason) {
      box.ariaInvalid = reason === undefined ? null : "true";
      fill(fault, reason && sentence(reason));
    }
    this.add({ id, place, name, element, mark });
    return element;
  }

  /** Any other control that can `mark(reason)` itself. */
  add(field) {
    this.#fields.push({ refresh() {}, shown: () => field.name, ...field });
  }

  #refreshOthers(place, id) {
    for (const field of this.#fields) if (field.place === place && field.id !== id) field.refresh();
  }

  /** Marks the fields at fault, and gives the reason in the form's own words and units. */
  markFault() {
    const fault = live.fault?.isUnanswered ? "" : (live.fault?.message ?? "");
    const [, place = "", bare] =
      /^((?:(?:grain \d+|law \d+|propellant|nozzle|options|limits|hardware): )*)(.*)/s.exec(fault);
    const named = this.#fields.filter(
      (field) =>
        (!place || place === `${field.place}: `) && new RegExp(`\\b${field.name}\\b`).test(bare),
    );
    const reason = named
      .reduce(
        (text, field) => text.replace(new RegExp(`\\b${field.name} \\([^)]*\\)`), field.shown),
        bare,
      )
      .replace(/(?<=[a-z])_(?=[a-z]+[ ,.;])/g, " ");
    // A fault that names no field is that of the edit which brought it, if that lies in its place.
    const isSuspect = (field) => field.id === live.suspect && `${field.place}: `.startsWith(place);
    const speaker = named.length
      ? (named.find((field) => field.id === live.edited) ?? named[0])
      : fault && this.#fields.find(isSuspect);
    for (const field of this.#fields) {
      field.mark(field === speaker ? reason : named.includes(field) ? "" : undefined);
    }
    speaker?.element?.closest("details")?.setAttribute("open", "");
    return live.fault && sentence(fault ? place + reason : live.fault.message);
  }
}
