// The kinds of control in the dialog. Each has a `node`, and `get` and `set` for its option.

import { el, refill, word } from "./dom.js";
import { brief } from "./numbers.js";

const ENCODINGS = Object.entries({
  cp1252: "Western European", cp1250: "Central European", cp1257: "Baltic", cp1251: "Cyrillic", "koi8-r": "Russian, Unix",
  cp1253: "Greek", cp1254: "Turkish", cp1255: "Hebrew", cp1256: "Arabic", cp874: "Thai", gb18030: "Chinese",
  big5: "Traditional Chinese", cp932: "Japanese", "euc-jp": "Japanese, Unix", cp949: "Korean", "latin-1": "Western, Unix",
  mac_roman: "Western, old Macintosh", cp850: "Western, DOS", "utf-16-le": "Unicode, 16 bits",
});

export const encodingList = (id) => el("datalist", { id }, ENCODINGS.map(([value, name]) => el("option", { value }, name)));

const labelled = (label, input) => el("label", { class: "field" }, el("span", {}, label), input);

export function text(label, attributes) {
  const input = el("input", { size: 10, spellcheck: "false", autocapitalize: "none", autocomplete: "off", ...attributes });
  return { node: labelled(label, input), input, get: () => input.value, set: (value = "") => (input.value = value) };
}

export function box(label) {
  const input = el("input", { type: "checkbox" });
  return { node: el("label", { class: "box" }, input, label), input, get: () => input.checked, set: (value = false) => (input.checked = value) };
}

/** A menu whose first entry leaves the matter to pmikit. It can be offered more entries. */
export function menu(label, first, entries = []) {
  const input = el("select", {}, el("option", { value: "" }, first));
  const offer = (all) => all.map((one) => [one].flat()).forEach(([value, shown = value]) =>
    [...input.options].some((one) => one.value === value) || input.add(el("option", { value }, shown)));
  offer(entries);
  return {
    node: labelled(label, input), input, offer,
    get: () => input.value,
    set: (value = "") => (offer([value]), (input.value = value)),
    empty: () => (input.length = 1),
    found: (value) => (input.options[0].text = value ? `${value} (${first})` : first),
  };
}

/** The columns to keep. Until one is ticked or unticked, they are those that a build keeps unasked. */
export function keeping(onChange) {
  const [boxes, known] = [el("div"), new Set()];
  let [named, kept] = [undefined, []];
  const choose = (names) => ((named = names), onChange());
  const toggle = (name, on) => {
    kept = [...known].filter((one) => (one === name ? on : kept.includes(one)));
    choose(kept.length ? kept : ["none"]);
  };
  function show(seen) {
    kept = seen?.columns.map(([name]) => name) ?? kept;
    for (const name of seen ? [...kept, ...seen.other_columns] : []) known.add(name);
    refill(boxes, [...known].filter((name) => !seen?.text_columns.includes(name)).map((name) => el("label", { class: "box" },
      el("input", { type: "checkbox", checked: kept.includes(name), "data-key": name, onchange: ({ target }) => toggle(name, target.checked) }), word(name))),
    named && el("button", { type: "button", "data-key": "", onclick: () => choose(undefined) }, "Keep the usual ones"));
    node.hidden = !boxes.hasChildNodes();
  }
  const node = el("fieldset", { hidden: true }, el("legend", {}, "Keep, to filter and compare by"), boxes);
  return { node, show, get: () => named, set: (names) => (named = names), empty: () => ((named = undefined), known.clear()) };
}

/** A button for one file, which is not text to count. */
export function sideFile(label, onFile) {
  const input = el("input", { type: "file", hidden: true, "aria-label": label, onchange: () => input.files.length && onFile(input.files[0]).then(() => (input.value = "")) });
  return [input, el("button", { type: "button", onclick: () => input.click() }, `${label}…`)];
}

/** A menu for each group of files that are not in the encoding of the rest. */
export function fileEncodings(onChange) {
  const node = el("div", { class: "encodings" });
  let groups = [];
  function add(paths, value) {
    const label = ["Encoding of ", word(paths[0]), paths.length > 1 && ` and ${brief(paths.length - 1)} more`];
    const control = menu(el("span", {}, label), "choose one", ENCODINGS.map(([code, name]) => [code, `${name} (${code})`]));
    control.set(value);
    control.input.addEventListener("change", onChange);
    node.append(control.node);
    groups.push({ paths, control });
  }
  const get = () => Object.fromEntries(groups.flatMap(({ paths, control }) => (control.get() ? paths.map((path) => [path, control.get()]) : [])));
  function set(saved = {}) {
    groups = [];
    refill(node);
    Map.groupBy(Object.keys(saved), (path) => saved[path]).forEach(add);
  }
  return {
    node, get, set,
    /** Follow a file to its new path. */
    move(from, to) {
      const { [from]: encoding, ...others } = get();
      if (encoding) set({ ...others, [to]: encoding });
    },
    /** Ask about the files that are `undecoded`, and no longer about others. */
    ask(undecoded) {
      const open = new Set(undecoded);
      for (const { paths, control } of groups) if (!control.get() && !paths.some((path) => open.has(path))) control.node.remove();
      groups = groups.filter(({ control }) => node.contains(control.node));
      for (const { paths } of groups) paths.forEach((path) => open.delete(path));
      if (open.size) add([...open]);
    },
  };
}
