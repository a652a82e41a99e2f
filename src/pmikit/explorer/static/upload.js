// The dialog that takes the user's files, shows their preview and builds a corpus of them.

import { request } from "./api.js";
import { el, hint, refill, word } from "./dom.js";
import { problem, waiting } from "./messages.js";
import { cleared, go } from "./state.js";
import { beginDraft, parcels } from "./upload_draft.js";
import { fileList } from "./upload_list.js";
import { catalogueOffer, changedFiles, counted, faults, obstacles, remarks } from "./upload_preview.js";
import { buildSettings } from "./upload_settings.js";
import { chosen, dropped, folderOf, inside, titleOf } from "./upload_sources.js";

let headers;
let opened; // the dialog that is open. Each is made afresh, so no setting outlives its files

function picker(text, label, attributes, take) {
  const onchange = () => {
    if (input.files.length) take(chosen(input.files));
    input.value = "";
  };
  const input = el("input", { type: "file", hidden: true, "aria-label": label, onchange, ...attributes });
  return [el("button", { type: "button", onclick: () => input.click() }, text), input];
}

/** Open the dialog. The `mode` is "new" or, for a `corpus` of the library, "add" or "rebuild". */
export function openUpload({ corpus, mode = "new" } = {}) {
  if (opened) return;
  const [{ id, name }, rebuild] = [corpus ?? {}, mode === "rebuild"];
  const [body, status, refusal] = [el("div"), el("div", { id: "upload-status" }), el("div", { id: "upload-refusal" })];
  const dropHere = el("span", {}, "or drop them here");
  const build = el("button", { type: "button", class: "primary", disabled: true, onclick: startBuild }, rebuild ? "Rebuild" : "Build");
  const cancel = el("button", { type: "button", onclick: () => (stop ? stop() : dialog.close()) }, "Cancel");
  const fields = el("fieldset", {},
    !rebuild && el("div", { class: "dropping" },
      picker("Choose files", "Your files", { multiple: true }, take), picker("Choose a folder", "Your folder", { webkitdirectory: true }, take),
      dropHere,
      hint("Text, Word, PDF, web pages, Excel, CSV and more, also in a zip. Copies are kept in your library, on this computer.")),
    body);
  const dialog = el("dialog", { id: "uploading", "aria-labelledby": "upload-title", onclose: finish },
    el("h2", { id: "upload-title" }, id ? [rebuild ? "Rebuild " : "Add files to ", word(name)] : "Open your files"),
    fields, el("footer", {}, refusal, status, el("div", { class: "buttons" }, cancel, build)));
  let work; // the draft, and the parts of the dialog that belong to it
  let stop; // ends the sending or the building that is going on
  let turn = 0; // only the last preview is shown

  /** Do something during which nothing can be changed. */
  async function alone(task, onStop) {
    const focused = document.activeElement;
    [stop, fields.disabled, build.disabled, cancel.textContent] = [onStop, true, true, "Stop"];
    cancel.focus({ preventScroll: true });
    refill(refusal);
    turn += 1;
    try {
      return await task();
    } catch (error) {
      refill(status, error.name === "AbortError" ? hint("Stopped.") : problem(error));
    } finally {
      [stop, fields.disabled, build.disabled, cancel.textContent] = [null, false, !work, "Cancel"];
      focused.focus({ preventScroll: true });
    }
  }

  function sending(task) {
    const sender = new AbortController();
    return alone(() => task(sender.signal), () => sender.abort());
  }

  function forget() {
    work?.draft.discard();
    work = null;
    refill(body);
  }

  async function begin(offered, sources = []) {
    const draft = await beginDraft(headers, id ? { corpus: id, adding: rebuild ? null : "yes" } : { folder: folderOf(sources) });
    const put = (file, values) => sending(async (signal) => (await draft.put(file, { file: file.name, ...values }, signal)).path);
    const settings = buildSettings(offered, draft, { put, onChange: preview, open: rebuild });
    const leftOut = new Set(draft.left_out);
    const list = fileList(leftOut, { marksNew: Boolean(id), onChange: preview });
    const title = el("input", { dir: "auto", maxlength: 200, value: id ? name : titleOf(sources) });
    const [offers, shown] = [el("div"), el("div", { id: "preview", class: "panel" })];
    const choices = () => ({ options: settings.options(), left_out: [...leftOut], name: title.value });
    if (!id) {
      settings.front.prepend(el("label", { class: "field wide" }, el("span", {}, "Name"), title));
      dropHere.textContent = "or drop them here, in place of these";
    }
    const [earlier, changed] = [new Map(), el("div")];
    /** Files have changed, so their earlier copies start unticked, and take their encodings with them. */
    function setAside(copies) {
      for (const [copy, path] of Object.entries(copies).filter(([one]) => !earlier.has(one))) {
        earlier.set(copy, path);
        leftOut.add(copy);
        settings.moveEncoding(path, copy);
      }
      refill(changed, changedFiles([...new Set(earlier.values())]));
    }
    work = { draft, settings, list, offers, shown, choices, setAside };
    refill(body, list.node, changed, offers, settings.front, settings.columns, shown, settings.more);
    if (!dialog.open) forget();
  }

  /** Files for a new corpus take the place of any earlier ones. Those for a corpus of the library add up. */
  async function take(sources) {
    await ready;
    const obstacle = (stop && "the dialog was busy. Drop them again when it has finished.")
      || (rebuild && 'Rebuild takes none. Cancel it, and click "Add files".') || (!sources.length && "the folder holds none.");
    if (obstacle) return refill(refusal, problem(new Error(`No files were taken, because ${obstacle}`)));
    const sent = await sending(async (signal) => {
      refill(status, waiting({ waiting: "Taking the files." }));
      const offered = await request("api/uploads", { headers });
      const all = parcels(sources, offered);
      if (!id) forget();
      if (!work) await begin(offered, sources);
      try {
        signal.throwIfAborted();
        const placed = all.map(({ file, path }) => ({ file, path: inside(work.draft.folder, path) }));
        // A file from a folder is known by its path. One that is chosen alone may only share a name.
        const newer = all.every(({ path }) => path.includes("/"));
        const earlier = await work.draft.putAll(placed, newer, signal, (step) => refill(status, waiting(step)));
        work?.setAside(earlier);
      } catch (error) {
        forget(); // a part of the files must not pass for all of them
        throw error;
      }
      return true;
    });
    if (sent) preview();
  }

  /** A build that fails tells nothing of each file, so what is `known` of them comes from the last preview. */
  function show(outcome, known = outcome.preview) {
    const { settings, list, offers, shown } = work;
    const { preview: seen, problem: fault, files } = outcome;
    const { metadata, skip_malformed } = settings.options();
    const isAdded = (path) => id && files.some((one) => one.new && one.path === path);
    const catalogue = known?.catalogues.find((path) => !metadata || isAdded(path));
    const stopping = (!skip_malformed && known?.faults) || {};
    work.known = known;
    settings.show(outcome);
    list.show(files, { skipped: known?.skipped ?? [], stopping, catalogue: metadata });
    refill(offers, catalogue && catalogueOffer(catalogue, () => settings.choose("metadata", catalogue)));
    refill(shown, seen ? [obstacles(Object.values(stopping)), remarks(outcome.notes), counted(seen)] : faults(fault));
    refill(status);
    shown.removeAttribute("aria-busy");
    if (fault) shown.scrollIntoView({ block: "nearest" });
  }

  async function preview() {
    const mine = (turn += 1);
    work.known = undefined;
    work.shown.setAttribute("aria-busy", "true");
    try {
      const outcome = await work.draft.run("preview", work.choices(), (body) => mine === turn && (refill(status, waiting(body)), true));
      if (outcome.built) openBuilt(outcome.built); // the files were a saved model
      else if (mine === turn && !outcome.stopped) show(outcome);
    } catch (error) {
      if (mine === turn) refill(status, problem(error));
    }
  }

  /** A build that is stopped is still awaited, because it may have been saved by then. */
  async function startBuild() {
    const { draft, choices } = work;
    const tell = (step) => (refill(status, waiting(step)), true);
    tell({ waiting: "Building." });
    const outcome = await alone(() => draft.run("build", choices(), tell), draft.stop);
    if (outcome?.problem && work) show(outcome, work.known);
    if (outcome?.stopped) refill(status, hint("Stopped."));
    if (outcome?.stopped && work && !work.known) preview(); // the build cut the last one short
    if (outcome?.built) openBuilt(outcome.built);
  }

  function openBuilt(model) {
    dialog.close();
    dispatchEvent(new Event("library-changed"));
    go({ ...cleared(), model });
  }

  function finish() {
    stop?.();
    turn += 1;
    forget();
    dialog.remove();
    opened = null;
  }

  // Escape must not throw away a long build.
  dialog.addEventListener("cancel", (event) => stop && event.preventDefault());
  opened = { take, leave: () => stop || forget() };
  document.body.append(dialog);
  dialog.showModal();
  const ready = id && sending(async () => begin(await request("api/uploads", { headers }))).then(() => work && preview());
}

export function startUpload({ token }) {
  headers = { "x-pmikit-token": token };
  // Both, or a drop is lost if the page has just changed under the pointer.
  for (const name of ["dragenter", "dragover"]) addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", async (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    openUpload();
    opened.take(await dropped(event.dataTransfer));
  });
  addEventListener("pagehide", () => opened?.leave());
}
