// The collocation network: a small, repeatable spring layout, drawn as SVG.

import { svg } from "./dom.js";
import { brief } from "./numbers.js";

const HEIGHT = 430;
const STEPS = 250;
const SPRING = 90; // pixels

/** Each new word starts beside the one that it grew from, so the picture keeps its shape. */
function graph(rows) {
  const nodes = new Map();
  const node = (name, from = { x: 0, y: 0 }) => {
    const turn = nodes.size * 2.4;
    const reach = nodes.size ? SPRING / 2 : 0;
    const place = { x: from.x * 2 + reach * Math.cos(turn), y: from.y * 2 + reach * Math.sin(turn) };
    if (!nodes.has(name)) nodes.set(name, { name, ...place });
    return nodes.get(name);
  };
  const edges = rows.map((row) => ({ row, a: node(row.word), b: node(row.context, node(row.word)) }));
  return { nodes: [...nodes.values()], edges };
}

function relax({ nodes, edges }) {
  for (let step = 0; step < STEPS; step++) {
    const push = (a, b, force) => {
      const [dx, dy] = [b.x - a.x, b.y - a.y];
      const length = Math.hypot(dx, dy) || 1;
      const move = (Math.max(-8, Math.min(8, force(length))) * (1 - step / STEPS)) / length;
      [a.x, a.y, b.x, b.y] = [a.x - dx * move, a.y - dy * move, b.x + dx * move, b.y + dy * move];
    };
    nodes.forEach((a, n) => nodes.slice(n + 1).forEach((b) => push(a, b, (d) => 9000 / d ** 2)));
    for (const { a, b } of edges) push(a, b, (d) => (SPRING - d) / 15);
  }
}

function fit(nodes, axis, room, margin) {
  const values = nodes.map((node) => node[axis]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const scale = Math.min((room - 2 * margin) / (high - low || 1), 1.8);
  for (const node of nodes) node[axis] = room / 2 + (node[axis] - (low + high) / 2) * scale;
}

/** `grown` lists the words whose collocates are shown; the first is the centre. */
export function network(rows, grown, width, toggle) {
  const { nodes, edges } = graph(rows);
  relax({ nodes, edges });
  const height = Math.max(HEIGHT, 11 * nodes.length);
  fit(nodes, "x", width, 55);
  fit(nodes, "y", height, 25);
  const strongest = Math.max(...rows.map((row) => Math.abs(row.score))) || 1;
  const edge = ({ a, b, row }) =>
    svg("line", {
      x1: a.x, y1: a.y, x2: b.x, y2: b.y, "stroke-width": 0.5 + 2.5 * (row.score / strongest) ** 2,
    }, svg("title", {}, `${row.word} / ${row.context}: ${brief(row.score)}`));
  const pill = ({ name, x, y }) => {
    const half = 10 + 3.7 * name.length;
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle(name);
    };
    return svg("g", {
      transform: `translate(${x} ${y})`, class: name === grown[0] ? "node centre" : "node",
      role: "button", tabindex: 0, "aria-expanded": `${grown.includes(name)}`, "data-key": name,
      onclick: () => toggle(name), onkeydown,
    }, svg("rect", { x: -half, y: -12, width: 2 * half, height: 24, rx: 12 }), svg("text", {}, name));
  };
  return svg("svg", { class: "network", viewBox: `0 0 ${width} ${height}`, role: "group" },
    edges.map(edge), nodes.map(pill));
}
