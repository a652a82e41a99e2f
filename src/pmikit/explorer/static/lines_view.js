// The Lines view: a full concordance, with the query language.

import { url } from "./api.js";
import { box, choice, field, numbers, row, sync, text } from "./controls.js";
import { groupsAsked } from "./dictionary.js";
import { card, chips, el, empty, heading, refill, reveal, word } from "./dom.js";
import { allAsCsv, lineTable, pager } from "./lines.js";
import { Panel } from "./panel.js";
import { listing } from "./rows.js";
import { go, link, opening, state } from "./state.js";
import { footer } from "./tools.js";

const POSITIONS = ["L", "R"].flatMap((side) => [1, 2, 3, 4, 5].map((n) =>
  [side + n, `${side}${n}: word ${n} to the ${side === "L" ? "left" : "right"}`]));

/** What lines can be sorted by. A column can also go backwards. */
const sortKeys = (about) => [
  ["left", "by the left"], ["right", "by the right"], ["match", "by the match"], ...POSITIONS,
  ...about.filters.flatMap(({ name }) => [[name, name], [`-${name}`, `${name}, reversed`]]),
];

function help(about) {
  const [one, other = one] = about.suggestions;
  const quoted = JSON.stringify(one);
  const examples = [
    [`${one.slice(0, 3)}*`, "* is any run of letters, and ? is one"],
    [`${one}|${other}`, "either word; with spaces around the bar, either phrase"],
    [`${one} *`, "words in a row, across any punctuation"],
    [`${quoted} [] []`, "CQL: each pair of brackets is a word or a mark of punctuation"],
    [`".*ing" []{0,2} ${quoted}`, "a regular expression, and a gap; ? * + also repeat"],
    [`${quoted} ","`, "a mark of punctuation"],
    ['[word="[A-Z].*"]+ within s', "a capital makes case count, unless %c follows; within s keeps to a sentence"],
    [`<s> ${quoted}%d`, "<s> is the start of a sentence, and </s> its end; %d ignores accents"],
    about.layers.includes("pos") && ['[pos="ADJ|JJ"] [pos="N.*" & word!="thing"]', `tests on ${about.layers.join(", ")}, with = != & | !`],
  ].filter(Boolean);
  return el("details", { class: "help" }, el("summary", {}, "How to write a query"),
    el("dl", { class: "facts" }, examples.map(([query, meaning]) =>
      [el("dt", {}, link({ word: query, context: null, relation: null, match: null, groups: null, skip: null }, {}, el("code", {}, query))), el("dd", {}, meaning)])));
}

function others(found, size, then) {
  const { sample, seed = 0 } = state();
  return sample ? chips(link({ seed: +seed + 1 }, { "data-key": "again" }, "Another sample")) : pager(found, size, then);
}

function showMatches(panel, query, unbroken) {
  panel.show(url("matches", { word: query, unbroken }), (found) => {
    const to = (one) => ({ match: one.word, skip: null });
    return found.rows.length ? listing(found, [
      { name: "word", title: "Match", chosen: (one) => one.word === state().match, to: (one) => (one.word.includes(" ") ? to(one) : opening(one.word)) },
      { name: "count", title: "Count", to },
    ], { label: "Matches", sort: "order", kind: "tall" }) : empty("Nothing matches.");
  }, [state().order, state().match]);
}

export function linesView(about) {
  const query = text("word", "Query", { kind: "widest", maxlength: 1000 });
  const span = about.has_span && field("span", "Span", { type: "number", min: 1, max: 50, placeholder: about.counting.window });
  const order = choice("sort", "Order", [["text", "as in the text"], ...sortKeys(about), ["example", "good examples"]], "text");
  const second = choice("then", "Then", [["", "as in the text"], ...sortKeys(about)], "");
  const controls = [
    text("context", "With this nearby"), span, order, second, box("sentences", "Whole sentences"),
    numbers("top", "Rows", [50, 200, 500]), box("sample", "Random sample"), box("unbroken", "No punctuation inside"),
  ].filter(Boolean);
  const [lines, matches] = [new Panel(), new Panel()];
  const toTop = () => reveal(lines.node);
  const narrowing = el("p", { class: "chips" });
  query.node.addEventListener("change", () => go({ relation: null, pos: null, match: null, groups: null }, { replace: true }));
  const side = card("matches", "What fills it", matches.node);
  return {
    nodes: [
      heading("Lines", "Every occurrence, as it was typed. Choose a line to read its passage."),
      el("div", { class: "beside" }, el("section", { id: "lines", class: "card", "aria-label": "Concordance" },
        row([query]), help(about), row(controls), narrowing, lines.node), side),
    ],
    update() {
      const { word: typed = about.suggestions[0], context, relation, pos, match, top = 50, sample, seed, unbroken, sentences, skip, ...now } = state();
      second.node.hidden = [undefined, "text", "example"].includes(now.sort);
      const sort = now.then && !second.node.hidden ? `${now.sort},${now.then}` : now.sort;
      const asked = { word: typed, context, window: now.span, relation, pos, match, sort, top, sample, seed, unbroken, sentences, width: 12, position: now.position, ...groupsAsked() };
      query.sync(typed);
      const narrowed = [
        [relation, { relation: null, pos: null }], [match, { match: null }], [asked.dictionary && "a group of the dictionary", { groups: null }],
        [now.position && `${now.position}% of each document`, { position: null }],
      ];
      narrowing.hidden = !narrowed.some(([label]) => label);
      refill(narrowing, narrowed.map(([label, changes]) =>
        label && link({ ...changes, skip: null }, { "aria-label": `Remove ${label}` }, word(label), " ×")));
      sync(controls);
      if (span) span.node.hidden = !context || Boolean(relation);
      lines.show(url("lines", { ...asked, skip: sample ? null : skip }), (found) => [
        others(found, +top, toTop),
        found.rows.length ? lineTable(found.rows, "whole", !context && !relation && !sentences && sort !== "example") : empty("No line has that."),
        found.rows.length > 20 && others(found, +top, toTop),
        footer(found, found.total > 0 && allAsCsv(asked)),
      ]);
      side.hidden = Boolean(context || relation || now.position || asked.dictionary) || !/[*?|["<]/.test(typed);
      if (!side.hidden) showMatches(matches, typed, unbroken);
    },
  };
}
