// The settings of a build. A few stand in front. The rest wait under "More settings", until a message names them.

import { el, refill, word } from "./dom.js";

const ENCODINGS = {
  cp1252: "Western European", cp1250: "Central European", cp1251: "Cyrillic", cp1253: "Greek", cp1254: "Turkish",
  cp1255: "Hebrew", cp1256: "Arabic", mac_roman: "Old Macintosh", gb18030: "Chinese", big5: "Traditional Chinese",
  cp932: "Japanese", cp949: "Korean", "utf-16": "Unicode, 16 bits",
};
const MAKE_COLUMNS = ["sheet", "format", "delimiter", "no_header"]; // after a change to one, the columns are others

const labelled = (label, input) => el("label", { class: "field" }, el("span", {}, label), input);

function text(label, attributes) {
  const input = el("input", { size: 10, spellcheck: "false", autocapitalize: "none", autocomplete: "off", ...attributes });
  return { node: labelled(label, input), input, get: () => input.value, set: (value = "") => (input.value = value) };
}

function box(label) {
  const input = el("input", { type: "checkbox" });
  return { node: el("label", { class: "box" }, input, label), input, get: () => input.checked, set: (value = false) => (input.checked = value) };
}

/** A menu whose first entry leaves the matter to pmikit. It can be offered more entries. */
function menu(label, first, entries = []) {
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
function keeping(onChange) {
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
function sideFile(label, onFile) {
  const input = el("input", { type: "file", hidden: true, "aria-label": label, onchange: () => input.files.length && onFile(input.files[0]).then(() => (input.value = "")) });
  return [input, el("button", { type: "button", onclick: () => input.click() }, `${label}…`)];
}

/** `put(file, values)` sends one more file, and gives its path there. `onChange` asks for another preview. */
export function buildSettings({ formats, languages }, draft, { put, onChange, open }) {
  const controls = {
    language: menu("Language", "automatic", [...languages, ["none", "none: neutral rules"]]),
    sheet: menu("Sheet", "automatic"),
    column: menu("Text column", "automatic"),
    metadata: menu("Catalogue", "none"),
    path_columns: text("Columns in file names", { size: 18, placeholder: "{year}-{speaker}" }),
    unit: menu("Unit", "automatic", [["line", "line or row"], "sentence", "paragraph", "file"]),
    tokenizer: menu("Words", "automatic", [["social", "social: keep links and emoji"], ["segment", "segment: text without spaces"], ["whitespace", "whitespace: split at spaces"]]),
    min_count: text("Min. count", { type: "number", min: 1, placeholder: 5 }),
    format: menu("Format", "automatic", formats),
    encoding: text("Encoding", { placeholder: "utf-8", list: "encodings" }),
    delimiter: text("Separator", { placeholder: "automatic" }),
    basket_column: text("Basket column"),
    attributes: text("Fields of a line", { size: 14, placeholder: "word,pos,lemma" }),
    no_header: box("No header"),
    keep_case: box("Keep capitals"),
    drop_duplicates: box("Drop duplicates"),
    keep_boilerplate: box("Keep boilerplate"),
    skip_malformed: box("Skip what cannot be read"),
    lemma_list: box("Lemma list"),
    keep_columns: keeping(onChange),
  };
  const { language, sheet, column, metadata, unit, lemma_list, keep_columns } = controls;
  const nodes = (...names) => names.map((name) => controls[name].node);
  const group = (title, ...children) => el("fieldset", {}, el("legend", {}, title), el("div", { class: "controls" }, children));
  const front = el("div", { class: "controls" }, language.node);
  const lemmaFile = el("small");

  function bringForward(...names) {
    const focused = document.activeElement;
    for (const { node, input } of names.map((name) => controls[name] ?? {})) if (input && !front.contains(node)) front.append(node);
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  }

  function changed(name) {
    if (MAKE_COLUMNS.includes(name)) [column, keep_columns].forEach((one) => one.empty());
    if (name === "column") keep_columns.set(undefined);
    onChange();
  }

  function choose(name, value) {
    controls[name].set(value);
    bringForward(name);
    changed(name);
  }

  function showLemmaList(path) {
    lemma_list.node.hidden = !path;
    refill(lemmaFile, path && word(path));
  }

  const more = el("details", { open }, el("summary", {}, "More settings"),
    group("Columns for the files", metadata.node,
      sideFile("Add a catalogue", (file) => put(file).then((path) => path && choose("metadata", path))), nodes("path_columns")),
    group("Counting", nodes("unit", "tokenizer", "min_count", "keep_case", "drop_duplicates", "keep_boilerplate"),
      sideFile("Add a lemma list", (file) => put(file, { lemma_list: "yes" }).then((path) => path && (showLemmaList(path), choose("lemma_list", true)))),
      lemma_list.node),
    group("Reading", nodes("format", "encoding", "delimiter", "basket_column", "attributes", "no_header", "skip_malformed")),
    el("datalist", { id: "encodings" }, Object.entries(ENCODINGS).map(([value, name]) => el("option", { value }, name))));

  lemma_list.node.append(lemmaFile);
  showLemmaList(draft.lemma_list);
  for (const [name, control] of Object.entries(controls)) {
    control.set(draft.options[name]);
    control.input?.addEventListener("change", () => changed(name));
  }
  bringForward(...Object.keys(draft.options));

  return {
    front, more, choose, columns: keep_columns.node,
    options: () => Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, control.get()])),
    /** Follow an outcome: show what was found, offer its choices, and bring forward what it names. */
    show({ preview, problem, named, files }) {
      metadata.offer(files.filter(({ table }) => table).map(({ path }) => path));
      const asked = [sheet, column].find((one) => one === controls[problem?.option]);
      asked?.offer(problem.choices);
      if (preview) {
        if (!language.get()) language.found(preview.language);
        if (!unit.get()) unit.found(preview.unit);
        if (!column.get()) column.found(preview.text_columns.join(", "));
      }
      if (preview?.text_columns.length) {
        column.offer([...preview.text_columns, ...preview.columns.map(([name]) => name), ...preview.other_columns]);
        bringForward("column");
      }
      if (preview?.duplicates) bringForward("drop_duplicates");
      if (preview?.text_columns.length || keep_columns.get()) keep_columns.show(preview);
      else keep_columns.node.hidden = true;
      bringForward(...named, problem?.option);
    },
  };
}
