// Shows the view that the address names, and hands it dropped files.

import { $ } from "./shared/dom.js";
import { guarded } from "./shared/messages.js";
import { session, upload } from "./shared/server.js";

const views = new Map();
const wanted = () => /^#(design|regimes)$/.exec(location.hash)?.[1] ?? "motor";

/** A view's module loads when it is first shown. It exports `element`, `shown` and `dropped`. */
function view(name) {
  if (!views.has(name)) views.set(name, import(`./${name}/view.js`));
  return views.get(name);
}

const show = guarded(async () => {
  const name = wanted();
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · burnfront`;
  }
  for (const child of $("main").children) child.hidden = child.id !== "loading";
  const { element, shown } = await view(name);
  if (name !== wanted()) return;
  if (!element.isConnected) $("main").append(element);
  $("#loading").hidden = true;
  element.hidden = false;
  await shown?.();
});

const drop = guarded(async ({ files: [...files], items }) => {
  if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    throw new Error(
      "A folder cannot be dropped; put it under the workbench's folder, and open it from there.",
    );
  }
  const { dropped } = await view(wanted());
  for (const path of await Promise.all(files.map(upload))) await dropped(path);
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
$("#folder").textContent = $("#folder").title = session.folder;
show();
