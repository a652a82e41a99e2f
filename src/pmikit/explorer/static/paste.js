// The dialogue that takes pasted text.

import { request } from "./api.js";
import { refill } from "./dom.js";
import { problem } from "./messages.js";
import { changeLibrary, shelf } from "./shelf.js";
import { cleared, go } from "./state.js";

const dialog = document.querySelector("#pasting");
const [text, keep, submit, message, cancel] = ["textarea", "[name=keep]", ".primary", "#paste-problem", "#cancel"]
  .map((selector) => dialog.querySelector(selector));

export function openPaste() {
  keep.closest("label").hidden = !shelf.uploads;
  keep.checked = false;
  dialog.showModal();
}

cancel.addEventListener("click", () => dialog.close());
dialog.addEventListener("submit", async (event) => {
  event.preventDefault();
  submit.disabled = true;
  refill(message);
  try {
    const { name } = await (keep.checked
      ? changeLibrary("POST", "paste", { keep: "yes" }, text.value)
      : request("api/paste", { method: "POST", body: text.value }));
    dialog.close();
    go({ ...cleared(), model: name });
  } catch (error) {
    refill(message, problem(error));
  }
  submit.disabled = false;
});
