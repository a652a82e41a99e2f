// Inputs that are tied to a name in the address. Each has a `node`, and `sync` to follow Back.

import { el } from "./dom.js";
import { go, state } from "./state.js";

/** A change of what is asked for starts again at its first page. */
const set = (name, value, options) => go({ [name]: value, skip: null }, options);

const labelled = (label, input, kind = "") =>
  el("label", { class: `field ${kind}` }, el("span", {}, label), input);

export function choice(name, label, options, usual) {
  const input = el("select", { name, onchange: () => set(name, input.value) },
    options.map(([value, text]) => el("option", { value }, text)));
  return { node: labelled(label, input), sync: (first = usual) => (input.value = state()[name] ?? first) };
}

export const numbers = (name, label, all) => choice(name, label, all.map((n) => [n, n]), all[0]);

export function box(name, label) {
  const input = el("input", { type: "checkbox", name, onchange: () => set(name, input.checked ? "yes" : null) });
  return { node: el("label", { class: "box" }, input, label), sync: () => (input.checked = name in state()) };
}

/** A field for words or a query. */
export const text = (name, label, attributes) =>
  field(name, label, { kind: "wide", dir: "auto", spellcheck: "false", autocapitalize: "none", ...attributes });

export function field(name, label, { tag = "input", kind, ...attributes } = {}) {
  const input = el(tag, { name, ...attributes, onchange: () => set(name, input.value) });
  let shown;
  const sync = (usual = "") => {
    const value = state()[name] ?? usual;
    if (value !== shown) input.value = shown = value; // what is being typed is left alone
  };
  return { node: labelled(label, input, kind), sync };
}

/** A whole drag is one step of Back. */
export function slider(name, label, help, { usual, ...range }) {
  let dragging = false;
  const output = el("output", { "aria-hidden": "true" });
  const input = el("input", {
    type: "range", name, ...range,
    oninput: () => {
      set(name, input.value, { replace: dragging });
      dragging = true;
    },
    onchange: () => (dragging = false),
  });
  const node = labelled([label, output], [input, el("small", {}, help)], "slider");
  return { node, sync: () => (input.value = output.textContent = state()[name] ?? usual) };
}

export const row = (controls) =>
  el("div", { class: "controls" }, controls.map((control) => control.node));

export const sync = (controls) => controls.forEach((control) => control.sync());
