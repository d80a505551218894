// Sorts and searches the table of marks. Without it the table is simply complete.
const SHOWN = 100;
// Set before the table is parsed, so that a large class is never laid out whole.
document.documentElement.classList.add("brief");

addEventListener("DOMContentLoaded", () => {
  const table = document.querySelector("#marks");
  const search = document.querySelector("#search");
  const count = document.querySelector("#count");
  const more = document.querySelector("#more");
  const body = table.tBodies[0];
  const headers = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const rows = [...body.rows].map((row) => ({ row, name: folded(row.cells[0].textContent) }));

  function show() {
    const words = folded(search.value).split(/\s+/);
    const found = rows.filter(({ name }) => words.every((word) => name.includes(word)));
    const fragment = new DocumentFragment();
    body.replaceChildren();
    for (const { row } of found) fragment.append(row);
    body.append(fragment);
    report(found.length);
  }

  function report(found) {
    const cut = found > SHOWN && document.documentElement.classList.contains("brief");
    count.textContent = `Showing ${cut ? SHOWN : found} of ${rows.length}`;
    more.hidden = !cut;
  }

  function sort(header) {
    const column = header.cellIndex;
    const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    for (const entry of rows) {
      // Missing work sorts below zero; an open mark is no number, and goes last either way.
      const text = entry.row.cells[column].textContent;
      entry.mark = text === "none" ? -1 : parseFloat(text);
    }
    const byName = (a, b) => direction * collator.compare(a.name, b.name);
    const byMark = (a, b) => isNaN(a.mark) - isNaN(b.mark) || direction * (a.mark - b.mark) || 0;
    rows.sort(column === 0 ? byName : byMark);
    show();
  }

  for (const header of headers) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => sort(header));
  }
  body.addEventListener("click", ({ target }) => {
    const cell = target.closest("td");
    const anchor = cell && headers[cell.cellIndex].dataset.anchor;
    if (anchor) location.href = `${cell.parentNode.querySelector("a").href}#${anchor}`;
  });
  more.addEventListener("click", () => {
    document.documentElement.classList.remove("brief");
    report(body.rows.length);
  });
  search.addEventListener("input", show);
  document.querySelector("#tools").hidden = false;
  table.classList.add("live");
  report(rows.length);
});
