// Asks the server for figures or, in a report, reads the answers that were built into the file.

/** @import { Answers } from "./types.js" */

/** @typedef {Record<string, string | number | undefined>} Params */

const builtIn = document.getElementById("answers")?.textContent;
/** @type {Record<string, any> | undefined} */
const answers = builtIn ? JSON.parse(builtIn) : undefined;

/** Whether this is a report, with no server behind it. */
export const offline = answers !== undefined;

/**
 * The latest answers. A logged day never changes, so neither do they.
 * @type {Map<string, any>}
 */
const remembered = new Map();
const maxRemembered = 40;

/** @param {Params} params */
export function queryOf(params) {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== "");
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/**
 * @template {keyof Answers} N
 * @param {N} name
 * @param {Params} [params]
 * @param {AbortSignal} [signal] stops the server's work too
 * @returns {Promise<Answers[N]>}
 */
export async function ask(name, params = {}, signal) {
  const key = `${name}?${queryOf(params)}`;
  if (answers) {
    if (key in answers) return answers[key];
    throw new Error("this report holds only the first and the last day; 'ridesim serve' shows the whole log");
  }
  if (remembered.has(key)) return remembered.get(key);
  const response = await fetch(`api/${key}`, { signal }).catch(() => {
    throw new Error("the server does not answer; start 'ridesim serve' again, then reload this page");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  if (name !== "overview") remembered.set(key, answer);
  for (const oldest of [...remembered.keys()].slice(0, -maxRemembered)) remembered.delete(oldest);
  return answer;
}
