// Save each field as it is typed, and go through the class by keyboard. A change is sent with the value that it
// replaces, so the server can refuse one that would overwrite another's. Until it is saved, the browser keeps it.
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const [marks, root] = [$("#marks"), $("#bar").dataset.root];
const PAUSE = 400; // milliseconds without a key, after which a field is saved
const GONE = "grader mark does not answer. Start it again and open its new address: what you typed is kept in this browser.";
let queue = Promise.resolve();
let pause;
let isLeaving = false; // keys that are meant for the next student must not change this one

// Saving
const fields = () => $$("[data-saved]");
const isSaved = (field) => field.value.trim() === field.dataset.saved;
const draftKey = (field) => JSON.stringify([marks.dataset.key, field.name, field.dataset.file, field.dataset.line]);
const inTurn = (job) => (queue = queue.then(job, job));

function tell(trouble) {
  Object.assign($("#trouble"), { hidden: !trouble, textContent: trouble ? `Not saved. ${trouble}` : "" });
  $("#status").textContent = trouble ? "Not saved" : fields().every(isSaved) ? "All saved" : "Not saved yet";
}

async function send(body) {
  const reply = await fetch(location.pathname, body && { method: "POST", body: new URLSearchParams(body) }).catch(() => null);
  const text = await reply?.text().catch(() => null);
  if (text == null || reply.status === 403) return { status: 0, text: GONE };
  if (text && reply.ok) {
    const fresh = new DOMParser().parseFromString(text, "text/html");
    for (const part of $$("[data-live]")) {
      const html = fresh.getElementById(part.id).innerHTML;
      if (html !== (part.shown ?? part.innerHTML)) part.innerHTML = part.shown = html;
    }
    for (const field of $$("#marks [name]", fresh)) takeIn($(`[name="${CSS.escape(field.name)}"]`, marks), field);
  }
  return { status: reply.status, text };
}

function takeIn(field, fresh) {
  field.placeholder = fresh.placeholder;
  if (isSaved(field) && field.value.trim() !== fresh.value) field.value = field.dataset.saved = field.dataset.first = fresh.value;
}

function complain(field, problem, ...buttons) {
  const shown = $(".problem", field.parentElement);
  if (shown?.firstChild.data === problem) return; // its buttons may have the focus
  shown?.remove();
  field.ariaInvalid = problem ? "true" : null;
  if (problem) field.parentElement.appendChild(make("p", { className: "problem", role: "alert" })).append(problem, " ", ...buttons);
}

function keepDraft(field) {
  if (isSaved(field)) localStorage.removeItem(draftKey(field));
  else localStorage.setItem(draftKey(field), JSON.stringify({ was: field.dataset.saved, now: field.value }));
}

async function put(field, now) {
  const { saved: was, file = "", line = "" } = field.dataset;
  const reply = await send({ action: "set", ...marks.dataset, column: field.name, file, line, was, now, ...(isLeaving && { leaving: 1 }) });
  if (reply.status === 200) field.dataset.saved = now;
  return reply;
}

async function save(field) {
  const { status, text } = isSaved(field) ? { status: 200 } : await put(field, field.value.trim());
  if (status !== 409) complain(field, status === 422 && text);
  if (status === 422 && field.dataset.saved !== field.dataset.first) await put(field, field.dataset.first); // the 1 of a refused 15
  if (status === 409) {
    const { problem, theirs } = JSON.parse(text);
    const choice = (textContent, value) => make("button", { type: "button", textContent, onclick: () => {
      Object.assign(field.dataset, { saved: theirs, first: theirs });
      field.value = value ?? field.value;
      field.focus();
      saveAll();
    } });
    complain(field, problem, choice("Keep that", theirs), " ", choice("Save mine"));
  }
  keepDraft(field);
  return [200, 409, 422].includes(status) ? "" : text;
}

// Resolves to whether all is saved.
const saveAll = () => inTurn(async () => {
  clearTimeout(pause);
  let trouble = "";
  for (const field of fields()) trouble = (await save(field)) || trouble;
  tell(trouble);
  return fields().every(isSaved);
});

async function leave(address) {
  isLeaving = true;
  if (await saveAll()) return location.assign(address);
  isLeaving = false;
  $("[aria-invalid]")?.focus();
  inTurn(() => send()); // what was saved on the way out brought no fresh page
}

function watch(field) {
  field.dataset.saved = field.dataset.first = field.value;
  field.addEventListener("focus", () => isSaved(field) && (field.dataset.first = field.dataset.saved));
  field.addEventListener("blur", () => isSaved(field) || saveAll());
  field.addEventListener("input", () => {
    if (field.matches(".points input")) field.classList.toggle("text", /[^-+\d.,ex]/i.test(field.value)); // words gone astray
    keepDraft(field);
    $("#status").textContent = "Saving…";
    clearTimeout(pause);
    if (field.name !== "due" && !/^[-+.,e]$/i.test(field.value)) pause = setTimeout(saveAll, PAUSE); // not half a value
  });
  if (field.matches("textarea")) offerComments(field);
  return field;
}

addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form === marks) return leave(`${root}next?from=${encodeURIComponent(marks.dataset.page)}`);
  if (!form.matches(".cure")) return saveAll().then((saved) => saved && form.submit());
  const body = [...new FormData(form, event.submitter), ...Object.entries(form.dataset)];
  const place = $$(".cure button").indexOf(event.submitter);
  saveAll();
  inTurn(async () => {
    const { status, text } = await send(body);
    tell(status === 200 ? "" : status === 409 ? JSON.parse(text).problem : text);
    if (marks) home();
    else $$(".cure button")[place]?.focus();
  });
});
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'])");
  if (!link || event.ctrlKey || event.metaKey || fields().every(isSaved)) return;
  event.preventDefault();
  leave(link.href);
});
addEventListener("pageshow", () => (isLeaving = false));
addEventListener("beforeunload", (event) => fields().every(isSaved) || event.preventDefault());
const catchUp = () => inTurn(() => send()).then(() => fields().every(isSaved) || saveAll());
addEventListener("blur", () => addEventListener("focus", catchUp, { once: true })); // back from a spreadsheet, say

// Earlier comments: those that hold every word of the line being typed
function offerComments(field) {
  const list = make("ul", { id: "offers", role: "listbox", ariaLabel: "Earlier comments" });
  let earlier = [];
  const start = () => field.value.lastIndexOf("\n") + 1;
  const close = () => { list.replaceChildren(); list.remove(); };
  function show() {
    const typed = field.value.slice(start());
    const words = typed.toLowerCase().split(/\s+/);
    const found = earlier.filter((text) => text !== typed && words.every((word) => text.toLowerCase().includes(word)));
    list.replaceChildren(...found.slice(0, 5).map((textContent) => make("li", { role: "option", textContent })));
    if (found.length && document.activeElement === field) field.after(list);
    else close();
  }
  function take(offer) {
    for (const each of list.children) each.ariaSelected = each === offer;
    field.value = field.value.slice(0, start()) + offer.textContent;
    field.dispatchEvent(new Event("input"));
  }
  field.addEventListener("focus", async () => {
    field.setSelectionRange(field.value.length, field.value.length);
    show();
    earlier = await comments();
    if (!$("[aria-selected=true]", list)) show();
  });
  field.addEventListener("input", (event) => event.isTrusted && show());
  field.addEventListener("blur", () => setTimeout(close, 150)); // after a click has landed on what is below
  field.addEventListener("keydown", (event) => {
    const [step, offers] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], [...list.children]];
    const offer = step && offers[offers.indexOf($("[aria-selected=true]", list)) + step];
    if (offer) take(offer), event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    take(event.target.closest("li"));
    close();
  });
}
let known;
const comments = () => (known ??= fetch(`${root}comments`).then((reply) => reply.json()).catch(() => []));

// Comments on lines
const lineAt = (file, line) => $(`.listing[data-file="${CSS.escape(file)}"] > [data-line="${CSS.escape(line)}"]`);
const lines = $$(".listing[data-file] > span");
let digits = "";
let inView = []; // the lines that were on the screen when a number was begun: it means one of those, if it can

function noteOn(file, line, value = "") {
  const existing = fields().find(({ dataset }) => dataset.file === file && dataset.line === line);
  if (existing) return existing;
  const field = make("textarea", { name: "comment", className: "text", rows: 1, maxLength: 10000, value });
  field.ariaLabel = field.placeholder = `Comment on line ${line} of ${file}`;
  Object.assign(field.dataset, { file, line });
  const note = make("div", { className: "note" });
  if (lineAt(file, line)) lineAt(file, line).after(note);
  else $("#flags").after(note), note.append(`${file}, line ${line}`);
  note.append(watch(field));
  field.addEventListener("blur", () => inTurn(() => field.value || field.dataset.saved || field === document.activeElement || note.remove()));
  return field;
}

const commentOn = (line) => noteOn(line.parentElement.dataset.file, line.dataset.line).focus();

const isInView = (line) => line.getBoundingClientRect().bottom > 0 && line.getBoundingClientRect().top < innerHeight;

function point(line) {
  if (!line) return;
  line.tabIndex = -1;
  line.focus({ preventScroll: true });
  line.scrollIntoView({ block: "nearest" });
}

function onLine(line, key) {
  const [files, at] = [$$(".listing[data-file]"), lines.indexOf(line)];
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20 }[key];
  const across = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (!digits) inView = [...lines.filter(isInView), ...line.parentElement.children];
  digits = /^\d$/.test(key) ? digits + key : "";
  if (digits) point(inView.find((each) => each.dataset.line === digits));
  else if (step) point(lines[at + step]);
  else if (across) point(files[files.indexOf(line.parentElement) + across]?.firstElementChild);
  else if (key === "Enter") commentOn(line);
  else return false;
  return true;
}

// Keys. A field of points takes no letters but EX, so the others work there too.
function home() {
  const hand = $$(".hand input");
  const field = hand.find((each) => !each.value) ?? hand[0] ?? $("[name=adjust]", marks);
  field.focus({ preventScroll: true });
  field.select();
}

function onKey({ key, target, shiftKey }) {
  const scroll = { " ": shiftKey ? -0.8 : 0.8, PageDown: 0.8, PageUp: -0.8, ArrowDown: 0.15, ArrowUp: -0.15 }[key];
  const middle = () => lines.find((line) => line.getBoundingClientRect().top > innerHeight / 2) ?? lines.at(-1);
  const empty = $$(".hand input").find((each) => !each.value && target.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING);
  if (lines.includes(target) && onLine(target, key)) return true;
  if (key === "Escape") home();
  else if (key === "Enter" && (shiftKey || target.matches("a, button, select, summary"))) return false;
  else if (key === "Enter" && target.matches(".note textarea")) home(), (known = null);
  else if (key === "Enter" && target.matches(".hand input") && target.value && empty) empty.focus();
  else if (key === "Enter") marks.requestSubmit();
  else if (target.matches(".text") || (key === " " && target.matches("button, summary"))) return false;
  else if (scroll) scrollBy(0, scroll * (innerHeight - (innerWidth < 832 ? $("aside").offsetHeight : 0)));
  else if (key === "l") (digits = ""), point(middle());
  else if (key === "y") $("#flags :is(select, button)")?.focus();
  else if (key === "/") $("a[rel=search]").click();
  else return false;
  return true;
}

if (marks) {
  $$("[name]", marks).forEach(watch);
  for (const [file, line, text] of JSON.parse($("#flags")?.dataset.onLines ?? "[]")) noteOn(file, `${line}`, text);
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(`["${marks.dataset.key}"`))) {
    const [[, name, file, line], { was, now }] = [JSON.parse(key), JSON.parse(localStorage[key])];
    const field = file ? noteOn(file, line) : $(`[name="${CSS.escape(name)}"]`, marks);
    field.value = now;
    if (!isSaved(field)) field.dataset.saved = field.dataset.first = was;
    saveAll();
  }
  for (const line of lines) line.addEventListener("click", () => getSelection().isCollapsed && commentOn(line));
  $("#next").addEventListener("mousedown", (event) => event.preventDefault()); // or the panel may fold under the finger
  addEventListener("keydown", (event) => {
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey && !event.isComposing;
    if (isPlain && (isLeaving || (event.repeat && event.key === "Enter") || onKey(event))) event.preventDefault();
  });
  home();
} else if (location.hash === "#table") setTimeout(() => $("#search").focus());
else if (!location.hash) $("#start")?.focus();
