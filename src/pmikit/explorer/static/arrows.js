// A list is one stop for the Tab key, however many links it has. The arrow keys move within it.

const STEPS = {
  ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
  PageUp: [-10, 0], PageDown: [10, 0], Home: [-Infinity, 0], End: [Infinity, 0],
};

const within = (all, at) => all[Math.min(Math.max(at, 0), all.length - 1)];

/** Take the links and buttons in some `rows` of a table. Tab reaches the one that was last used. */
export function byArrows(table, rows) {
  const grid = rows.map((row) => [...row.querySelectorAll("a, button")]).filter((row) => row.length);
  const all = grid.flat();
  if (!all.length) return table;
  let stop = all.find((one) => one.hasAttribute("aria-current")) ?? all.find((one) => one.closest("td")) ?? all[0];
  for (const one of all) one.tabIndex = one === stop ? 0 : -1;
  table.classList.add("arrows");
  table.addEventListener("focusin", ({ target }) => {
    if (!all.includes(target)) return;
    stop.tabIndex = -1;
    (stop = target).tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    const at = grid.findIndex((row) => row.includes(event.target));
    if (at < 0 || !(event.key in STEPS) || event.altKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const [down, right] = STEPS[event.key];
    const forwards = event.target.closest("[dir=rtl]") ? -right : right;
    within(within(grid, at + down), grid[at].indexOf(event.target) + forwards).focus();
  });
  return table;
}
