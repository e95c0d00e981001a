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

/** A failure that says nothing about the inputs, so that no field takes the blame. */
function unanswered(message) {
  return Object.assign(new Error(message), { isUnanswered: true });
}

async function send(address, body) {
  const token = encodeURIComponent(offered ?? localStorage.getItem(TOKEN));
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(address, { method: "POST", headers, body }).catch(() => {
    throw unanswered("The workbench has stopped; start it again with “burnfront serve”.");
  });
  if (response.status === 401) throw unanswered(await response.text());
  if (!response.ok) throw unanswered(`The workbench refused this: ${await response.text()}.`);
  const about = response.headers.get("Outcome");
  if (!about) return unwrap(await response.json());
  const { value, notices } = unwrap(JSON.parse(about));
  return { value: { ...value, bytes: await response.arrayBuffer() }, notices };
}

/** An answer's `value` and `notices`. Its error is thrown. */
export function unwrap({ value, error, notices }) {
  const shortened = (text) => text.replaceAll(`${session.folder}/`, "");
  if (error) throw new Error(shortened(error));
  return { value, notices: notices.map(shortened) };
}

/** For a result, whose notices stay with it. */
export function outcome(action, keywords = {}) {
  return send(`/api/${action}`, JSON.stringify(keywords));
}

/** For a passing request, whose notices stand over the page. */
export async function call(action, keywords) {
  const { value, notices } = await outcome(action, keywords);
  for (const notice of notices) notify(notice, "warning");
  return value;
}

/** Copies a file into the workbench's folder, and gives its path there. */
export async function upload(file) {
  if (file.size > session.max_upload) {
    throw new Error(`${file.name} is over ${session.max_upload / 2 ** 20} MiB, the limit for a
      dropped file; put it under the workbench's folder, and open it from there.`);
  }
  return (await send(`/upload?name=${encodeURIComponent(file.name)}`, file)).value;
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
