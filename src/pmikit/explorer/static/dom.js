// Make elements. Strings only ever become text nodes, so a corpus cannot inject markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const el = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** A word of the corpus, kept apart from the direction of the text around it. */
export const word = (text) => el("bdi", {}, text);

export const hint = (...children) => el("p", { class: "hint" }, children);

export const empty = (...children) => el("p", { class: "empty" }, children);

/** Begin with a capital, unless the first word is a file's name. */
export const sentence = (text) => text.replace(/^[a-z](?!\S*[./]\S)/, (letter) => letter.toUpperCase());

export const card = (id, title, ...children) =>
  el("section", { id, class: "card", "aria-label": title }, el("h2", {}, title), children);

export const heading = (title, ...about) =>
  el("div", { class: "heading" }, el("h1", {}, title), hint(about));

export const chips = (...children) => el("p", { class: "chips" }, children);

/** A part that scrolls, and so must be in the keyboard's reach. */
export const scroller = (label, child, kind = "") =>
  el("div", { class: `scroll ${kind}`, tabindex: 0, role: "group", "aria-label": label }, child);

/** Names and values, in two columns. */
export const facts = (pairs) =>
  el("dl", { class: "facts" }, pairs.filter(([, value]) => value != null)
    .map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));

/** Names and values, as large figures. */
export const tiles = (pairs) =>
  el("dl", { class: "tiles" }, pairs.filter(([, value]) => value != null)
    .map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value))));

/** Replace what a node holds, and leave its lists where they were scrolled to. */
export function redraw(node, ...children) {
  const lists = () => [...node.querySelectorAll(".scroll")];
  const places = lists().map((one) => [one.scrollLeft, one.scrollTop]);
  refill(node, children);
  lists().forEach((one, n) => one.scrollTo(...(places[n] ?? [0, 0])));
}

/** Replace what a node holds. The keyboard stays on the element with the same `data-key`. */
export function refill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren();
  fill(node, {}, children);
  if (key) (node.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? node.querySelector("[data-key]"))?.focus({ preventScroll: true });
}

/** Bring a panel into sight, if its top is not. */
export function reveal(node) {
  const { top } = node.getBoundingClientRect();
  if (top < 0 || top > innerHeight - 200) node.scrollIntoView({ block: "start" });
}
