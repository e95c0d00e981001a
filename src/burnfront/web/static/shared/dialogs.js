// Questions, and the choice of a file under the workbench's folder.

import { fill, h } from "./dom.js";
import { sentence } from "./messages.js";
import { short } from "./numbers.js";
import { call, upload } from "./server.js";
import { button, labelled, select, textInput } from "./widgets.js";

/** `build({finish, attempt})` gives the body and the buttons; Escape gives undefined. */
export function dialog(title, build, firstFault = "") {
  return new Promise((resolve) => {
    const fault = h("p.fault", { role: "alert" }, sentence(firstFault));
    function finish(value) {
      resolve(value);
      element.close();
    }
    const attempt = (work) =>
      work().then(
        () => fill(fault),
        (e) => fill(fault, sentence(e.message)),
      );
    const { body, buttons, submit } = build({ finish, attempt });
    function onsubmit(event) {
      event.preventDefault();
      submit?.();
    }
    const element = h(
      "dialog",
      { "aria-label": title },
      h(
        "form",
        { onsubmit },
        h("h2", title),
        body,
        fault,
        h("footer", button("Cancel", finish), buttons),
      ),
    );
    element.onclose = () => {
      element.remove();
      resolve();
    };
    document.body.append(element);
    element.showModal();
  });
}

/** Asks for `fields` ({name, label, value, options, hint}) until `use(answers)` succeeds. */
export function ask(title, fields, verb, use, { text, fault } = {}) {
  const answers = Object.fromEntries(fields.map(({ name, value }) => [name, value ?? ""]));
  const controls = fields.map(({ name, label, options, hint }) => {
    const answer = (value) => (answers[name] = value);
    return labelled(
      label,
      options
        ? select(options, answers[name], answer)
        : textInput(answers[name], answer, { placeholder: hint }),
    );
  });
  return dialog(
    title,
    ({ finish, attempt }) => ({
      body: [text && h("p.hint", text), controls],
      buttons: h("button.primary", verb),
      submit: () =>
        attempt(async () => {
          const given = Object.entries(answers).filter(([, value]) => value.trim());
          finish(await use(Object.fromEntries(given)));
        }),
    }),
    fault,
  );
}

let lastFolder = [];

const sizeOf = (bytes) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${short(bytes / 1e6, 3)} MB`;

/** The path of a file with one of these endings or, if `folders`, also of a folder. */
export const chooseFile = (title, endings, { folders = false } = {}) =>
  dialog(title, ({ finish, attempt }) => {
    const [trail, list] = [h(".trail"), h(".files")];
    const enter = (parts) =>
      attempt(async () => {
        lastFolder = [];
        const { entries, more } = await call("session/listing", { path: parts.join("/"), endings });
        lastFolder = parts;
        fill(
          trail,
          ["Workbench folder", ...parts].map((name, depth) =>
            button(name, () => enter(parts.slice(0, depth)), { kind: "quiet" }),
          ),
        );
        fill(
          list,
          entries.map(({ name, bytes }) =>
            bytes === null
              ? button([h("span", `${name}/`), h("small", "folder")], () => enter([...parts, name]))
              : button([h("span", name), h("small", sizeOf(bytes))], () =>
                  finish([...parts, name].join("/")),
                ),
          ),
          !entries.length && h("p.empty", `No ${endings.join(", ")} files here.`),
          more > 0 && h("p.hint", `${more} more are not listed.`),
        );
        list.querySelector("button")?.focus();
      });
    const own = h("input", {
      type: "file",
      hidden: true,
      accept: endings.join(),
      "aria-label": "A file to copy in",
      onchange: () => attempt(async () => finish(await upload(own.files[0]))),
    });
    enter(lastFolder);
    return {
      body: [trail, list, own],
      buttons: [
        button("From elsewhere…", () => own.click()),
        folders && button("Open this folder", () => finish(lastFolder.join("/") || ".")),
      ],
    };
  });

/** One of the results of these kinds that are stored under the workbench's folder. */
export async function chooseStored(title, kinds) {
  const stored = await call("session/stored", { kinds });
  const key = await dialog(title, ({ finish }) => ({
    body: h(
      ".files",
      stored.map(({ key, title, time }) =>
        button([h("span", title), h("small", new Date(1e3 * time).toLocaleString())], () =>
          finish(key),
        ),
      ),
      !stored.length && h("p.empty", "None is stored yet."),
    ),
  }));
  return key && call("session/result", { key });
}
