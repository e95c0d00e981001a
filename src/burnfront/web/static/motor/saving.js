// Saving the motor. A file is replaced unasked only if it is this motor's, as the page last wrote it.

import { dialog } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { notify } from "../shared/messages.js";
import { same } from "../shared/results.js";
import { call } from "../shared/server.js";
import { button, labelled, textInput } from "../shared/widgets.js";
import { reshown, settled, state } from "./model.js";

export const fileName = () =>
  state.file?.path ??
  `${state.motor.name.toLowerCase().replace(/[^\p{L}\d]+/gu, "-") || "motor"}.toml`;

/** Whether the motor's file gives the figures on show. */
export const isSaved = () => same(state.onDisk[state.file?.path]?.motor, state.motor);

export async function save() {
  await settled();
  const motor = structuredClone(state.motor);
  await dialog("Save the motor", ({ finish, attempt }) => {
    const question = h(".question", { role: "alert" });
    const name = textInput(fileName(), () => {}, { oninput: () => fill(question) });
    let isWriting = false;

    async function write(path, replace) {
      const known = path === state.file?.path ? state.onDisk[path]?.stamp : null;
      const found = await call("motor/save", { motor, path, known, replace });
      if (found.taken) return ask(path, found);
      state.onDisk[found.path] = { stamp: found.stamp, motor };
      state.file = { path: found.path };
      finish();
      reshown();
      notify(`Saved ${found.path}.`);
    }

    async function once(path, replace) {
      if (isWriting) return;
      isWriting = true;
      await attempt(() => write(path, replace));
      isWriting = false;
    }

    /** The button lies away from Save, so that a double click cannot reach it. */
    function ask(path, { taken, stamp }) {
      const replacer = button(`Replace ${path}`, () => once(path, stamp), { kind: "small" });
      replacer.addEventListener("click", (e) => e.detail > 1 && e.stopImmediatePropagation(), true);
      fill(question, h("p.notice", taken), replacer);
    }

    return {
      body: [
        h("p.hint", "Under the workbench's folder, as .toml or as openMotor's .ric."),
        labelled("File", name),
        question,
      ],
      buttons: h("button.primary", "Save"),
      submit: () => once(name.value.trim(), null),
    };
  });
}
