// The heat map, with cells that can be chosen by mouse, or by the arrow keys and Enter.

import { chart } from "./chart.js";
import { svg } from "./dom.js";

const LARGEST_CELL = 54; // pixels
const MARGINS = 170;

const cellsOf = (node) => [...node.querySelector(".mark-rect.role-mark").children];

/** Enlarge a small table to fill its panel. */
function size(spec, room) {
  const zoom = Math.min(Math.max((room - MARGINS) / spec.width, 1), LARGEST_CELL / 30);
  return { width: spec.width * zoom, height: spec.height * Math.min(zoom, 1.5) };
}

export async function heatmap(spec, room, choose) {
  const node = await chart({ ...spec, ...size(spec, room) }, { onClick: choose });
  const cells = cellsOf(node);
  const width = new Set(cells.map((cell) => cell.__data__.datum.context)).size;
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width };
  cells.forEach((cell, at) => {
    const { datum } = cell.__data__;
    cell.dataset.key = `${datum.word} / ${datum.context}`;
    cell.setAttribute("role", "button");
    cell.setAttribute("aria-label", `${cell.dataset.key}: ${datum.label || "unseen"}`);
    cell.setAttribute("tabindex", at ? -1 : 0);
    cell.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") choose(datum);
      else if (event.key in steps) cells[at + steps[event.key]]?.focus();
      else return;
      event.preventDefault();
    });
  });
  cells[0].parentNode.removeAttribute("aria-hidden");
  return node;
}

/** Draw a frame around the chosen cell, and make it the one that Tab reaches. */
export function frame(node, word, context) {
  node.querySelector(".frame")?.remove();
  if (!node.querySelector("svg")) return;
  const cells = cellsOf(node);
  const chosen = cells.find((cell) => cell.dataset.key === `${word} / ${context}`);
  if (!chosen) return;
  for (const cell of cells) cell.setAttribute("tabindex", cell === chosen ? 0 : -1);
  const { x, y, width, height } = chosen.__data__;
  chosen.parentNode.parentNode.append(svg("rect", { class: "frame", x, y, width, height, rx: 3 }));
}
