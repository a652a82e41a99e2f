// A table of results, whose headings sort it and whose cells are links.

import { byArrows } from "./arrows.js";
import { el, scroller, word } from "./dom.js";
import { brief } from "./numbers.js";
import { link, state } from "./state.js";
import { csv, footer } from "./tools.js";

export const bar = (value, largest, text) =>
  el("span", { class: "bar", style: `--share: ${Math.max(value / largest, 0) || 0}` }, text);

function sorted(rows, sort) {
  const [by, sign] = sort.startsWith("-") ? [sort.slice(1), -1] : [sort, 1];
  const order = (a, b) =>
    (a == null) - (b == null) || sign * (typeof a === "string" ? a.localeCompare(b) : a - b) || 0;
  return rows.some((row) => by in row) ? [...rows].sort((a, b) => order(a[by], b[by])) : rows;
}

/**
 * A column has a `name` and a `title`; `to(row)`, the changes that its link makes; and may have
 * `show(row)`, `chosen(row)`, `then` and a `kind`. `sort` names the order in the address.
 */
export function table(rows, columns, { label, sort: key = "sort", usual = "", kind } = {}) {
  const sort = (key && state()[key]) ?? usual;
  const shown = sorted(rows, sort || "");
  const isText = ({ name }) => typeof rows.find((row) => row[name] != null)?.[name] !== "number";
  const classes = (column) => [column.name, column.kind, isText(column) && "text"].filter(Boolean).join(" ");
  const head = (column) => {
    const { name, title } = column;
    const order = { [name]: "ascending", [`-${name}`]: "descending" }[sort];
    const next = (order ? order === "ascending" : !isText(column)) ? `-${name}` : name;
    return el("th", { class: classes(column), "aria-sort": order },
      key ? link({ [key]: next }, { "data-key": `sort ${name}` }, title) : title);
  };
  const cell = (row, column, n) => {
    const value = row[column.name];
    const content = column.show?.(row) ?? (typeof value === "string" ? word(value) : brief(value));
    const changes = value != null && column.to?.(row);
    const own = row[columns[0].name];
    const attributes = { "data-key": n ? `${own} ${column.name}` : own, "aria-current": column.chosen?.(row) && "true", then: column.then };
    return el("td", { class: classes(column) }, changes ? link(changes, attributes, content) : content, column.after?.(row));
  };
  const node = el("table", { class: "rows" },
    el("thead", {}, el("tr", {}, columns.map(head))),
    el("tbody", {}, shown.map((row) => el("tr", {}, columns.map((column, n) => cell(row, column, n))))));
  return { node: scroller(label, byArrows(node, [...node.rows]), kind), shown };
}

/** A table with its caption, its download and its citation. */
export function listing(found, columns, options) {
  const { node, shown } = table(found.rows, columns, options);
  return [node, footer(found, csv(shown, options.label.toLowerCase()))];
}
