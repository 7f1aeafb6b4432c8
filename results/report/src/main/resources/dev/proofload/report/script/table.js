// Sortable tables and expandable rows. A row's detail is the row after it.
const detailOf = (row) => (row.nextElementSibling?.classList.contains("detail") ? row.nextElementSibling : null);
const NAMES = new Intl.Collator("en", { numeric: true });

/** A heading sorts one way, then the other, then gives the first order back. Totals stay last. */
function sortable(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows].filter((row) => !row.matches(".detail, .TOTAL")).map((row) => [row, detailOf(row)].filter(Boolean));
  if (rows.length < 2 || table.closest(".detail")) return;
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const figures = heading.classList.contains("figure");
    const orders = figures ? ["descending", "ascending", null] : ["ascending", "descending", null];
    const sort = () => {
      const order = orders[(orders.indexOf(heading.ariaSort) + 1) % 3];
      const sign = { ascending: 1, descending: -1 }[order] ?? 0;
      const keyed = rows.map((pair) => ({ pair, key: (figures ? parse : String)(pair[0].cells[column].textContent) }));
      keyed.sort(({ key: a }, { key: b }) => sign && (figures ? isNaN(a) - isNaN(b) || sign * (a - b) || 0 : sign * NAMES.compare(a, b)));
      headings.forEach((other) => (other.ariaSort = other === heading ? order : null));
      body.prepend(...keyed.flatMap(({ pair }) => pair));
    };
    if (heading.textContent) heading.replaceChildren(element("button", { type: "button", onclick: sort }, heading.textContent));
    if (["p99", "Self"].includes(heading.textContent)) addBars(rows.map(([row]) => row.cells[column]));
  });
}

/** Shows at a glance which row is the slow one. */
function addBars(cells) {
  const values = cells.map((cell) => parse(cell.textContent) || 0);
  const most = values.reduce((a, b) => Math.max(a, b));
  cells.forEach((cell, i) => {
    cell.classList.toggle("bar", values[i] > 0);
    cell.style.setProperty("--share", values[i] / most);
  });
}

function openable(button, onFirstOpen) {
  const detail = detailOf(button.closest("tr"));
  button.addEventListener("click", () => {
    detail.hidden = !detail.hidden;
    button.ariaExpanded = !detail.hidden;
  });
  button.addEventListener("click", () => onFirstOpen(detail), { once: true });
}
