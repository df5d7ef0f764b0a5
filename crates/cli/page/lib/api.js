// Talking to the referee. Addresses are relative, such as "api/state", so that a phone's key stays in them.

/**
 * Throws an error whose message is for the player.
 * @param {string} address
 * @param {RequestInit} [options]
 */
export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The referee does not answer. Is tableref still running?");
  });
  if (response.ok) return response;
  const text = await response.text();
  throw new Error(response.headers.get("content-type") === "application/json" ? JSON.parse(text).error : text);
}

/**
 * @param {Response} response
 * @returns {Promise<any>}
 */
async function json(response) {
  return JSON.parse((await response.text()) || "null");
}

/** @param {string} address */
export async function get(address) {
  return json(await request(address));
}

/**
 * @param {string} address
 * @param {FormData | object} [body] A form is sent as an upload, and anything else as JSON.
 */
export async function post(address, body = {}) {
  const sent =
    body instanceof FormData
      ? { body }
      : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  return json(await request(address, { method: "POST", ...sent }));
}

/**
 * Presses one of the current game's buttons.
 * @param {string} action
 * @param {object} [details]
 */
export function act(action, details) {
  return post("api/act", { action, ...details });
}
