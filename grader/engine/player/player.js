// The controls, the keys and the clock.

const last = film.length - 1;
let position = 0; // in frames, and between two of them while it plays
let request = null; // for the browser's next animation frame, while it plays

function show(wanted = position) {
  position = Math.max(0, Math.min(last, wanted));
  const index = Math.floor(position), time = `${(index * scene.dt).toFixed(2)} s`;
  const withReference = reference && byId("reference").checked;
  byId("scrub").value = index;
  byId("scrub").setAttribute("aria-valuetext", time);
  byId("clock").textContent = time;
  drawStage(position, byId("trails").checked, withReference);
  drawEnergy(index, withReference);
  if (scene.chart) ({ histogram: drawHistogram, speeds: drawSpeeds })[scene.chart](index);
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

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
  const frame = { ArrowLeft: Math.floor(position) - 1, ArrowRight: Math.floor(position) + 1, Home: 0, End: last }[event.key];
  if (frame !== undefined) goTo(frame);
  else if (event.key === " " && !event.target.matches("button, [type=checkbox]")) toggle();
  else return;
  event.preventDefault();
}

byId("stage").style.setProperty("--shape", scene.view[2] / scene.view[3]);
byId("scrub").max = last;
byId("trails").checked = scene.trail > 0;
byId("overlay").hidden = !reference;
byId("second").hidden = !scene.chart;
for (const id of ["controls", "charts", "keys"]) byId(id).hidden = !last;

byId("play").addEventListener("click", toggle);
byId("scrub").addEventListener("input", (event) => goTo(Number(event.target.value)));
for (const id of ["trails", "reference"]) byId(id).addEventListener("change", () => show());
addEventListener("keydown", onKey);
addEventListener("resize", () => show());

show();
if (last && !matchMedia("(prefers-reduced-motion: reduce)").matches) play();
