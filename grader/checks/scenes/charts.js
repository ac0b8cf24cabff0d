// The plot of energy, and the chart of speeds beside it.

const energyShares = (frames) => frames.map((frame) => frame.energy / frames[0].energy);
const shares = energyShares(film);
const energyWords = (share) =>
  share < 10 ? `${(100 * share).toFixed(1)}% of the start`
  : share < 1e9 ? `${Math.round(share).toLocaleString("en-GB")} times the start`
  : "over a billion times the start";

/** Draw two axes. Return the pen, and a function from shares of each axis to pixels. */
function axes(id, leftMargin) {
  const [pen, width, height] = blank(byId(id));
  const place = (x, y) => [leftMargin + x * (width - leftMargin - 4), height - 20 - y * (height - 28)];
  line(pen, [place(0, 1), place(0, 0), place(1, 0)], GREY, 1);
  return [pen, place];
}

function markBelow(pen, place, x, text) {
  write(pen, text, place(x, 0)[0], place(x, 0)[1] + 15, x === 0 ? "left" : x === 1 ? "right" : "center");
}

function markLevel(pen, place, y, text) {
  line(pen, [place(0, y), place(1, y)], "#d5dae0", 1);
  write(pen, text, place(0, y)[0] - 5, place(0, y)[1] + 4, "right");
}

/** Draw bars side by side, each as a share of the chart's height. */
function bars(pen, place, heights, colourOf) {
  heights.forEach((height, i) => {
    const [x, y] = place(i / heights.length, Math.min(1, height)), [right, base] = place((i + 1) / heights.length, 0);
    pen.fillStyle = colourOf(i);
    pen.fillRect(x + 1, y, right - x - 2, base - y);
  });
}

function drawEnergy(index, withReference) {
  const [pen, place] = axes("energy", 46);
  const top = Math.min(5, 1.25 * Math.max(...shares)); // beyond it, off the chart
  const curve = (values) => values.map((share, i) => place(i / scene.frames, Math.min(1.05, share / top)));
  for (let level = 0; level <= top; level += top < 2 ? 0.5 : 1) markLevel(pen, place, level / top, `${100 * level}%`);
  markBelow(pen, place, 0, "0 s");
  markBelow(pen, place, 1, `${(scene.frames * scene.dt).toFixed(1)} s`);
  line(pen, curve(shares), BLUE, 2);
  if (withReference) line(pen, curve(energyShares(reference)), INK, 1.5, [4, 3]);
  line(pen, [place(index / scene.frames, 0), place(index / scene.frames, 1)], GREY, 1);
  circle(pen, ...curve(shares)[index], 4, BLUE);
  byId("energy-text").textContent = `Energy: ${energyWords(shares[index])}`;
}

/** Draw how common each speed is, beside the curve for a flat gas with the starting energy. */
function drawHistogram(index) {
  const [pen, place] = axes("speeds", 8);
  const bins = 10, fastest = 2.8; // speeds are in units of the starting speed, which lies inside a bin
  const first = Math.ceil(index / 3), recent = film.slice(first, index + 1); // one frame alone is too noisy
  const speeds = recent.flatMap((frame) => frame.balls.map((ball) => ball.speed / startSpeed));
  const density = Array(bins).fill(0);
  for (const speed of speeds) {
    density[Math.min(bins - 1, Math.floor((speed / fastest) * bins))] += bins / fastest / speeds.length;
  }
  const top = Math.max(1.2, ...density);
  bars(pen, place, density.map((value) => value / top), (i) => heat(((i + 0.5) / bins) * fastest * startSpeed));
  const maxwell = (speed) => place(speed / fastest, (2 * speed * Math.exp(-speed * speed)) / top);
  line(pen, Array.from({ length: 61 }, (_, i) => maxwell((i / 60) * fastest)), INK, 2);
  ["0", "starting speed", "twice that"].forEach((text, speed) => markBelow(pen, place, speed / fastest, text));
  byId("speeds-text").textContent = `Speeds since ${(first * scene.dt).toFixed(1)} s, and Maxwell–Boltzmann`;
}

/** Draw one bar for each ball's speed. If one ball had all the energy, its bar would reach the top. */
function drawSpeeds(index) {
  const [pen, place] = axes("speeds", 22);
  const speeds = film[index].balls.map((ball) => ball.speed), top = Math.sqrt(speeds.length) * startSpeed;
  for (let level = 1; level <= top; level++) markLevel(pen, place, level / top, level);
  bars(pen, place, speeds.map((speed) => speed / top), (i) => heat(speeds[i]));
  markBelow(pen, place, 0.5, "one bar for each particle");
  byId("speeds-text").textContent = `Speeds: the fastest is ${Math.max(...speeds).toPrecision(3)}`;
}
