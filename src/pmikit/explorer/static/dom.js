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

export const sentence = (text) => text.replace(/^[a-z]/, (letter) => letter.toUpperCase());

export const problem = (error) =>
  el("p", { class: "problem", role: "alert" }, sentence(error.message));

export const card = (id, title, ...children) =>
  el("section", { id, class: "card", "aria-label": title }, el("h2", {}, title), children);

/** Names and values, in two columns. */
export const facts = (pairs) =>
  el("dl", { class: "facts" }, pairs.filter(([, value]) => value != null)
    .map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));

/** Names and values, as large figures. */
export const tiles = (pairs) =>
  el("dl", { class: "tiles" }, pairs.filter(([, value]) => value != null)
    .map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value))));

/** Replace what a node holds. The keyboard stays on the element with the same `data-key`. */
export function refill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren();
  fill(node, {}, children);
  if (key) node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Bring a panel into sight, where the page has one column and it lies below. */
export function reveal(node) {
  if (node.getBoundingClientRect().top > innerHeight - 120) node.scrollIntoView({ block: "start" });
}
