// Calls to the workbench's actions.

import { h } from "./dom.js";
import { notify } from "./messages.js";

const TOKEN = "burnfront token";

// The token leaves the address, which others may see, for storage that only this port can read.
let offered = new URLSearchParams(location.search).get("token");
history.replaceState(null, "", location.pathname + location.hash);
export const session = await call("session/about").catch(() => {
  offered = null; // a bookmark's token is old, but the stored one may be good
  return call("session/about");
});
offered = null;
localStorage.setItem(TOKEN, session.token);

async function send(address, body) {
  const token = encodeURIComponent(offered ?? localStorage.getItem(TOKEN));
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(address, { method: "POST", headers, body }).catch(() => {
    throw new Error("The workbench has stopped; start it again with “burnfront serve”.");
  });
  if (response.status === 401) throw new Error(await response.text());
  if (!response.ok) throw new Error(`The workbench refused this: ${await response.text()}.`);
  const about = response.headers.get("Outcome");
  if (!about) return unwrap(await response.json());
  return { ...unwrap(JSON.parse(about)), bytes: await response.arrayBuffer() };
}

/** An outcome's value. Its notices go to `tell`, and its error is thrown. */
export function unwrap({ value, error, notices }, tell = (text) => notify(text, "warning")) {
  const shortened = (text) => text.replaceAll(`${session.folder}/`, "");
  for (const notice of notices) tell(shortened(notice));
  if (error) throw new Error(shortened(error));
  return value;
}

export function call(action, keywords = {}) {
  return send(`/api/${action}`, JSON.stringify(keywords));
}

/** Copies a file into the workbench's folder, and gives its path there. */
export async function upload(file) {
  if (file.size > session.max_upload) {
    throw new Error(`${file.name} is over ${session.max_upload / 2 ** 20} MiB, the limit for a
      dropped file; put it under the workbench's folder, and open it from there.`);
  }
  return send(`/upload?name=${encodeURIComponent(file.name)}`, file);
}

export async function download(action, keywords) {
  const { name, bytes } = await call(action, keywords);
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Runs `work` one call at a time. Calls made meanwhile become one more, so none queue up. */
export function latest(work) {
  let running = null;
  let again = false;
  async function run() {
    try {
      do {
        again = false;
        await work();
      } while (again);
    } finally {
      running = null;
    }
  }
  return () => {
    again = true;
    return (running ??= run());
  };
}
