// Every view is an address of the form #/view?name=value.

/** @import { Params } from "./api.js" */
import { queryOf } from "./api.js";

/** @returns {{view: string, params: Record<string, string | undefined>}} */
export function current() {
  const [, view = "", query = ""] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { view: view || "overview", params: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * @param {string} view
 * @param {Params} [params]
 */
export function href(view, params = {}) {
  const query = queryOf(params);
  return `#/${view}${query && "?" + query}`;
}

/**
 * Returns the current address with some parameters changed.
 * @param {Params} changes
 */
export function here(changes) {
  const { view, params } = current();
  return href(view, { ...params, ...changes });
}

/** @param {string} address */
export function go(address) {
  location.hash = address;
}

/**
 * Records in the address what a view has changed by itself.
 * @param {Params} changes
 */
export function note(changes) {
  history.replaceState(null, "", here(changes));
}
