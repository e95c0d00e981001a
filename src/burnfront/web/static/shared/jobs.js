// Long work on the server: its progress, its cancelling, and finding it again after a reload.

import { $, fill, h } from "./dom.js";
import { onEdit } from "./edits.js";
import { fault, same } from "./results.js";
import { call, unwrap } from "./server.js";
import { button } from "./widgets.js";

const RETRY_MILLISECONDS = 1000;
const running = new Set();

/**
 * A place for one job at a time, which is kept in `jobs[name]` until its result is used.
 *
 * `inputs()` gives all that the result would depend on now. `finished(result)` gets the value,
 * with the `inputs` that it came from, its `key` and its `notices`. A result whose inputs have
 * changed meanwhile is only offered, and `takeLate(result)` gets it if the user accepts.
 */
export function jobSlot(jobs, name, { title, inputs, finished, takeLate = finished }) {
  const element = h(".job");
  const [text, bar] = [h("span"), h("progress", { "aria-label": title })];
  const cancel = () => jobs[name]?.key && call("session/cancel", { key: jobs[name].key });
  const progress = h(".running", text, button("Cancel", giveUp, { kind: "quiet" }), bar);
  let [turn, failedWith] = [0, undefined];

  async function follow(job, begin) {
    const own = ++turn;
    failedWith = undefined;
    showProgress({});
    fill(element, progress);
    showBusy(true);
    try {
      job.key ??= await begin();
      if (own !== turn) return await call("session/cancel", { key: job.key });
      jobs[name] = job;
      let status;
      do {
        status = await poll(job.key);
        if (own !== turn) return;
        showProgress(status);
      } while (status.state === "running");
      delete jobs[name];
      if (status.state === "lost") throw new Error("The workbench was restarted; run this again.");
      fill(element);
      if (status.state !== "ended") return;
      const { value, notices } = unwrap(status);
      const result = { ...value, notices, key: job.key, inputs: job.inputs };
      if (same(job.inputs, inputs())) await finished(result);
      else offer(result);
    } catch (error) {
      if (own !== turn) return;
      failedWith = job.inputs;
      fill(element, same(job.inputs, inputs()) && fault(error));
    } finally {
      if (own === turn) showBusy(false);
    }
  }

  /** The job goes on although a question about it is lost, so ask again. */
  async function poll(key) {
    try {
      return await call("session/job", { key });
    } catch (error) {
      if (!error.isUnanswered) throw error;
      await new Promise((done) => setTimeout(done, RETRY_MILLISECONDS));
      return { state: "running", task: "Waiting for the workbench to answer" };
    }
  }

  function offer(result) {
    jobs[name] = { result };
    const take = () => (clear(), takeLate(result));
    fill(
      element,
      h("p.notice", { role: "status" }, `“${title}” has ended, but its inputs have changed since.`),
      h(
        ".buttons",
        button("Go back to them, with its result", take, { kind: "small" }),
        button("Discard it", clear, { kind: "quiet" }),
      ),
    );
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
    const stopped = Promise.resolve(cancel()).catch(() => {});
    turn++;
    delete jobs[name];
    fill(element);
    showBusy(false);
    return stopped;
  }

  async function giveUp() {
    await clear();
    fill(element, h("p.hint", { role: "status" }, "Cancelled."));
  }

  onEdit(() => {
    if (failedWith === undefined || same(failedWith, inputs())) return;
    failedWith = undefined;
    fill(element);
  });
  if (jobs[name]?.result) offer(jobs[name].result);
  else if (jobs[name]?.key) follow(jobs[name]);
  return {
    element,
    /** Begins a job, in place of any that runs here. By default it is asked with its inputs. */
    start(action, keywords = inputs()) {
      const [job, asked] = structuredClone([{ inputs: inputs() }, keywords]);
      const stopped = clear();
      follow(job, async () => (await stopped, call(action, asked)));
    },
    clear,
  };
}
