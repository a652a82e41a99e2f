// A part of the page that has its own request, and shows its own waiting and its own errors.

import { answer } from "./api.js";
import { el, problem, refill } from "./dom.js";

export class Panel {
  #wanted = null;
  #working = false;
  #kept = {};

  constructor(attributes = {}) {
    this.node = el("div", { ...attributes, class: `panel ${attributes.class ?? ""}` });
  }

  /**
   * Show `draw(...answers)` for some addresses. It is drawn again only if they, or `also`, change.
   * One request is out at a time, so a slider that moves quickly skips values and builds no queue.
   */
  show(addresses, draw, also = null) {
    const key = JSON.stringify([addresses, also, document.documentElement.dataset.look]);
    if (key === this.#wanted?.key) return;
    this.#wanted = { key, addresses: [addresses].flat(), draw };
    if (!this.#working) this.#work();
  }

  async #work() {
    this.#working = true;
    this.node.setAttribute("aria-busy", "true");
    for (let job; job !== this.#wanted; ) {
      job = this.#wanted;
      try {
        refill(this.node, await job.draw(...(await this.#answers(job))));
      } catch (error) {
        if (job === this.#wanted) refill(this.node, problem(error));
      }
    }
    this.#working = false;
    this.node.removeAttribute("aria-busy");
  }

  async #answers(job) {
    const onWait = (message) => {
      if (!this.node.querySelector(".waiting")) {
        refill(this.node, el("p", { class: "waiting", role: "status" }, message));
      }
      return job === this.#wanted && this.node.isConnected;
    };
    const answers = await Promise.all(
      job.addresses.map((address) => this.#kept[address] ?? answer(address, onWait)),
    );
    if (answers.some((body) => body.waiting)) throw new Error("No longer wanted.");
    this.#kept = Object.fromEntries(job.addresses.map((address, n) => [address, answers[n]]));
    return answers;
  }
}
