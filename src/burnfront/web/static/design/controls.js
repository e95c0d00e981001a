// Controls for the Design view's own settings.

import { setValue, unitOf } from "../motor/model.js";
import { h } from "../shared/dom.js";
import { numberField } from "../shared/field.js";

/** A box for `table[key]`, a quantity of this kind. With no `changed`, it is part of the history. */
export const setting = (id, label, kind, table, key, changed, more = {}) =>
  numberField({
    id,
    label,
    unit: unitOf(kind),
    whole: kind === "count",
    get: () => table[key],
    ...more,
    set(value) {
      if (!changed) return setValue(table, key, value);
      table[key] = value;
      changed();
    },
  }).element;

/** Boxes for both of `ends`, after a heading. */
export const between = (id, heading, label, kind, ends, changed, more) =>
  h(
    ".between",
    heading,
    ["least", "most"].map((side, i) =>
      setting(`${id}-${side}`, `${side} ${label}`, kind, ends, i, changed, more),
    ),
  );
