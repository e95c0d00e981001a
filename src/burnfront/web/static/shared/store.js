// Work that outlives a reload. Each tab keeps its own, and a new tab starts from the latest.

import { notify } from "./messages.js";
import { session } from "./server.js";

const VERSION = 1;

const keyOf = (name) => `burnfront ${VERSION} ${name} ${session.folder}`;
let forgetting = false;

/** Drops what is remembered under a name, and loads the page again. */
export function forget(name) {
  forgetting = true;
  for (const storage of [sessionStorage, localStorage]) storage.removeItem(keyOf(name));
  location.reload();
}

/** An object to change at will; it is written out when the page is hidden, and now and then. */
export function remembered(name, defaults) {
  const key = keyOf(name);
  let written = sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "{}";
  const state = { ...structuredClone(defaults), ...JSON.parse(written) };
  function write() {
    const text = JSON.stringify(state);
    if (forgetting || text === written) return;
    written = text;
    try {
      sessionStorage.setItem(key, text);
      localStorage.setItem(key, text);
    } catch {
      notify("The browser has no room to keep this through a reload; save a file.", "warning");
    }
  }
  setInterval(write, 2000);
  addEventListener("pagehide", write);
  document.addEventListener("visibilitychange", write);
  return state;
}
