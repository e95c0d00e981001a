// Work that outlives a reload. Each tab keeps its own, and a new tab starts from the latest.

import { notify } from "./messages.js";
import { session } from "./server.js";

const VERSION = 1;

/** An object to change at will; it is written out when the page is hidden, and now and then. */
export function remembered(name, defaults) {
  const key = `burnfront ${VERSION} ${name} ${session.folder}`;
  let written = sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "{}";
  const state = { ...defaults, ...JSON.parse(written) };
  function write() {
    const text = JSON.stringify(state);
    if (text === written) return;
    written = text;
    try {
      sessionStorage.setItem(key, text);
      localStorage.setItem(key, text);
    } catch {
      notify("The browser has no room to keep this work through a reload; save it to a file.");
    }
  }
  setInterval(write, 2000);
  addEventListener("pagehide", write);
  document.addEventListener("visibilitychange", write);
  return state;
}
