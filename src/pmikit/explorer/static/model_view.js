// The Model view.

import { url } from "./api.js";
import { figure } from "./chart.js";
import { cellOf } from "./collocates.js";
import { field, row, slider } from "./controls.js";
import { card, el, empty, facts, hint, tiles, word } from "./dom.js";
import { brief, fixed, percent } from "./numbers.js";
import { Panel } from "./panel.js";
import { link, opening, state } from "./state.js";
import { csv, footer } from "./tools.js";

function setting(value) {
  if (Array.isArray(value)) return value.length > 10 ? `${value.length} items` : value.join(", ") || null;
  if (typeof value === "boolean") return value ? "yes" : "no";
  return value == null ? null : typeof value === "object" ? JSON.stringify(value) : `${value}`;
}

/** The sizes of what is shown. A subcorpus has those of the whole beside its own. */
function sizes(part, whole) {
  const own = (name) => part[name] && `${brief(part[name])}${part[name] === whole[name] ? "" : ` of ${brief(whole[name])}`} ${name}`;
  const narrowed = part.where.length > whole.where.length;
  const table = narrowed ? [`${brief(part.distinct_words)} distinct words`]
    : [`${brief(part.words)} words`, `${brief(part.contexts)} contexts`, part.dim && `${part.dim} dimensions`];
  return hint(narrowed && "The subcorpus: ", [...["tokens", "units", "documents"].map(own), ...table].filter(Boolean).join(" · "));
}

function settings(about) {
  const more = about.more_sources ? ` and ${brief(about.more_sources)} more` : "";
  const columns = Object.entries(about.kept_columns).map(([name, type]) => `${name} (${type})`).join(", ") || null;
  const text = about.account && { text: about.sources.join(", ") + more || null, columns, ...about.account };
  const { language, unit, ...reading } = about.reading ?? {};
  const groups = { Text: text, Reading: about.reading && reading, Counting: about.counting, "Vector recipe": about.recipe };
  return el("div", { class: "settings" }, Object.entries(groups).map(([title, values]) =>
    values && el("div", {}, el("h3", {}, title),
      facts(Object.entries(values).map(([name, value]) => [name.replaceAll("_", "-"), setting(value)])))));
}

const pairs = (rows, total) =>
  total > 0 && el("p", { class: "chips" },
    rows.slice(0, 12).map((one) => link({ ...opening(one.word), other: one.other }, {}, word(one.word), " = ", word(one.other))),
    total > 12 && `and ${brief(total - 12)} more`);

function report(found) {
  const extreme = (one) => one && [`${fixed(one.score)} `,
    link(cellOf(one.word, one.context), {}, word(one.word), " / ", word(one.context))];
  const known = (value, write) => (value == null ? null : write(value));
  return [
    facts([
      ["cells", brief(found.cells)],
      ["mutual information", known(found.mutual_information, (value) => `${fixed(value, 4)} nats`)],
      ["the clip discards", `${percent(found.clipped_count_share)} of the counts`],
      ["highest PMI", extreme(found.highest)],
      ["lowest PMI", extreme(found.lowest)],
      ["words with no direction", known(found.no_direction, brief)],
      ["collapsed pairs", known(found.collapsed, brief)],
    ]),
    pairs(found.collapsed_pairs, found.collapsed),
    footer(found, csv([{ ...found, cite: null, notes: null }], "diagnosis")),
  ];
}

function refitter(about) {
  const { window, power } = about.recipe;
  const dim = Math.min(about.dim ?? 2, about.refit.dim);
  const sliders = [
    about.has_span && Number.isInteger(window) && slider("window", "Window", "Words on each side.",
      { min: 1, max: about.refit.window, usual: window }),
    slider("dim", "Width", "Dimensions that the SVD keeps.", { min: 1, max: about.refit.dim, usual: dim }),
    slider("power", "Power", "The weight of the singular values.", { min: 0, max: 2, step: 0.1, usual: power }),
  ].filter(Boolean);
  const groups = field("groups", "Groups to keep apart, one a line",
    { tag: "textarea", kind: "wide", rows: 2, dir: "auto", placeholder: "animals: cat dog\nactions: sat ran" });
  const panel = new Panel();

  async function draw(fit) {
    const room = panel.node.clientWidth;
    const width = room > 800 ? room / 2 - 16 : room;
    return [
      tiles([
        [`SVD's reconstruction error at width ${fit.dim}`, fixed(fit.error, 4)],
        ["collapsed pairs", brief(fit.collapsed)],
        ["separation of the groups", fixed(fit.gap, 4)],
      ]),
      pairs(fit.collapsed_pairs, fit.collapsed),
      el("div", { class: "charts" }, el("div", {}, await figure(fit.spectrum, "spectrum", { width, height: 220 })),
        fit.separation
          ? el("div", {}, await figure(fit.separation, "separation", { width }), hint(fit.verdict))
          : empty("Name two groups of words to see how well each space keeps them apart.")),
      footer(fit),
    ];
  }

  return {
    node: card("refit", "Refit", hint("Move a slider to count and fit again. The model itself does not change."),
      row([...sliders, groups]), panel.node),
    update() {
      const { window, power, groups: typed, ...now } = state();
      for (const control of sliders) control.sync();
      groups.sync(about.groups);
      panel.show(url("refit", { window, dim: now.dim ?? dim, power, groups: typed }), draw);
    },
  };
}

export function modelView(about, { name, downloads }) {
  const refit = about.refit && refitter(about);
  const diagnosis = new Panel();
  const names = ["split", "scores", "bias", ...(about.dim && !refit ? ["spectrum"] : [])];
  const charts = names.map((one) => new Panel({ id: `chart-${one}` }));
  const [measured, described] = [new Panel({ class: "sizes" }), new Panel()];
  const kept = card("settings", "Settings", described.node);
  kept.classList.toggle("full", names.length % 2 === 1);
  return {
    nodes: [
      el("div", { class: "heading" }, el("h1", {}, word(name)),
        measured.node,
        downloads && el("a", { class: "button primary", href: url("model.zip"), download: "model.zip" }, "Download the model")),
      el("div", { class: "grid" }, refit && refit.node, card("diagnosis", "Diagnostics", diagnosis.node),
        charts.map((panel) => el("section", { class: "card" }, panel.node)), kept),
    ],
    update() {
      if (refit) refit.update();
      measured.show(url("info"), (part) => sizes(part, about));
      described.show(url("info"), (part) => [settings(part), footer(part)]);
      diagnosis.show(url("diagnosis"), report);
      charts.forEach((panel, n) =>
        panel.show(url("chart", { chart: names[n] }), (spec) => figure(spec, names[n], { width: panel.node.clientWidth })));
    },
  };
}
