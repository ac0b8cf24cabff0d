// The controls, the keys and the clock. The assignment's scripts have defined draw(position, withReference, marked).

const last = Math.max(0, data.film.length - 1);
let position = 0; // in frames, and between two of them while it plays
let request = null; // for the browser's next animation frame, while it plays

function show(wanted = position) {
  position = Math.max(0, Math.min(last, wanted));
  const index = Math.floor(position), time = `${(index * scene.dt).toFixed(2)} s`;
  const withReference = data.reference !== null && byId("reference").checked;
  byId("scrub").value = index;
  byId("scrub").setAttribute("aria-valuetext", time);
  byId("clock").textContent = time;
  const isNow = (mark) => mark.frame <= index && index < mark.frame + scene.fps; // for a second of playing
  draw(position, withReference, data.marks.filter(isNow).flatMap((mark) => mark.subjects));
}

function play() {
  if (position === last) position = 0;
  let before;
  const advance = (now) => {
    const seconds = Math.min(0.25, (now - (before ?? now)) / 1000); // a hidden tab skips nothing
    before = now;
    show(position + seconds * scene.fps * byId("speed").value);
    if (position < last) request = requestAnimationFrame(advance);
    else pause();
  };
  request = requestAnimationFrame(advance);
  byId("play").textContent = "Pause";
}

function pause() {
  cancelAnimationFrame(request);
  request = null;
  byId("play").textContent = position === last ? "Replay" : "Play";
}

function toggle() {
  if (request === null) play();
  else pause();
}

function goTo(frame) {
  show(frame);
  pause();
}

/** These keys do the same wherever the focus is. Up and Down are left to choose a speed. */
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const frame = { ArrowLeft: Math.floor(position) - 1, ArrowRight: Math.floor(position) + 1, Home: 0, End: last }[event.key];
  if (frame !== undefined) goTo(frame);
  else if (event.key === " " && !event.target.matches("button, [type=checkbox]")) toggle();
  else return;
  event.preventDefault();
}

byId("scrub").max = last;
byId("overlay").hidden = !data.reference;
for (const id of ["controls", "charts", "keys"]) byId(id).hidden = !last;

byId("play").addEventListener("click", toggle);
byId("scrub").addEventListener("input", (event) => goTo(Number(event.target.value)));
byId("problems").addEventListener("click", (event) => {
  if (!event.target.matches("button")) return;
  goTo(Number(event.target.value));
  byId("stage").scrollIntoView({ block: "nearest" });
});
byId("controls").addEventListener("change", () => show());
// A box that was ticked with the mouse gives up the focus, or Space would untick it.
byId("controls").addEventListener("click", (event) => {
  if (event.detail && event.target.matches("[type=checkbox]")) event.target.blur();
});
addEventListener("keydown", onKey);
addEventListener("resize", () => show());

show();
if (last && !matchMedia("(prefers-reduced-motion: reduce)").matches) play();
