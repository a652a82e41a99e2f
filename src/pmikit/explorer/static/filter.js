// The filter that holds for every view: a subcorpus, by the corpus's columns, and a layer.

import { choice } from "./controls.js";
import { el, refill, word } from "./dom.js";
import { go, link, tests } from "./state.js";

const MOST_BOXES = 12;

const setTests = (all) => ({ where: all.join("\n"), skip: null, at: null }); // `at` holds the old tests
const valueOf = (start) => tests().find((test) => test.startsWith(start))?.slice(start.length) ?? "";

function put(start, value) {
  const others = tests().filter((test) => !test.startsWith(start));
  go(setTests(value ? [...others, start + value] : others));
}

function bound({ name, type }, sign, label, usual) {
  const start = name + sign;
  const input = el("input", {
    type: type === "number" ? "number" : "text", step: "any", placeholder: usual, name: start,
    "aria-label": `${name} ${label}`, onchange: () => put(start, input.value.trim()),
  });
  return { node: el("label", {}, `${label} `, input), sync: () => (input.value = valueOf(start)) };
}

function boxes({ name, values }) {
  const start = `${name}=`;
  const onchange = () => put(start, inputs.filter((one) => one.checked).map((one) => one.value).join("|"));
  const inputs = values.map((value) => el("input", { type: "checkbox", value, onchange }));
  return inputs.map((input) => ({
    node: el("label", {}, input, " ", word(input.value)),
    sync: () => (input.checked = valueOf(start).split("|").includes(input.value)),
  }));
}

function typed({ name, values }, n) {
  const start = `${name}=`;
  const input = el("input", {
    list: `values-${n}`, name: start, "aria-label": name, placeholder: "A value, or A|B", class: "long",
    onchange: () => put(start, input.value.trim()),
  });
  const list = el("datalist", { id: `values-${n}` }, values.map((value) => el("option", { value })));
  return [{ node: [input, list], sync: () => (input.value = valueOf(start)) }];
}

function controlsOf(column, n) {
  if (column.type !== "text") return [bound(column, ">=", "from", column.low), bound(column, "<=", "to", column.high)];
  return column.distinct <= MOST_BOXES ? boxes(column) : typed(column, n);
}

export function filterBar(about) {
  const columns = about.filters.map(controlsOf);
  const layer = about.layers.length > 1
    && choice("layer", "Layer", [["", "the model's"], ...about.layers.map((name) => [name, name])], "");
  const active = el("p", { class: "chips" });
  const form = about.filters.map(({ name }, n) =>
    el("fieldset", {}, el("legend", {}, word(name)), columns[n].map((control) => control.node)));
  return {
    node: (columns.length > 0 || layer) && el("section", { id: "filter", "aria-label": "Filter" },
      columns.length > 0 && el("details", {}, el("summary", {}, "Filter"), el("div", {}, form)), active, layer && layer.node),
    update() {
      for (const control of [...columns.flat(), layer].filter(Boolean)) control.sync();
      refill(active, tests().length ? tests().map((test) =>
        link(setTests(tests().filter((other) => other !== test)), { "aria-label": `Remove ${test}` }, word(test), " ×"))
        : "The whole corpus");
    },
  };
}
