// The controls that choose groups: a column, and the width of its bins.

import { choice, field } from "./controls.js";
import { empty } from "./dom.js";
import { go, state } from "./state.js";

export const NONE = "-";

export const noColumns = () => empty("This needs groups, and the corpus has no columns. "
  + "Build it from a table and keep some columns, or from several files.");

/** `none` is the label of the choice of no column, and `steps` names the column's usual step. `more` are not columns. */
export function grouping(about, { none, steps = "step", more = [] }) {
  const columns = [...about.filters, ...more.filter(({ name }) => !about.filters.some((one) => one.name === name))];
  const options = columns.map(({ name }) => [name, name]);
  const by = choice("by", "By", none ? [[NONE, none], ...options] : options);
  const step = field("step", "Step", { size: 6 });
  by.node.addEventListener("change", () => go({ step: null, group: null }, { replace: true }));
  return {
    controls: [by, step],
    /** Follow the address, and return what to ask for. */
    sync(usual) {
      const name = state().by ?? usual?.name ?? NONE;
      const column = columns.find((one) => one.name === name);
      const width = state().step ?? column?.[steps] ?? "";
      by.sync(name);
      step.sync();
      step.node.querySelector("input").placeholder = column?.[steps] ?? "each value"; // what an empty field stands for
      step.node.hidden = !column || column.type === "text";
      return name === NONE ? {} : { by: name, step: width };
    },
  };
}

/** The group that the address names, if a row has it. Another filter or step may have taken it away. */
export const chosenGroup = (rows) => (rows.some((one) => `${one.group}` === state().group) ? state().group : null);

export const timeline = (about) => about.filters.find((one) => one.type !== "text") ?? about.filters[0];

/** A column with few values makes the plainest comparison. */
export const sides = (about) =>
  about.filters.find((one) => one.type === "text" && one.distinct > 1 && one.distinct <= 10) ?? timeline(about);
