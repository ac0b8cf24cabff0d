// Show the rows of each table of steps one at a time, beside the code. Without this, the table itself is shown.
for (const trace of document.querySelectorAll(".trace")) {
  const rows = [...trace.querySelectorAll(".steps tbody tr")];
  const [back, next] = trace.querySelectorAll("button");
  const slider = trace.querySelector("[type=range]");
  const make = (tag, text, className = "") => Object.assign(document.createElement(tag), { textContent: text, className });

  // The variables of the function that is running, as a step leaves them.
  const variablesAt = (index) => {
    const scopes = {};
    for (const row of rows.slice(0, index + 1)) {
      if ("fresh" in row.dataset) delete scopes[row.dataset.depth];
      const scope = (scopes[row.dataset.depth] ??= new Map());
      for (const [name, value] of [...row.querySelectorAll(".change")].map((change) => change.children)) {
        scope.set(name.textContent, { text: value.textContent, mark: row === rows[index] ? "changed" : "" });
      }
    }
    return scopes[rows[index].dataset.depth];
  };

  const show = (index) => {
    slider.value = index;
    index = slider.valueAsNumber;
    const row = rows[index];
    const { file, line } = row.dataset;
    const place = `Step ${index + 1} of ${rows.length}` + (line ? `, line ${line}` : "");
    const words = [...row.querySelectorAll("p")].map((each) => each.cloneNode(true));
    trace.querySelector("[aria-live]").replaceChildren(make("p", place, "faint"), make("code", row.cells[1].textContent), ...words);
    const variables = [...variablesAt(index)].flatMap(([name, { text, mark }]) => [make("dt", name, mark), make("dd", text, mark)]);
    trace.querySelector("dl").replaceChildren(...variables);
    for (const each of trace.querySelectorAll(".listing [data-line]")) {
      each.classList.toggle("now", each.dataset.line === line && each.closest(".listing").dataset.file === file);
    }
    slider.setAttribute("aria-valuetext", place);
    back.setAttribute("aria-disabled", index === 0);
    next.setAttribute("aria-disabled", index === rows.length - 1);
  };

  slider.oninput = () => show(slider.valueAsNumber);
  for (const button of [back, next]) {
    button.onclick = () => show(slider.valueAsNumber + Number(button.value));
    button.onkeydown = (event) => ({ ArrowLeft: back, ArrowRight: next })[event.key]?.click();
  }
  trace.querySelector(".all input").onchange = (event) => trace.classList.toggle("whole-table", event.target.checked);
  trace.classList.add("live");
  show(0);
}
