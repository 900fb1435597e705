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

/** Makes a path of a template, in which each value stays one part.
 * @param {TemplateStringsArray} parts @param {string[]} values */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @param {string} address @param {RequestInit & {headers?: Record<string, string>}} init */
export async function request(address, init = {}) {
  const secret = token.get();
  const headers = { ...init.headers, ...(secret && { Authorization: `Bearer ${secret}` }) };
  const response = await fetch(address, { ...init, headers }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({}));
    throw new Refusal(response.status, error ? `${error.message} ${error.hint}` : `The server has answered with ${response.status}.`);
  }
  return response;
}

/** @template T @param {string} address @returns {Promise<T>} */
export const get = async (address) => (await request(address)).json();

/** Long work answers at once, with its task.
 * @template T @param {string} address @param {object} body @returns {Promise<T>} */
export async function post(address, body = {}) {
  const headers = { "Content-Type": "application/json", Prefer: "respond-async" };
  return (await request(address, { method: "POST", headers, body: JSON.stringify(body) })).json();
}
