// The settings of a build. A few stand in front. The rest wait under "More settings", until a message names them.

import { el, refill, word } from "./dom.js";
import { box, encodingList, fileEncodings, keeping, menu, sideFile, text } from "./upload_controls.js";

const MAKE_COLUMNS = ["sheet", "format", "delimiter", "no_header"]; // after a change to one, the columns are others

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
    file_encoding: fileEncodings(onChange),
  };
  const { language, column, metadata, unit, lemma_list, keep_columns, file_encoding } = controls;
  const nodes = (...names) => names.map((name) => controls[name].node);
  const group = (title, ...children) => el("fieldset", {}, el("legend", {}, title), el("div", { class: "controls" }, children));
  const front = el("div", { class: "controls" }, language.node, file_encoding.node);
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
    encodingList("encodings"));

  lemma_list.node.append(lemmaFile);
  showLemmaList(draft.lemma_list);
  for (const [name, control] of Object.entries(controls)) {
    control.set(draft.options[name]);
    control.input?.addEventListener("change", () => changed(name));
  }
  bringForward(...Object.keys(draft.options));

  return {
    front, more, choose, columns: keep_columns.node, moveEncoding: file_encoding.move,
    options: () => Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, control.get()])),
    /** Follow an outcome: show what was found, offer its choices, and bring forward what it names. */
    show({ preview, named, files, choices, undecoded }) {
      metadata.offer(files.filter(({ table }) => table).map(({ path }) => path));
      for (const [name, values] of Object.entries(choices)) controls[name]?.offer?.(values);
      file_encoding.ask(undecoded);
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
      if (choices.column && !preview && !column.get()) column.input.options[0].text = "choose one";
      // One encoding for all would garble the files that are right, and a catalogue that was found has its own offer.
      const spared = [undecoded.length && "encoding", preview?.catalogues.length && "metadata"];
      bringForward(...named.filter((name) => !spared.includes(name)), ...Object.keys(choices));
    },
  };
}
