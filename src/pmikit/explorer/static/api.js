// Ask the server. A refusal becomes an Error with the server's own message.

import { query, state } from "./state.js";

const RETRY = 500; // milliseconds

export const url = (question, values = {}) =>
  `api/${question}?${query({ model: state().model, ...values })}`;

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The explorer has stopped. Start it again, and reload this page.");
  });
  const body = await response.json().catch(() => ({}));
  if (response.ok) return body;
  throw new Error(body.error ?? `The explorer failed (${response.status}). Its terminal says why.`);
}

/** Ask until the server is no longer waiting, or `onWait` returns false. */
export async function answer(address, onWait) {
  for (;;) {
    const body = await request(address);
    if (!body.waiting || !onWait(body.waiting)) return body;
    await new Promise((resolve) => setTimeout(resolve, RETRY));
  }
}
