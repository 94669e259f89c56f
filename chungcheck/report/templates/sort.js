// A cell sorts by its data-value if it has one, and otherwise by its text. Empty cells stay at the end.
const body = document.querySelector("#table tbody");
const heads = [...document.querySelectorAll("#table th")];
const collator = new Intl.Collator("en", { numeric: true });
heads.forEach((head, column) => head.querySelector("button").addEventListener("click", () => {
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  heads.forEach(other => other.removeAttribute("aria-sort"));
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const key = row => row.cells[column].dataset.value ?? row.cells[column].textContent;
  const compare = "value" in body.rows[0].cells[column].dataset ? (a, b) => a - b : collator.compare;
  body.append(...[...body.rows].sort((a, b) => !key(a) - !key(b) || sign * compare(key(a), key(b))));
}));
