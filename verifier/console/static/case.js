// Pointing at a row of the waterfall lights its words in both texts, and the other way round.

let board;

function light(numbers) {
  for (const element of board.querySelectorAll("[data-row], [data-rows]")) {
    const own = (element.dataset.row ?? element.dataset.rows).split(" ");
    element.classList.toggle("lit", own.some((number) => numbers.includes(number)));
  }
  board.classList.toggle("pointing", board.querySelector("mark.lit") !== null);
}

// Only the texts scroll, never the page, or the row would slide from under the pointer.
function reveal() {
  for (const pane of board.querySelectorAll(".reading")) {
    const mark = pane.querySelector(".lit");
    if (!mark) continue;
    const offset = mark.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    if (offset < 0 || offset > pane.clientHeight - 30) pane.scrollTop += offset - pane.clientHeight / 3;
  }
}

function point({ target }) {
  const { row, rows } = target.closest("[data-row], [data-rows]")?.dataset ?? {};
  light((row ?? rows)?.split(" ") ?? []);
  if (row) reveal();
}

function watch() {
  board = document.querySelector(".case");
  board?.addEventListener("mouseover", point);
  board?.addEventListener("focusin", point);
  board?.addEventListener("mouseleave", () => light([]));
  board?.addEventListener("focusout", () => light([]));
}

watch();
document.addEventListener("swapped", watch);
