// The search box, with completion.

import { request, url } from "./api.js";
import { el, word } from "./dom.js";
import { brief } from "./numbers.js";
import { go, opening, state, to } from "./state.js";

const OF_A_WORD = ["lines", "sketch", "senses", "trends"]; // views that a search stays in

export function startSearch(form) {
  const [input, list] = [form.querySelector("input"), form.querySelector("ul")];
  let offered = [];
  let active = -1;

  function offer(words, at = -1) {
    [offered, active] = [words, at];
    list.replaceChildren(...words.map((one, n) => el("li", {
      id: `completion-${n}`, role: "option", "aria-selected": `${n === at}`,
      onmousedown: (event) => event.preventDefault(), // a blur would close the list first
      onclick: () => open(one.word),
    }, word(one.word), el("small", {}, brief(one.count)))));
    list.hidden = !words.length;
    input.setAttribute("aria-expanded", `${!list.hidden}`);
    input.setAttribute("aria-activedescendant", at < 0 ? "" : `completion-${at}`);
  }

  function open(text) {
    const { view } = state();
    if (text) go(OF_A_WORD.includes(view) ? to(view, { word: text }) : opening(text));
    input.value = "";
    offer([]);
  }

  input.addEventListener("input", async () => {
    const typed = input.value;
    offer(offered);
    const found = typed.trim() ? await request(url("complete", { word: typed })).catch(() => []) : [];
    if (typed === input.value && document.activeElement === input) offer(found);
  });
  input.addEventListener("keydown", (event) => {
    const next = { ArrowDown: active + 1, ArrowUp: Math.max(active, 0) - 1 }[event.key];
    if (event.key === "Escape") offer([]);
    if (next == null || !offered.length) return;
    event.preventDefault();
    offer(offered, (next + offered.length) % offered.length);
  });
  input.addEventListener("blur", () => offer([]));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    open(offered[active]?.word ?? input.value.trim());
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, textarea, dialog")) return;
    event.preventDefault();
    input.focus();
  });
}
