// What the Keywords and Change views share: the two sides, and how to reach their lines.

import { choice, field, numbers, sync, text } from "./controls.js";
import { hint } from "./dom.js";
import { grouping } from "./grouping.js";
import { fixed } from "./numbers.js";
import { state, tests } from "./state.js";

/** `usual` is the column that makes the groups, unless the filter or the user says otherwise. */
export function comparison(about, least, usual) {
  const groups = grouping(about, { none: "the filter, against the rest", steps: "wide_step" });
  const against = text("against", "Against", { placeholder: "the rest, or a test such as year<1900" });
  const others = [
    field("min", "Min. count", { type: "number", min: 1, placeholder: least }),
    numbers("top", "Rows", [25, 100, 1000]),
    choice("document", "Document", [["", "automatic"], ["unit", "each unit"], ...about.filters.map(({ name }) => [name, name])], ""),
  ];
  return {
    controls: [...groups.controls, against, ...others],
    /** Follow the address, and return what to ask for. */
    sync() {
      const asked = groups.sync(tests().length ? null : usual);
      sync([against, ...others]);
      against.node.hidden = Boolean(asked.by);
      const { min, top, document } = state();
      return { ...asked, against: asked.by ? null : state().against, min_count: min, top, document };
    },
  };
}

export const qValue = (q) => (q != null && q < 0.001 ? "< 0.001" : fixed(q, 3));

/** Say what the columns mean: a view's own, and then q. */
export const legend = (own) => hint(own, " q is the false discovery rate: if you trust every row with q under 0.05, "
  + "expect at most about 5% of them to be there by chance. It allows for the many words that were tested.");

/** The tests of the other side of a row. */
export function otherSide({ where }, { by, against }, { rests }) {
  return against ? [against] : [...(by ? tests() : []), rests[where.join("\n")]];
}
