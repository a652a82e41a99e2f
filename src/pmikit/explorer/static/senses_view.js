// The Senses view: a word's occurrences in groups, their shares over time, and all the lines of one.

import { url } from "./api.js";
import { choice, numbers, row, sync, text } from "./controls.js";
import { chips, el, empty, heading, hint, reveal, word } from "./dom.js";
import { chosenGroup, grouping } from "./grouping.js";
import { allAsCsv, lineTable, pager } from "./lines.js";
import { brief, percent, plural } from "./numbers.js";
import { Panel } from "./panel.js";
import { bar, table } from "./rows.js";
import { linesOf, link, state } from "./state.js";
import { csv, footer } from "./tools.js";

const SIZES = [["", "as many as differ"], ...[2, 3, 4, 5, 6, 8].map((n) => [n, n])];
const PAGE = 50; // lines of an opened sense
const REACH = 10; // words from an occurrence, within which its typical collocates are

const isOpen = (one) => `${one.sense}` === state().sense;

/** One row of senses. If it is open, `lines` stands in place of its best lines. */
function sense(one, typed, about, lines) {
  const span = about.has_span ? REACH : null;
  const figures = `${percent(one.share)} · ${plural(one.count, "occurrence")}`;
  const toggle = link({ sense: isOpen(one) ? null : one.sense, skip: null },
    { "data-key": `sense ${one.sense}`, "aria-expanded": `${isOpen(one)}` }, figures);
  return el("section", { class: "card sense", "aria-label": `Sense ${one.sense}` },
    el("h2", {}, `Sense ${one.sense} `, one.pos && `(${one.pos}) `, one.count ? toggle : el("small", {}, figures)),
    chips(one.contexts.map((context) => link(linesOf(typed, { context, span }), {}, word(context)))),
    !one.count ? empty("No line.") : isOpen(one) ? lines : lineTable(one.lines));
}

function shares(rows, chosen, then) {
  const groups = [...new Set(rows.map((one) => one.group))].map((group) => {
    const own = rows.filter((one) => one.group === group);
    return { group: `${group}`, ...Object.fromEntries(own.map((one) => [one.sense, one.count])), own };
  });
  const column = (n, at) => ({
    name: n, title: `Sense ${n}`, then, to: (one) => one[n] > 0 && { group: one.group, sense: n, skip: null },
    show: ({ own }) => bar(own[at].share, 1, [percent(own[at].share), el("small", {}, ` (${brief(own[at].count)})`)]),
  });
  return el("section", { id: "shares", class: "card", "aria-label": "Shares" }, table(groups, [
    { name: "group", title: "Group", to: ({ group }) => ({ group, skip: null }), chosen: (one) => one.group === chosen },
    ...groups[0].own.map((one, at) => column(one.sense, at)),
  ], { label: "Shares of the senses", sort: null }).node);
}

function showAll(panel, asked) {
  const toTop = () => reveal(panel.node.closest(".sense") ?? panel.node);
  panel.show(url("lines", { ...asked, top: PAGE, skip: state().skip }), (found) => [
    pager(found, PAGE, toTop),
    found.rows.length > 0 && lineTable(found.rows, "whole"),
    found.rows.length > 20 && pager(found, PAGE, toTop),
    footer(found, allAsCsv(asked)),
  ]);
}

export function sensesView(about) {
  const own = text("word", "Word");
  const controls = [choice("senses", "Senses", SIZES, ""), numbers("top", "Lines", [4, 10, 25])];
  const groups = grouping(about, { none: "nothing" });
  const [panel, lines] = [new Panel({ id: "senses" }), new Panel({ id: "lines" })];
  const toLines = () => setTimeout(() => lines.node.isConnected && reveal(lines.node.closest(".sense")));

  /** `whole` has every occurrence, even one that is in no group. */
  function draw(asked, by, whole, found) {
    const group = by.by ? chosenGroup(found.rows) : null;
    const rows = group == null ? whole.rows : found.rows.filter((one) => `${one.group}` === group);
    if (rows.some((one) => isOpen(one) && one.count)) showAll(lines, { ...asked, sense: state().sense, ...(group != null && { ...by, group }) });
    const flat = found.rows.flatMap(({ lines: best, ...rest }) => (best.length ? best : [{}]).map((line) => ({ ...rest, line })));
    return [
      footer(found, csv(flat, "senses")),
      el("div", { class: "stack" }, by.by && shares(found.rows, group, toLines),
        group != null && hint("Only the lines where ", word(rows[0].where.join(" and ")), ". ", link({ group: null, skip: null }, {}, "Show all groups")),
        rows.map((one) => sense(one, asked.word, about, lines.node))),
    ];
  }

  return {
    nodes: [heading("Senses", "A word's occurrences, grouped by their contexts. A number opens all its lines."),
      row([own, ...controls, ...(about.filters.length ? groups.controls : [])]), panel.node],
    update() {
      const { word: typed = about.suggestions[0], senses, top, group, sense: opened, skip } = state();
      own.sync(typed);
      sync(controls);
      const [asked, by] = [{ word: typed, senses }, groups.sync()];
      panel.show([{}, by].map((one) => url("senses", { ...asked, top, ...one })),
        (whole, found) => draw(asked, by, whole, found), [group, opened, skip]);
    },
  };
}
