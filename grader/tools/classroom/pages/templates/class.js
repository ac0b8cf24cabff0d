// Search and sort the table of students. Without this script the page shows every row, in order of name.
const FIRST_ROWS = 50;
const [search, count, more, table] = ["search", "count", "more", "students"].map((id) => document.getElementById(id));
const compareText = new Intl.Collator("en", { numeric: true, sensitivity: "base" }).compare;
const SPELLINGS = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe", "ss"];
const spelt = { ı: "i", þ: "th" }; // and each other letter as it is met, such as o for ø
const inAscii = (letter) => (spelt[letter] ??= SPELLINGS.find((each) => compareText(each, letter) === 0) ?? letter);
const plain = (text) =>
  text.replace(/['’‘ʼʻ`´]/g, "").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[^\0-~]/gu, inAscii);
const rows = [...table.tBodies[0].rows].map((element) => {
  const cells = [...element.cells].map((cell) => cell.textContent.trim());
  const ids = [...element.querySelectorAll(".ids span")].map((id) => id.textContent);
  return { element, cells, ids, text: plain(cells.join(" ")) };
});
let most = FIRST_ROWS;

function show() {
  const words = plain(search.value).split(/[\s,;()\p{Pd}]+/u);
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
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter") table.querySelector("tbody tr:not([hidden]) a")?.click();
});
table.addEventListener("click", () => history.replaceState({ search: search.value }, "")); // for Back
more.addEventListener("click", () => {
  const next = table.querySelector(".further:not([hidden]) a");
  most = Infinity;
  show();
  next?.focus();
});
document.getElementById("finder").hidden = false;
search.value = history.state?.search ?? "";
show();

// A link to a group opens it, and paper gets every flag.
function openTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target?.matches("details")) target.open = target.parentElement.open = true;
}
addEventListener("hashchange", openTarget);
openTarget();
let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("#people details:not([open])")];
  for (const list of closed) list.open = true;
});
addEventListener("afterprint", () => {
  for (const list of closed) list.open = false;
});
