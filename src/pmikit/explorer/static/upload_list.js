// The list of files, folder by folder. A file that is unticked is left out.

import { el, redraw, scroller, word } from "./dom.js";
import { brief, plural } from "./numbers.js";

const SHORT = 12; // files, up to which the list starts open

const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

export function fileList(leftOut, { marksNew, onChange }) {
  const [summary, body] = [el("summary"), el("div")];
  const node = el("details", { id: "upload-files", hidden: true }, summary, body);

  function tick(key, paths, ...label) {
    const onchange = () => {
      for (const path of paths) leftOut[input.checked ? "delete" : "add"](path);
      onChange();
    };
    const input = el("input", { type: "checkbox", "data-key": key, "aria-label": key, checked: paths.some((path) => !leftOut.has(path)), onchange });
    input.indeterminate = input.checked && paths.some((path) => leftOut.has(path));
    return el("label", {}, input, label);
  }

  /** `skipped` has pairs of a path and a reason, also for the files inside a zip. Those in `stopping` would stop a build. */
  function show(files, { skipped, stopping, catalogue }) {
    const [reasons, unreadable] = [new Map(skipped), Object.keys(stopping).length];
    const own = new Set(files.map(({ path }) => path));
    const why = (path) => reasons.has(path) && el("span", { class: "tag below" }, `${Object.hasOwn(stopping, path) ? "cannot be read" : "skipped"}: ${reasons.get(path)}`);
    const row = ({ path, new: isNew }) => el("li", {}, tick(path, [path], word(path.slice(folderOf(path).length))),
      marksNew && isNew && el("span", { class: "tag above" }, "new"), path === catalogue && el("span", { class: "tag above" }, "catalogue"), why(path));
    const folders = [...Map.groupBy(files, ({ path }) => folderOf(path))].map(([folder, within]) =>
      (folder ? el("li", {}, tick(folder, within.map(({ path }) => path), el("b", {}, word(folder))), el("ul", {}, within.map(row))) : within.map(row)));
    const packed = [...reasons.keys()].filter((path) => !own.has(path)).map((path) => el("li", {}, word(path), why(path)));
    const counts = { new: marksNew && files.filter((one) => one.new).length, skipped: reasons.size - unreadable, "cannot be read": unreadable, "left out": leftOut.size };
    summary.textContent = [plural(files.length, "file"), ...Object.entries(counts).filter(([, n]) => n).map(([what, n]) => `${brief(n)} ${what}`)].join(", ");
    redraw(body, scroller("Files", el("ul", {}, folders, packed)));
    if (node.hidden) node.open = files.length > 1 && (files.length <= SHORT || reasons.size > 0);
    node.hidden = !files.length;
  }

  return { node, show };
}
