// Light or dark, and the width of the page. Charts are drawn again when either changes.

const SETTLE = 150; // milliseconds after the last resize

export function startLook(button, redraw) {
  const { dataset } = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const set = () => {
    dataset.theme = localStorage.getItem("theme") ?? (dark.matches ? "dark" : "light");
    dataset.look = `${dataset.theme} ${innerWidth}`;
  };
  const change = () => {
    set();
    redraw();
  };
  let timer;
  set();
  dark.addEventListener("change", change);
  addEventListener("resize", () => {
    clearTimeout(timer);
    timer = setTimeout(change, SETTLE);
  });
  button.addEventListener("click", () => {
    localStorage.setItem("theme", dataset.theme === "dark" ? "light" : "dark");
    change();
  });
}
