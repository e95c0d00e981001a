// Long work on the server: its progress, its cancelling, and finding it again after a reload.

import { $, fill, h } from "./dom.js";
import { sentence } from "./messages.js";
import { call, unwrap } from "./server.js";
import { button } from "./widgets.js";

const running = new Set();

/**
 * A place for one job at a time, whose key is kept in `keys[name]` while it runs.
 * `finished(value, key)` gets its result; its notices and its failure are shown in the slot.
 */
export function jobSlot(keys, name, title, finished) {
  const element = h(".job");
  const [text, bar] = [h("span"), h("progress", { "aria-label": title })];
  const cancel = () => keys[name] && call("session/cancel", { key: keys[name] });
  const progress = h(".running", text, button("Cancel", giveUp, { kind: "quiet" }), bar);
  const showNotice = (notice) =>
    element.append(h("p.notice", { role: "status" }, sentence(notice)));
  let turn = 0;

  async function follow(begin) {
    const own = ++turn;
    showProgress({});
    fill(element, progress);
    showBusy(true);
    try {
      const key = await begin();
      if (own !== turn) return await call("session/cancel", { key });
      keys[name] = key;
      let status;
      do {
        status = await call("session/job", { key });
        if (own !== turn) return;
        showProgress(status);
      } while (status.state === "running");
      delete keys[name];
      if (status.state === "lost") throw new Error("The workbench was restarted; run this again.");
      fill(element);
      if (status.state === "ended") await finished(unwrap(status, showNotice), key);
    } catch (error) {
      if (own === turn) fill(element, h("p.fault", { role: "alert" }, sentence(error.message)));
    } finally {
      if (own === turn) showBusy(false);
    }
  }

  function showProgress({ task, share, seconds }) {
    fill(text, `${task || title}…`, seconds > 2 && ` ${Math.round(seconds)} s`);
    if (share) bar.value = share;
    else bar.removeAttribute("value");
  }

  function showBusy(busy) {
    running[busy ? "add" : "delete"](title);
    fill($("#busy"), [...running].join(" · "));
  }

  /** Stops any job, even one whose key has yet to arrive, and forgets what the slot showed. */
  function clear() {
    const stopped = cancel();
    turn++;
    delete keys[name];
    fill(element);
    showBusy(false);
    return stopped;
  }

  async function giveUp() {
    await clear();
    fill(element, h("p.hint", { role: "status" }, "Cancelled."));
  }

  if (keys[name]) follow(async () => keys[name]);
  return {
    element,
    /** Begins a job, in place of any that runs here. */
    start(action, keywords) {
      const stopped = cancel();
      follow(async () => (await stopped, call(action, keywords)));
    },
    clear,
  };
}
