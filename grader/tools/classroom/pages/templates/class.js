// Search and sort the table of students. Without this script the page shows every row, in order of name.
const FIRST_ROWS = 50;
const [search, count, more, table] = ["search", "count", "more", "students"].map((id) => document.getElementById(id));
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const compareText = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;
const rows = [...table.tBodies[0].rows].map((element) => {
  const cells = [...element.cells].map((cell) => cell.textContent.trim());
  const ids = [...element.querySelectorAll(".ids span")].map((id) => id.textContent);
  return { element, cells, ids, text: plain(cells.join(" ")) };
});
let most = FIRST_ROWS;

function show() {
  const words = plain(search.value).split(/[\s,]+/);
  const typed = search.value.trim();
  const isAnId = /^\d+$/.test(typed) && rows.some((row) => row.ids.includes(typed)); // 13 would match too much
  let found = 0;
  for (const { element, ids, text } of rows) {
    element.hidden = isAnId ? !ids.includes(typed) : !words.every((word) => text.includes(word));
    if (!element.hidden) found += 1;
    element.classList.toggle("further", found > most); // left off the screen, but not off paper
  }
  const shown = Math.min(found, most).toLocaleString("en");
  count.textContent = `Showing ${shown} of ${found.toLocaleString("en")}${found < rows.length ? " that match" : ""}.`;
  more.hidden = found <= most;
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const byNumber = heading.classList.contains("number");
  const keyOf = (row) => (byNumber ? parseFloat(row.cells[heading.cellIndex].replace(",", ".")) : row.cells[heading.cellIndex]);
  const isBlank = (key) => key === "" || Number.isNaN(key); // those come last, either way
  rows.sort((first, second) => {
    const [a, b] = [keyOf(first), keyOf(second)];
    if (isBlank(a) || isBlank(b)) return isBlank(a) - isBlank(b);
    return sign * (byNumber ? a - b : compareText(a, b));
  });
  table.tBodies[0].replaceChildren(...rows.map((row) => row.element));
  show();
}

for (const heading of table.tHead.rows[0].cells) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading));
  heading.append(button);
}
search.addEventListener("input", show);
more.addEventListener("click", () => {
  const next = table.querySelector(".further:not([hidden]) a");
  most = Infinity;
  show();
  next?.focus();
});
document.getElementById("finder").hidden = false;
addEventListener("pageshow", show); // the browser may have put an earlier search back
show();

// A link to a group opens it, and paper gets every list open.
function openTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target?.matches("details")) target.open = true;
}
addEventListener("hashchange", openTarget);
openTarget();
let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("details:not([open])")];
  for (const list of closed) list.open = true;
});
addEventListener("afterprint", () => {
  for (const list of closed) list.open = false;
});
