// Edits that are still being read or are wrong, which an action must not pass over.

const pending = new Set();
const listeners = [];

/** Notes that what was typed is being read, until `promise` settles. */
export function reading(promise) {
  pending.add(promise);
  return promise.finally(() => pending.delete(promise));
}

export async function editsRead() {
  while (pending.size) await Promise.allSettled(pending);
}

/** Throws if a field on show is marked as wrong, and goes to it. */
export function requireSoundFields() {
  const marked = [...document.querySelectorAll(".view:not([hidden]) [aria-invalid=true]")];
  if (!marked.length) return;
  marked[0].closest("details")?.setAttribute("open", "");
  marked[0].focus();
  const label = marked[0].labels[0].querySelector("span") ?? marked[0].labels[0];
  throw new Error(`Mend “${label.textContent}” first.`);
}

/** `listener()` is called after any input changes, so that what came from the old ones can go. */
export const onEdit = (listener) => listeners.push(listener);
export const edited = () => listeners.forEach((listener) => listener());
