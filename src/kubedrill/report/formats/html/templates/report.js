// Sorts and filters the list of episodes. It reads only attributes, and writes only text, since agents wrote some of it.
const table = document.querySelector("#episodes table");
const form = document.querySelector("#episodes form");
const rows = [...table.tBodies[0].rows].map((row) => ({
  row,
  filters: JSON.parse(row.dataset.filters),
  text: row.textContent.toLowerCase(),
}));
const inOrder = new Intl.Collator("en", { numeric: true }).compare;
const selects = Object.keys(rows[0].filters).map(addSelect);

function addSelect(name) {
  const values = [...new Set(rows.flatMap(({ filters }) => filters[name]))].sort(inOrder);
  const select = Object.assign(document.createElement("select"), { name, ariaLabel: name });
  select.append(new Option(`any ${name}`, ""), ...values.map((value) => new Option(value, value)));
  select.hidden = values.every((value) => rows.every(({ filters }) => filters[name].includes(value)));
  form.elements.clear.before(select);
  return select;
}

function filter() {
  const words = form.elements.search.value.toLowerCase().split(/\s+/);
  const chosen = selects.filter((select) => select.value);
  for (const { row, filters, text } of rows) {
    const fits = chosen.every(({ name, value }) => filters[name].includes(value));
    row.hidden = !(fits && words.every((word) => text.includes(word)));
  }
  form.elements.count.value = `${rows.filter(({ row }) => !row.hidden).length} of ${rows.length}`;
}

function sortBy(heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const isNumber = "number" in heading.dataset;
  const keyed = rows.map(({ row }) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: isNumber ? (cell.dataset.value ?? "") : cell.textContent.trim() };
  });
  // An unknown value goes last in either direction.
  keyed.sort((a, b) => !a.key - !b.key || direction * (isNumber ? a.key - b.key : inOrder(a.key, b.key)));
  table.tBodies[0].append(...keyed.map(({ row }) => row));
}

function followLink() {
  const [place, query] = location.hash.slice(1).split("?");
  if (place === "episodes" && query) {
    const wanted = new URLSearchParams(query);
    form.reset();
    for (const select of selects) select.value = wanted.get(select.name) ?? "";
    // Without the query, the same link works again after the filters have been changed by hand.
    location.replace("#episodes");
  }
  filter();
  document.title = document.getElementById(place)?.closest("article")?.querySelector("h1").textContent ?? "kubedrill report";
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.elements.clear.addEventListener("click", () => {
  form.reset();
  filter();
});
for (const heading of table.tHead.rows[0].cells) heading.addEventListener("click", () => sortBy(heading));
addEventListener("hashchange", followLink);
followLink();
