// Talking to the referee. Addresses are relative, such as "api/state", so that a phone's key stays in them.

import { state } from "./state.js";
import { language, t } from "./words.js";

/**
 * Throws an error whose message is for the player.
 * @param {string} address
 * @param {RequestInit} [options]
 */
export async function request(address, options) {
  const response = await fetch(address, {
    ...options,
    headers: { ...options?.headers, "accept-language": language },
  }).catch(() => {
    throw new Error(t("The referee does not answer. Is tableref still running?"));
  });
  if (response.ok) return response;
  throw new Error((await response.json()).error);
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
 * Sends JSON, and gives each line of the answer as it comes.
 * @param {string} address
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<any>}
 */
export async function* postForLines(address, body, signal) {
  const sent = { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json" }, signal };
  const reader = (await request(address, sent)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { value, done } = await reader.read().catch(() => {
      throw new Error(t("The referee does not answer. Is tableref still running?"));
    });
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

/**
 * Presses a button of the game that the page shows.
 * @param {{action: string} & Record<string, unknown>} action
 */
export const send = (action) => post("api/act", { ...action, game: state.game?.id });

/**
 * @param {string} action
 * @param {object} [details] They name the round, card or call that it is about.
 */
export const act = (action, details) => send({ action, ...details });

/**
 * The query of a route that is about the game that the page shows.
 * @param {Record<string, string | number>} details
 */
export function aboutGame(details) {
  const entries = Object.entries({ ...details, game: state.game?.id ?? "" });
  return new URLSearchParams(entries.map(([name, value]) => [name, String(value)]));
}
