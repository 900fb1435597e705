// Calls to the server that has served the page.

const tokenKey = "darn-token";

export const token = {
  get: () => localStorage.getItem(tokenKey),
  /** @param {string} secret */
  set: (secret) => localStorage.setItem(tokenKey, secret),
  forget: () => localStorage.removeItem(tokenKey),
};

/** A Refusal is an answer that says why the server will not do something. */
export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** An Outage is a failure that may pass by itself. */
export class Outage extends Error {}

/** Makes a path of a template, in which each value stays one part.
 * @param {TemplateStringsArray} parts @param {string[]} values */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @returns {never} */
function silence() {
  throw new Outage("The server does not answer.");
}

/** @param {string} address @param {RequestInit & {headers?: Record<string, string>}} init */
export async function request(address, init = {}) {
  const secret = token.get();
  const headers = { ...(secret && { Authorization: `Bearer ${secret}` }), ...init.headers };
  const response = await fetch(address, { ...init, headers }).catch(silence);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const message = error ? `${error.message} ${error.hint}` : `The server has answered with ${response.status}.`;
  throw !init.method && (response.status >= 500 || response.status === 429) ? new Outage(message) : new Refusal(response.status, message);
}

/** @template T @param {string} address @returns {Promise<T>} */
export const get = async (address) => (await request(address)).json().catch(silence);

/** @type {{address: string, reply: any} | undefined} */
let kept;

/** Is get for a record that never changes, and may be large. The last is kept. @template T @param {string} address @returns {Promise<T>} */
export async function getOnce(address) {
  const key = `${token.get()} ${address}`, reply = kept?.address === key ? kept.reply : await get(address);
  kept = { address: key, reply };
  return reply;
}

/** Long work answers at once with its task, which is the one that is under way if the same has been asked for already.
 * @template T @param {string} address @param {object} body @returns {Promise<T>} */
export async function post(address, body = {}) {
  const headers = { "Content-Type": "application/json", Prefer: "respond-async, join" };
  return (await request(address, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** Reads up to so many pages of a list. Its items are under the name with which its address ends.
 * @template T @param {string} name @param {Record<string, string>} query @returns {Promise<{items: T[], hasMore: boolean}>} */
export async function getList(name, query = {}, pages = 1) {
  /** @type {T[]} */
  const items = [];
  let cursor = "";
  do {
    /** @type {Record<string, T[]> & {next_cursor?: string}} */
    const page = await get(`/api/${name}?${new URLSearchParams({ ...query, cursor })}`);
    items.push(...page[name]);
    cursor = page.next_cursor ?? "";
  } while (cursor && --pages > 0);
  return { items, hasMore: cursor !== "" };
}

/** @returns {Promise<App[]>} */
export const allApps = async () => /** @type {App[]} */ ((await getList("apps", { limit: "200" }, Infinity)).items);
