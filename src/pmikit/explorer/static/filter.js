// The filter that holds for every view: a subcorpus, by the corpus's columns, and a layer.

import { request, url } from "./api.js";
import { el, refill, word } from "./dom.js";
import { layerControl } from "./lemmas.js";
import { go, link, narrowing, state, tests } from "./state.js";

const MOST_BOXES = 12;

const setTests = (all) => ({ where: all.join("\n"), skip: null });
const testOf = (parts, name, sign) => parts.find((test) => test.column === name && test.sign === sign);
const put = (name, sign, values) => go(narrowing(name, sign, values));

/** Ask the server for the parts of the filter's tests, after a change, if one is given. */
async function partsOf(where, change) {
  if (!where && !change) return [];
  return (await request(url("tests", { where: null, layer: null, tests: where, change }))).tests;
}

/** Turn the change that the address asks for into tests. */
export async function applyNarrowing() {
  const { where, narrow } = state();
  const parts = await partsOf(where, narrow);
  if (narrow === state().narrow) go({ ...setTests(parts.map((test) => test.text)), narrow: null }, { replace: true });
}

function bound({ name, type }, sign, label, usual) {
  const start = name + sign;
  const input = el("input", {
    type: type === "number" ? "number" : "text", step: "any", placeholder: usual, name: start,
    "aria-label": `${name} ${label}`, onchange: () => put(name, sign, input.value.trim()),
  });
  return { node: el("label", {}, `${label} `, input), sync: (parts) => (input.value = testOf(parts, name, sign)?.values[0] ?? "") };
}

function boxes({ name, values }) {
  const onchange = () => put(name, "=", inputs.filter((one) => one.checked).map((one) => one.value));
  const inputs = values.map((value) => el("input", { type: "checkbox", value, onchange }));
  return inputs.map((input) => ({
    node: el("label", {}, input, " ", word(input.value)),
    sync: (parts) => (input.checked = testOf(parts, name, "=")?.values.includes(input.value) ?? false),
  }));
}

function typed({ name, values }, n) {
  const start = `${name}=`;
  const input = el("input", {
    list: `values-${n}`, name: start, "aria-label": name, placeholder: "A value, or A|B", class: "long",
    onchange: () => put(name, "=", input.value.trim()),
  });
  const list = el("datalist", { id: `values-${n}` }, values.map((value) => el("option", { value })));
  return [{ node: [input, list], sync: (parts) => (input.value = testOf(parts, name, "=")?.typed ?? "") }];
}

function controlsOf(column, n) {
  if (column.type !== "text") return [bound(column, ">=", "from", column.low), bound(column, "<=", "to", column.high)];
  return column.distinct <= MOST_BOXES ? boxes(column) : typed(column, n);
}

export function filterBar(about) {
  const columns = about.filters.map(controlsOf);
  const layer = layerControl(about);
  let known;
  const active = el("p", { class: "chips" });
  const form = about.filters.map(({ name }, n) =>
    el("fieldset", {}, el("legend", {}, word(name)), columns[n].map((control) => control.node)));
  return {
    node: (columns.length > 0 || layer) && el("section", { id: "filter", "aria-label": "Filter" },
      columns.length > 0 && el("details", {}, el("summary", {}, "Filter"), el("div", {}, form)), active, layer && layer.node),
    async update() {
      const { where } = state();
      if (layer) layer.sync();
      if (!known || known.where !== where) {
        // A test that cannot be read is still shown, so that it can be removed. The view says what is wrong.
        known = { where, parts: partsOf(where).catch(() => tests().map((text) => ({ text }))) };
      }
      const parts = await known.parts;
      if (where !== state().where) return;
      const texts = parts.map((test) => test.text);
      for (const control of columns.flat()) control.sync(parts);
      refill(active, texts.length ? texts.map((test) =>
        link(setTests(texts.filter((other) => other !== test)), { "aria-label": `Remove ${test}` }, word(test), " ×"))
        : "The whole corpus");
    },
  };
}
