// Work that outlives a reload. Each tab writes a record of its own, and never another's.

import { notify } from "./messages.js";
import { session } from "./server.js";

const VERSION = 1;
const MOST_RECORDS = 8;
const TAB = crypto.randomUUID();

const keyOf = (name) => `burnfront ${VERSION} ${name} ${session.folder}`;
let forgetting = false;

/** Every tab's record under a name, the last edited first. `edited` is a time, or 0 for never. */
function records(name) {
  const isRecord = (key) => key === keyOf(name) || key.startsWith(`${keyOf(name)}\n`);
  return Object.keys(localStorage)
    .filter(isRecord)
    .map((key) => ({ key, text: localStorage.getItem(key) }))
    .map((record) => ({
      ...record,
      edited: Number(/^{"edited":(\d+)/.exec(record.text)?.[1] ?? 0),
    }))
    .sort((a, b) => b.edited - a.edited);
}

/** What other tabs, open or closed, have kept under a name. */
export const otherTabs = (name) =>
  records(name)
    .filter(({ key }) => !key.endsWith(TAB))
    .map(({ text }) => JSON.parse(text));

/** Drops the record that this tab started from, and loads the page again. */
export function forget(name) {
  forgetting = true;
  const text = sessionStorage.getItem(keyOf(name)) ?? records(name)[0]?.text;
  for (const record of records(name)) if (record.text === text) localStorage.removeItem(record.key);
  sessionStorage.removeItem(keyOf(name));
  location.reload();
}

/**
 * An object to change at will; it is written out when the page is hidden, and now and then.
 * A new tab starts from the record whose `edited` is latest.
 */
export function remembered(name, defaults) {
  const key = keyOf(name);
  const first = sessionStorage.getItem(key) ?? records(name)[0]?.text ?? "{}";
  // Only the record that this tab left before a reload is its own to remove.
  const former = sessionStorage.getItem(`${key} record`);
  const state = { edited: 0, ...structuredClone(defaults), ...JSON.parse(first) };
  const own = `${key}\n${TAB}`;
  function write() {
    const text = JSON.stringify(state);
    if (forgetting || text === localStorage.getItem(own)) return;
    try {
      sessionStorage.setItem(key, text);
      sessionStorage.setItem(`${key} record`, own);
      if (former && localStorage.getItem(former) === first) localStorage.removeItem(former);
      for (const old of records(name).slice(MOST_RECORDS)) localStorage.removeItem(old.key);
      localStorage.setItem(own, text);
    } catch {
      notify("The browser has no room to keep this through a reload; save a file.", "warning");
    }
  }
  setInterval(write, 2000);
  addEventListener("pagehide", write);
  document.addEventListener("visibilitychange", write);
  return state;
}
