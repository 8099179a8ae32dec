// A table that is too wide for its place is first set tighter, and then stacked: each row a card
// whose cells carry their column's heading. Without this script it scrolls sideways.

const isTooWide = (table) => table.offsetWidth > table.parentElement.clientWidth + 1;

function labelCells(table) {
  const headings = [...(table.tHead?.rows[0].cells ?? [])].flatMap((cell) => Array(cell.colSpan).fill(cell.textContent.trim()));
  for (const row of table.querySelectorAll(":scope > :not(thead) > tr")) {
    let column = 0;
    for (const cell of row.cells) {
      if (cell.colSpan === 1 && headings[column]) cell.dataset.label = headings[column];
      cell.classList.toggle("lengthy", cell.colSpan > 1 || (!cell.matches(".num") && cell.textContent.trim().length > 24) || cell.querySelector("form") !== null);
      column += cell.colSpan;
    }
  }
}

function fitTables() {
  const tables = [...document.querySelectorAll("table.data")];
  tables.forEach((table) => table.classList.remove("tight", "stacked"));
  tables.filter(isTooWide).forEach((table) => table.classList.add("tight"));
  for (const table of tables.filter(isTooWide)) {
    labelCells(table);
    table.classList.replace("tight", "stacked");
  }
}

let fittedAt = innerWidth;
// A phone resizes as its address bar slides away, and fitting again then would move the page.
addEventListener("resize", () => {
  if (innerWidth !== fittedAt) fitTables();
  fittedAt = innerWidth;
});
document.addEventListener("toggle", fitTables, true);
document.fonts.addEventListener("loadingdone", fitTables);
new MutationObserver(fitTables).observe(document.body, { childList: true, subtree: true });
fitTables();
