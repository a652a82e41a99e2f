// Draw a chart of pmikit.plot, in the page's colours and at its panel's width.

import { el } from "./dom.js";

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
    text: { color: ink },
  };
}

/** Return a drawn chart. With no `width`, it keeps its own size, and scrolls. */
export async function chart(spec, { width, onClick, ...changes } = {}) {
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
  view.addEventListener("click", (_, item) => item?.datum?.word != null && onClick?.(item.datum));
  return node;
}
