// The collocation network, as a tree that grows to both sides. Each word has a place of its own,
// so no two can overlap, and a link to a word that is there already is a fainter line.

import { svg } from "./dom.js";
import { brief } from "./numbers.js";

const ROW = 30; // pixels
const GAP = 34;
const MARGIN = 6;
const SMALLEST = 0.7; // a wide drawing shrinks to this share of its size, and only then scrolls

const ruler = document.createElement("canvas").getContext("2d");

function widthOf(name) {
  ruler.font = `600 13px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(name).width + 18;
}

/** A word hangs from the first word that it was found with. */
function graph(rows) {
  const nodes = new Map();
  const node = (name, parent) => {
    if (!nodes.has(name)) {
      nodes.set(name, { name, parent, children: [], width: widthOf(name) });
      parent?.children.push(nodes.get(name));
    }
    return nodes.get(name);
  };
  const root = node(rows[0].word);
  const edges = [];
  for (let waiting = rows, before = 0; waiting.length !== before; ) { // a branch may have been folded away
    before = waiting.length;
    waiting = waiting.filter((row) =>
      !(nodes.has(row.word) && edges.push({ row, a: node(row.word), b: node(row.context, node(row.word)) })));
  }
  // A link back to a word's parent would lie on the one that leads to it.
  return { root, nodes: [...nodes.values()], edges: edges.filter(({ a, b }) => a !== b && a.parent !== b) };
}

/** Give each leaf a row, and each level a column. */
function layOut(root, branches, side) {
  let rows = 0;
  const levels = [];
  const place = (node, depth) => {
    (levels[depth] ??= []).push(node);
    node.children.forEach((child) => place(child, depth + 1));
    node.y = node.children.length ? (node.children[0].y + node.children.at(-1).y) / 2 : ROW * rows++;
  };
  branches.forEach((node) => place(node, 0));
  let edge = root.width / 2 + GAP;
  for (const level of levels) {
    for (const node of level) Object.assign(node, { x: side * (edge + node.width / 2), y: node.y - (ROW * (rows - 1)) / 2 });
    edge += Math.max(...level.map((node) => node.width)) + GAP;
  }
}

function curve(a, b) {
  const side = Math.sign(b.x - a.x) || Math.sign(a.x) || 1;
  const sameColumn = Math.abs(b.x - a.x) < (a.width + b.width) / 2;
  const [from, until] = [a.x + (side * a.width) / 2, b.x + ((sameColumn ? side : -side) * b.width) / 2];
  const bend = sameColumn ? side * (Math.max(side * from, side * until) + GAP / 2) : (from + until) / 2;
  return `M${from} ${a.y}C${bend} ${a.y} ${bend} ${b.y} ${until} ${b.y}`;
}

/**
 * `grown` lists the words whose collocates are shown; the first is the centre.
 * Return the drawing, its full width, and the words and the rows that are in it.
 */
export function network(rows, grown, toggle, open) {
  const { root, nodes, edges } = graph(rows);
  Object.assign(root, { x: 0, y: 0 });
  [1, -1].forEach((side, n) => layOut(root, root.children.filter((_, at) => at % 2 === n), side));
  const reach = (values) => [Math.min(...values) - MARGIN, Math.max(...values) - Math.min(...values) + 2 * MARGIN];
  const [left, width] = reach(nodes.flatMap((node) => [node.x - node.width / 2 - GAP / 2, node.x + node.width / 2 + GAP / 2]));
  const [top, height] = reach(nodes.flatMap((node) => [node.y - ROW / 2, node.y + ROW / 2]));
  const strongest = Math.max(...edges.map(({ row }) => Math.abs(row.score))) || 1;
  const pressed = (act) => ({
    tabindex: 0, onclick: act,
    onkeydown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      act();
    },
  });
  const edge = ({ a, b, row }) => svg("path", {
    d: curve(a, b), class: b.parent === a ? "edge" : "edge across", role: "link", ...pressed(() => open(row)),
    "stroke-width": 1.5 + 2.5 * (row.score / strongest) ** 2,
  }, svg("title", {}, `${row.word} / ${row.context}: ${brief(row.score)}`));
  const pill = ({ name, x, y, width: own }) => svg("g", {
    transform: `translate(${x} ${y})`, class: name === grown[0] ? "node centre" : "node",
    role: "button", "aria-expanded": `${grown.includes(name)}`, "data-key": name, ...pressed(() => toggle(name)),
  }, svg("rect", { x: -own / 2, y: -12, width: own, height: 24, rx: 12 }), svg("text", {}, name));
  const drawing = svg("svg", {
    class: "network", viewBox: `${left} ${top} ${width} ${height}`, width, height, style: `min-width: ${SMALLEST * width}px`,
    role: "group", "aria-label": "Network",
  }, edges.map(edge), nodes.map(pill));
  return { drawing, width, words: nodes.map((node) => node.name), rows: edges.map(({ row }) => row) };
}
