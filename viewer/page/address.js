// What the page's address keeps, so that a reload or a link shows the same.

/** Browsers refuse an address that changes many times a second. */
const PAUSE_MS = 200;

const query = new URLSearchParams(location.search);
/** In a study: the run that is shown, and the one that is laid over it. */
export const [RUN, BESIDE] = [query.get("run") ?? "", query.get("beside")];

const kept = new URLSearchParams(location.hash.slice(1));
let isDue = false;
addEventListener("hashchange", () => location.reload());

export const address = {
  get: (/** @type {string} */ name) => kept.get(name),
  all: (/** @type {string} */ name) => kept.getAll(name),

  /** With no value, the name is dropped. @param {string} name @param {...(string | number)} values */
  set(name, ...values) {
    if (JSON.stringify(kept.getAll(name)) === JSON.stringify(values.map(String))) return;
    kept.delete(name);
    for (const value of values) kept.append(name, String(value));
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      history.replaceState(null, "", `#${kept}`);
    }, PAUSE_MS);
  },
};
