// The Trends view: the frequency of some queries in each group, or their places in each document.

import { url } from "./api.js";
import { chart } from "./chart.js";
import { chosenLines } from "./chosen_lines.js";
import { choice, row, text } from "./controls.js";
import { dictionaryControl, groupsAsked } from "./dictionary.js";
import { card, el, heading, reveal, scroller, word } from "./dom.js";
import { grouping, timeline } from "./grouping.js";
import { brief } from "./numbers.js";
import { Panel } from "./panel.js";
import { table } from "./rows.js";
import { go, opening, state } from "./state.js";
import { csv, footer, images } from "./tools.js";

const POSITION = { name: "position", type: "number", step: 10 };
const CHARTS = [["trend", "frequency"], ["dispersion", "dispersion"]];
const BESIDE_STRIPS = 300; // pixels, for their names and counts

const choosing = (one) => ({ point: one.query, group: `${one.group ?? one.strip}` });
const isChosen = (one) => Boolean(one.where) && one.query === state().point && `${one.group}` === state().group;
const groupName = (one) => (one.until == null ? `${one.group}` : `${one.group}–${one.until}%`);

/** A field that Enter sends, though a pasted column keeps its lines. */
function queryField(name, label, placeholder) {
  const control = text(name, label, { tag: "textarea", rows: 1, placeholder });
  const input = control.node.querySelector("textarea");
  const send = () => go({ [name]: input.value });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  });
  return { ...control, send };
}

export function trendView(about) {
  const title = heading("Trends", "How often words occur in each group, and where in each document. A point or a number opens its lines.");
  const queries = queryField("queries", "Queries, with commas between them");
  const named = queryField("named", "Groups to draw", "all of them");
  const context = text("context", "Only with this nearby");
  const kind = choice("chart", "Chart", CHARTS, "trend");
  const groups = { trend: grouping(about, { more: [POSITION] }), dispersion: grouping(about, { none: "each document" }) };
  const dictionary = dictionaryControl();
  const button = el("button", { type: "button", class: "primary", onclick: () => (queries.node.hidden ? named : queries).send() }, "Draw");
  const grouped = el("div", { class: "grouped" });
  kind.node.addEventListener("change", () => go({ by: null, step: null, group: null }, { replace: true }));
  const [drawing, figures] = [new Panel(), new Panel()];
  const lines = chosenLines("Choose a point or a number to read its lines.");

  async function draw(found, name) {
    const onClick = (one) => {
      go(choosing(one));
      reveal(lines.node);
    };
    const describe = (one) => `${one.query}, ${groupName(one)}: ${brief(one.count)}`;
    const look = name === "trend" ? { width: drawing.node.clientWidth, height: 300, describe } : {};
    const node = await chart(found.chart, { ...look, title: undefined, onClick: found.rows.some((one) => one.where) ? onClick : undefined });
    node.classList.add(name);
    return [name === "trend" ? node : scroller("The dispersion plot", node, "whole"), footer(found, images(node, name))];
  }

  function list({ rows, cite }, name, by) {
    const one = rows.find(isChosen);
    const position = one?.until == null ? null : `${one.group}-${one.until}`;
    lines.show(one, one?.query, { where: one?.where, context: one?.context, position, ...groupsAsked() });
    const numeric = { to: (each) => each.where && choosing(each), then: () => reveal(lines.node) };
    const { node, shown } = table(rows, [
      { name: "group", title: by ? "Group" : "Document", ...numeric, show: (each) => word(groupName(each)), chosen: isChosen },
      { name: "query", title: "Query", to: (each) => !groupsAsked().dictionary && opening(each.query) },
      { name: "count", title: "Count", ...numeric },
      ...(name === "trend" ? [
        { name: "per_million", title: "Per million", ...numeric },
        rows[0].context ? { name: "pmi", title: "PMI", ...numeric } : { name: "documents", title: "Documents", kind: "minor", ...numeric },
      ] : []),
    ], { label: "The figures of the chart" });
    return [node, footer({ cite }, csv(shown, name))];
  }

  return {
    nodes: [title, el("div", { class: "grid" },
      el("section", { id: "trend", class: "card full", "aria-label": "Chart" },
        row([queries, named, { node: button }]), row([kind, { node: grouped }, context, dictionary.toggle]), dictionary.node, drawing.node),
      card("figures", "Figures", figures.node), lines.node)],
    update() {
      const { point, group, sort, ...now } = state();
      const name = now.chart === "dispersion" ? now.chart : "trend";
      const typed = now.queries ?? now.word ?? about.suggestions[0];
      const asked = dictionary.sync();
      const controls = groups[name].controls.map((control) => control.node);
      if (!grouped.contains(controls[0])) grouped.replaceChildren(...controls);
      queries.node.hidden = Boolean(asked.dictionary);
      named.node.hidden = !asked.dictionary;
      context.node.hidden = name !== "trend" || Boolean(asked.dictionary);
      queries.sync(typed);
      for (const control of [named, context, kind]) control.sync();
      const parts = groups[name].sync(name === "trend" ? timeline(about) ?? POSITION : null);
      const address = url(name, {
        ...asked, queries: asked.dictionary ? now.named : typed, context: context.node.hidden ? null : now.context,
        ...parts, width: name === "trend" ? null : Math.max(drawing.node.clientWidth - BESIDE_STRIPS, BESIDE_STRIPS),
      });
      lines.follow(address);
      drawing.show(address, (found) => draw(found, name));
      figures.show(address, (found) => list(found, name, parts.by), [sort, point, group]);
    },
  };
}
