// The lines of the chosen row of a table.
// The address names only the row. Its tests come from the answer on screen, so the two cannot disagree.

import { card, empty, hint, word } from "./dom.js";
import { showLines } from "./lines.js";
import { brief, plural } from "./numbers.js";
import { Panel } from "./panel.js";

/** `prompt` stands in the card while no row is chosen. */
export function chosenLines(prompt) {
  const panel = new Panel();
  const clear = () => panel.say(empty(prompt));
  let asked;
  return {
    node: card("lines", "Lines", panel.node),
    /** Drop the lines of an earlier table, when another is asked for. */
    follow(address) {
      if (address !== asked) clear();
      asked = address;
    },
    /** Show the lines of a row, or of none. `name` is its heading, and `values` say what else they must match. */
    show(row, text, values = {}, name = word(text)) {
      if (!row) return clear();
      const { where = [], context, position } = values;
      showLines(panel, text, values, ({ total }) => hint(name, context && [" with ", word(context), " nearby"],
        where.length > 0 && [" where ", word(where.join(" and "))],
        position && `, in ${position.replace("-", "% to ")}% of each document`, `: ${plural(total, "line")}`,
        total > row.count && `. The table counts the ${brief(row.count)} that stand outside joined phrases.`));
    },
  };
}
