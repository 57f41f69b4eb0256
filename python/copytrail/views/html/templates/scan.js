"use strict";

const headings = [...document.querySelectorAll("#pairs th")];
headings.forEach((heading, column) => {
  heading.querySelector("button").addEventListener("click", () => {
    const isFigure = heading.classList.contains("figure"), before = heading.getAttribute("aria-sort");
    const ascending = before ? before === "descending" : !isFigure;
    const value = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent;
    const compare = (x, y) => (isFigure ? x - y : x.localeCompare(y, undefined, { numeric: true }));
    const body = document.querySelector("#pairs tbody");
    body.append(...[...body.rows].sort((x, y) => (ascending ? 1 : -1) * compare(value(x), value(y))));
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  });
});

// Handled here, since a link to a fragment would leave the page inside a notebook's frame.
for (const link of document.querySelectorAll("#pairs a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const pair = document.querySelector(link.getAttribute("href"));
    pair.open = true;
    pair.querySelector("summary").focus();
    pair.scrollIntoView();
  });
}

let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("details:not([open])")];
  closed.forEach((pair) => (pair.open = true));
});
addEventListener("afterprint", () => closed.forEach((pair) => (pair.open = false)));
