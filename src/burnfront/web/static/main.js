// Shows the view that the address names, and hands it dropped files.

import { $, fill, h } from "./shared/dom.js";
import { guarded, sentence } from "./shared/messages.js";
import { button } from "./shared/widgets.js";

const server = import("./shared/server.js");
const views = new Map();
const wanted = () => /^#(design|regimes)$/.exec(location.hash)?.[1] ?? "motor";

/** A view's module loads when it is first shown. It exports `element`, `shown` and `dropped`. */
function view(name) {
  if (!views.has(name)) views.set(name, import(`./${name}/view.js`));
  return views.get(name);
}

function showNotice(...notice) {
  for (const child of $("main").children) child.hidden = child.id !== "notice";
  fill($("#notice"), notice);
}

/** Remembered work that a view cannot show would otherwise stop it at every reload. */
async function showFailure(name, error) {
  const store = await import("./shared/store.js").catch(() => null);
  showNotice(
    h("h2", store ? "This view cannot be shown" : "The workbench cannot be reached"),
    h("p", { role: "alert" }, sentence(error.message)),
    h(
      ".buttons",
      button("Try again", () => location.reload(), { kind: "primary" }),
      store && button("Forget its unsaved work", () => store.forget(name)),
    ),
  );
}

async function show() {
  const name = wanted();
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · burnfront`;
  }
  showNotice("Loading…");
  try {
    $("#folder").textContent = $("#folder").title = (await server).session.folder;
    const { element, shown } = await view(name);
    if (name !== wanted()) return;
    if (!element.isConnected) $("main").append(element);
    $("#notice").hidden = true;
    element.hidden = false;
    await shown?.();
  } catch (error) {
    if (name === wanted()) await showFailure(name, error);
  }
}

const drop = guarded(async ({ files: [...files], items }) => {
  if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    throw new Error(
      "A folder cannot be dropped; put it under the workbench's folder, and open it from there.",
    );
  }
  const busy = h("span", `Reading ${files.map(({ name }) => name).join(", ")}…`);
  $("#dropped").append(busy);
  try {
    const [{ upload }, { dropped }] = await Promise.all([server, view(wanted())]);
    for (const path of await Promise.all(files.map(upload))) await dropped(path);
  } finally {
    busy.remove();
  }
});

for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind === "drop") drop(event.dataTransfer);
  });
}
addEventListener("hashchange", show);
show();
