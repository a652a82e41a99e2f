// The dialogue that takes pasted text.

import { request } from "./api.js";
import { refill } from "./dom.js";
import { problem } from "./messages.js";
import { cleared, go } from "./state.js";

export function startPaste(opener, dialog) {
  const [text, submit, message, cancel] = ["textarea", ".primary", "#paste-problem", "#cancel"]
    .map((selector) => dialog.querySelector(selector));
  opener.hidden = false;
  opener.addEventListener("click", () => dialog.showModal());
  cancel.addEventListener("click", () => dialog.close());
  dialog.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    refill(message);
    try {
      const { name } = await request("api/paste", { method: "POST", body: text.value });
      dialog.close();
      go({ ...cleared(), model: name });
    } catch (error) {
      refill(message, problem(error));
    }
    submit.disabled = false;
  });
}
