for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.querySelectorAll("thead th")];
  headings.forEach((heading, column) => {
    heading.querySelector("button").addEventListener("click", () => {
      const isFigure = heading.classList.contains("figure"), before = heading.getAttribute("aria-sort");
      const ascending = before ? before === "descending" : !isFigure;
      const value = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent;
      const compare = (x, y) => (isFigure ? x - y : x.localeCompare(y, undefined, { numeric: true }));
      const body = table.tBodies[0];
      body.append(...[...body.rows].sort((x, y) => (ascending ? 1 : -1) * compare(value(x), value(y))));
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    });
  });
}

const search = document.querySelector("#search"), overview = document.querySelector("#overview");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/đ/gi, "d").toLowerCase();
function filter() {
  const wanted = plain(search.value).split(/\s+/), rows = [...document.querySelector("#authors").tBodies[0].rows];
  for (const row of rows) row.hidden = !wanted.every((part) => plain(row.cells[0].textContent).includes(part));
  document.querySelector("#found").textContent = search.value ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
}
search.addEventListener("input", filter);
filter();

function open(author) {
  for (const section of document.querySelectorAll(".author")) section.hidden = section !== author;
  overview.hidden = Boolean(author);
  author?.querySelectorAll("article").forEach(setUp);
}
open(null);

// Links are followed here, since one to a fragment would leave the page inside a notebook's frame.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]') ?? event.target.closest("#authors tbody tr")?.querySelector("a");
  if (!link) return;
  event.preventDefault();
  const target = document.querySelector(link.getAttribute("href"));
  open(target.closest(".author"));
  if (target.matches("details")) target.open = true;
  target.querySelector("summary, a")?.focus();
  target.scrollIntoView({ block: target.matches("tr") ? "center" : "start" });
});

// An author's row follows what was dismissed in their text.
document.addEventListener("scored", (event) => {
  const author = event.target.closest(".author"), row = document.querySelector(`#row-${author.id}`);
  const figures = [...author.querySelectorAll("article")].map((own) => own.figures ?? { words: Number(own.dataset.words) });
  const total = (name) => figures.reduce((sum, own) => sum + (own[name] ?? 0), 0) / (name === "words" ? 1 : total("words") || 1);
  for (const cell of row.querySelectorAll("[data-share]")) {
    cell.dataset.value = total(cell.dataset.share);
    cell.lastChild.textContent = percent(total(cell.dataset.share));
  }
  row.querySelector("meter").value = total("unquoted_outside_readings");
  row.querySelector(".tag").hidden = !figures.some((own) => own.isAdjusted);
});
