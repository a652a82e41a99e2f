// The Change view: the words that changed their company, and one word's path.

import { url } from "./api.js";
import { chart } from "./chart.js";
import { comparison, legend, otherSide, qValue } from "./comparing.js";
import { row, text } from "./controls.js";
import { card, chips, el, empty, heading, hint, reveal, scroller, word } from "./dom.js";
import { noColumns, sides, timeline } from "./grouping.js";
import { fixed, plural } from "./numbers.js";
import { Panel } from "./panel.js";
import { listing } from "./rows.js";
import { go, linesOf, link, opening, state } from "./state.js";
import { csv, footer, images } from "./tools.js";

const EFFECT = "Distance is how far apart a word's contexts are, and By chance is what shuffled documents give. "
  + "Effect is the excess: 0 is no change, and 1 is no company in common.";

const verdict = (one) => one.distance != null
  && hint(`Effect ${fixed(one.effect)}: distance ${fixed(one.distance, 3)}, by chance ${fixed(one.expected, 3)}; q ${qValue(one.q)}.`);

/** A word on one side: its lines, its collocates there, and its neighbours. */
const side = (one, label, where, count, collocates, neighbours) => [
  el("h3", {}, word(label), count > 0 && [": ", link(linesOf(one.word, { where }), {}, plural(count, "line"))]),
  collocates?.length > 0 && chips("Collocates", collocates.map((context) => link(linesOf(one.word, { context, where }), {}, word(context)))),
  neighbours?.length > 0 && chips("Neighbours", neighbours.map((other) => link({ ...opening(other), where: where.join("\n") }, {}, word(other)))),
];

export function changeView(about) {
  const title = heading("Change", "The words whose company differs between groups by more than chance. A row shows how.");
  if (!about.filters.length) return { nodes: [title, noColumns()], update() {} };
  const usual = timeline(about).type === "text" ? sides(about) : timeline(about);
  const [compared, followed] = [comparison(about, 20, usual), text("row", "Follow a word")];
  const [list, path] = [new Panel(), new Panel()];
  const detail = card("path", "One word", path.node);
  let listed;

  /** Unless the user set the step, the path takes the one that suits its word. */
  function follow(text, asked) {
    const address = url("change", { ...asked, top: null, word: text, any_step: state().step ? null : "yes" });
    path.show(address, (found) => drawPath(found, asked));
  }

  function drawList(found, asked) {
    const chosen = state().row ?? found.rows[0]?.word;
    if (chosen) follow(chosen, asked);
    if (!found.rows.length) return empty("No word is frequent enough in each group. Lower Min. count.");
    const choice = { to: (one) => ({ row: one.word }), then: () => reveal(detail) };
    const figure = (name, label, digits, kind) => ({ name, title: label, kind, ...choice, show: (one) => fixed(one[name], digits) });
    return [listing(found, [
      { name: "word", title: "Word", ...choice, chosen: (one) => one.word === chosen },
      figure("effect", "Effect", 2), figure("distance", "Distance", 3, "minor"), figure("expected", "By chance", 3, "minor"),
      { name: "q", title: "q", ...choice, show: (one) => qValue(one.q) },
    ], { label: "Change", kind: "tall" }), legend(EFFECT)];
  }

  async function drawPath(found, asked) {
    const [first] = found.rows;
    const onClick = (point) => go(linesOf(first.word, { where: [point.where] }));
    const describe = (point) => `${point.line}, ${point.where}: ${fixed(point.distance, 3)}`;
    const node = found.chart && await chart(found.chart, { width: path.node.clientWidth, height: 220, title: undefined, onClick, describe });
    return [
      el("p", { class: "pair" }, link(opening(first.word), {}, word(first.word))), node,
      found.step != null && `${found.step}` !== `${asked.step}`
        && hint(`The step here is ${found.step}, which suits this word's count. Set Step to give the list and the chart the same groups.`),
      !asked.by && verdict(first),
      scroller("Its company in each group", [
        found.rows.map((one) => [side(one, one.where.join(" and "), one.where, one.count, one.collocates, one.neighbours),
          asked.by && (one.collocates ? verdict(one) : hint("Too rare here to be compared."))]),
        !asked.by && side(first, asked.against ?? "the rest", otherSide(first, asked, found), first.count_against,
          first.collocates_against, first.neighbours_against),
      ]),
      footer(found, node && images(node, "change"), csv(found.rows, "change")),
    ];
  }

  return {
    nodes: [title, row([...compared.controls, followed]), el("div", { class: "grid top" }, card("change", "Words", list.node), detail)],
    update() {
      const { row: chosen, sort } = state();
      const asked = compared.sync();
      followed.sync();
      const address = url("change", asked);
      if (chosen) follow(chosen, asked);
      else if (address !== listed) path.say(empty("Choose a word to see its company in each group."));
      listed = address;
      list.show(address, (found) => drawList(found, asked), [sort, chosen]);
    },
  };
}
