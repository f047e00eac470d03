// The page's state is in its address, so that a link, a reload and Back all keep it.
// The keys: case, beside, line, search, status, cause and theme.

const address = {
  get: (key) => new URLSearchParams(location.hash.slice(1)).get(key) ?? "",

  with(changes) {
    const state = new URLSearchParams(location.hash.slice(1));
    for (const [key, value] of Object.entries(changes))
      if (value) state.set(key, value);
      else state.delete(key);
    return `#${state}`;
  },

  /** Changes the state in place. An empty value removes its key. */
  set(changes) {
    history.replaceState(null, "", this.with(changes));
  },

  /** The same as a new step, which Back undoes. */
  go(changes) {
    if (this.with(changes) !== this.with({})) history.pushState(null, "", this.with(changes));
  },
};

