// Errors, notes and waiting. A spelling that a message offers is a link.

import { el, sentence, word } from "./dom.js";
import { link, state } from "./state.js";

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** The changes that put a word in the place of the one that a message quotes. */
function mending(message, right) {
  const [, , wrong] = message.match(/(['"])(.+?)\1(?!\w)/) ?? [];
  const whole = new RegExp(`(?<![\\p{L}\\p{N}])${escaped(wrong ?? "")}(?![\\p{L}\\p{N}])`, "u");
  const typed = Object.entries(state()).filter(([name, value]) => name !== "model" && wrong && whole.test(value));
  return Object.fromEntries(typed.map(([name, value]) => [name, value.replace(whole, () => right)]));
}

function offering(message, offered = []) {
  if (!offered.length) return sentence(message);
  const [before, after] = message.split(/ Did you mean .*\?/);
  const links = offered.map((one, n) => [n > 0 && " or ", "'", link(mending(message, one), {}, word(one)), "'"]);
  return [sentence(before), " Did you mean ", links, "?", after];
}

export const problem = (error) =>
  el("p", { class: "problem", role: "alert" }, offering(error.message, error.offered));

export const notes = (all) =>
  all.length > 0 && el("div", { class: "warning", role: "note" },
    [...new Map(all.map((one) => [one.text, one])).values()].map((one) => el("p", {}, offering(one.text, one.offered))));

export const waiting = ({ waiting: what, share }) =>
  el("p", { class: "waiting", role: "status" }, what, el("progress", { value: share, "aria-label": "Progress" }));
