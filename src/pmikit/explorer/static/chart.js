// Draw a chart of pmikit.plot, in the page's colours and at its panel's width.

import { el } from "./dom.js";
import { footer, images } from "./tools.js";

let library;

function vega() {
  library ??= new Promise((onload, reject) => {
    const onerror = () => reject(new Error("The charts could not be loaded. Reload this page."));
    document.head.append(el("script", { src: "static/vega.js", onload, onerror }));
  });
  return library;
}

function config(own = {}) {
  const style = getComputedStyle(document.body);
  const [ink, soft, line] = ["--ink", "--soft", "--line"].map((n) => style.getPropertyValue(n));
  const labels = { labelColor: soft, titleColor: soft, labelFontSize: 11, titleFontWeight: 500 };
  return {
    ...own,
    background: "transparent",
    font: style.fontFamily,
    view: { stroke: null },
    title: { ...own.title, color: ink, subtitleColor: soft, fontSize: 14, fontWeight: 600, subtitlePadding: 5 },
    axis: { ...own.axis, ...labels, gridColor: line, domainColor: line, tickColor: line },
    legend: { ...own.legend, ...labels },
    header: { labelColor: ink },
    text: { color: ink },
  };
}

/** Let the keyboard reach the points of a chart: Tab the first, and the arrows the others. */
function reachable(node, describe, choose) {
  const points = [...node.querySelectorAll(".mark-symbol.role-mark > path")];
  const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  points.forEach((point, at) => {
    const { datum } = point.__data__;
    const attributes = { role: "link", tabindex: at ? -1 : 0, "aria-label": describe(datum), "data-key": describe(datum) };
    for (const [name, value] of Object.entries(attributes)) point.setAttribute(name, value);
    point.removeAttribute("aria-roledescription");
    point.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") choose(datum);
      else if (event.key in steps) points[at + steps[event.key]]?.focus();
      else return;
      event.preventDefault();
    });
  });
}

/**
 * Return a drawn chart. With no `width`, it keeps its own size, and scrolls.
 * With `describe`, which names a point, the points are links that call `onClick`.
 */
export async function chart({ cite, notes, ...spec }, { width, onClick, describe, ...changes } = {}) {
  await vega();
  const node = el("div", { class: onClick ? "chart clickable" : "chart" });
  const sized = width ? { width, autosize: { type: "fit-x", contains: "padding" } } : {};
  const title = spec.title && { ...spec.title, limit: width };
  const themed = { ...spec, title, config: config(spec.config) };
  const { view } = await window.vegaEmbed(node, structuredClone({ ...themed, ...sized, ...changes }), {
    actions: false,
    renderer: "svg",
    ast: true, // interpret expressions, for the page may not run text as code
    tooltip: { theme: document.documentElement.dataset.theme },
  });
  for (const part of node.querySelectorAll('[fill^="url("]')) { // Vega names the page's address, which moves
    part.setAttribute("fill", part.getAttribute("fill").replace(/^url\(.*#/, "url(#"));
  }
  const isPoint = (item) => item?.mark?.role === "mark" && !["line", "area"].includes(item.mark.marktype);
  view.addEventListener("click", (_, item) => isPoint(item) && onClick?.(item.datum));
  if (describe) reachable(node, describe, onClick);
  return node;
}

/** A chart with its downloads and its citation. */
export async function figure(spec, name, options) {
  const node = await chart(spec, options);
  return [node, footer(spec, images(node, name))];
}
