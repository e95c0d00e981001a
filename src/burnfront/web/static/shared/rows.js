// A few points to type, one a line.

import { fill, h } from "./dom.js";

/** A comma between digits parts two numbers only where nothing else does: "0,5 12" is refused. */
function numbersIn(line) {
  const apart = /\s*;\s*|\s*,\s+|\s+,?/;
  const bare = line.trim().replace(/[,;]$/, "");
  return bare.split(apart.test(bare) ? apart : ",").map((word) => (word ? Number(word) : NaN));
}

/** `use(rows)` gets the numbers, and may throw. A line has any of `widths` numbers. */
export function rowsField(lines, widths, use) {
  const [caption, fault] = [h("span"), h("p.fault", { role: "alert" })];
  const box = h("textarea", { rows: lines, spellcheck: "false", onchange: typed });

  function read() {
    const rows = box.value.split("\n").map((line) => line.trim() && numbersIn(line));
    const wrong = rows.findIndex(
      (row) => row && !(widths.includes(row.length) && row.every(Number.isFinite)),
    );
    if (wrong < 0) return rows.filter(Boolean);
    throw new Error(`Line ${wrong + 1} needs ${widths.join(" or ")} numbers, with decimal points.`);
  }

  let [unread, shownRows] = [false, ""];

  /** Marks the field with a reason, with "" only as involved, or with nothing as sound. */
  function mark(reason) {
    if (unread) return;
    box.ariaInvalid = reason === undefined ? null : "true";
    fill(fault, reason);
  }

  function typed() {
    unread = false;
    try {
      use(read());
      mark();
    } catch (error) {
      mark(error.message);
      unread = true;
    }
  }

  return {
    elements: [h("label.stacked", caption, box), fault],
    mark,
    /** What was typed stays, even if it is wrong, until the points themselves change. */
    show(label, rows) {
      fill(caption, label);
      const text = rows.map((row) => row.join(", ")).join("\n");
      if (text === shownRows) return;
      [box.value, shownRows, unread] = [text, text, false];
      mark();
    },
  };
}
