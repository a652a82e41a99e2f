// What stands under every result: its downloads, and the command and the call that give it.

import { url } from "./api.js";
import { el, hint } from "./dom.js";

const PAINT = ["fill", "stroke", "stroke-opacity", "opacity", "font-family", "font-size", "font-weight",
  "text-anchor", "dominant-baseline"];

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

const button = (text, onclick) => el("button", { type: "button", "data-key": text, onclick }, text);

/** Spread nested values over columns, as the command line does. */
function flat(value, name = "") {
  const nested = Array.isArray(value) ? value.some((one) => typeof one === "object") : value && typeof value === "object";
  if (!nested) return [[name, Array.isArray(value) ? value.join(name === "where" ? " and " : " ") : value]];
  return Object.entries(value).flatMap(([key, one]) =>
    flat(one, [name, Array.isArray(value) ? +key + 1 : key].filter(Boolean).join(".")));
}

/** A word that a spreadsheet would run as a formula gets an apostrophe. */
function cell(value) {
  if (typeof value !== "string") return `${value ?? ""}`;
  const safe = /^[\t\r]|^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** Download rows, in the order given. */
export const csv = (rows, name) => button("Download CSV", () => {
  const records = rows.map((row) => new Map(flat(row)));
  const header = [...new Set(records.flatMap((record) => [...record.keys()]))];
  const lines = [header, ...records.map((record) => header.map((key) => record.get(key)))];
  save(new Blob(["\ufeff", ...lines.map((line) => `${line.map(cell).join(",")}\n`)], { type: "text/csv" }), `${name}.csv`);
});

/** A copy of a drawing that needs none of the page's styles. */
function standalone(drawing) {
  const copy = drawing.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((part, n) => {
    const style = getComputedStyle(part);
    for (const name of PAINT) copies[n].style.setProperty(name, style.getPropertyValue(name).replace(/url\(".*#/, 'url("#'));
  });
  copy.querySelector(".frame")?.remove();
  copy.style.background = getComputedStyle(document.body).getPropertyValue("--card");
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
}

async function asPng(drawing) {
  const image = el("img", { src: URL.createObjectURL(standalone(drawing)) });
  await image.decode();
  const canvas = el("canvas", { width: 2 * image.naturalWidth, height: 2 * image.naturalHeight });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** Download the drawing in a node. */
export const images = (node, name) => [
  button("SVG", () => save(standalone(node.querySelector("svg")), `${name}.svg`)),
  button("PNG", async () => save(await asPng(node.querySelector("svg")), `${name}.png`)),
];

const code = (label, text) => [el("h3", {}, label), el("pre", { tabindex: 0, role: "group", "aria-label": label }, text)];

/** The caption of an answer, some downloads, and how to get it outside the page. */
export const footer = ({ caption, cite }, ...downloads) => [
  caption && hint(caption),
  el("div", { class: "downloads" }, downloads,
    cite && el("details", { class: "cite" }, el("summary", {}, "Command and Python"),
      cite.download && hint("First ", el("a", { href: url(cite.download, { where: null, layer: null }), download: cite.download },
        `download ${cite.download}`), ", and run these in the same folder."),
      code("Command", cite.command), code("Python", cite.python))),
];
