// The picture of the balls. The pen works in CSS pixels.

const INK = "#1f2933", GREY = "#616e7c", BLUE = "#1763b5";
const HEAT = [[47, 95, 196], [72, 178, 200], [240, 196, 70], [238, 132, 52], [194, 31, 48]];
const wholeTrails = scene.trail >= scene.frames;

byId("stage").style.setProperty("--shape", scene.view[2] / scene.view[3]);
byId("trails").checked = scene.trail > 0;
byId("second").hidden = !scene.chart;

/** Draw everything at a position in the film. The player calls this. */
function draw(position, withReference, marked) {
  const index = Math.floor(position);
  drawStage(position, byId("trails").checked, withReference, marked);
  drawEnergy(index, withReference);
  if (scene.chart === "histogram") drawHistogram(index);
  if (scene.chart === "speeds") drawSpeeds(index);
}

/** Clear a canvas, match it to the screen's pixels, and return its pen, width and height. */
function blank(canvas) {
  const width = canvas.clientWidth, height = canvas.clientHeight, pen = canvas.getContext("2d");
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.lineJoin = "round";
  return [pen, width, height];
}

function line(pen, points, colour, width, dashes = []) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  outline(pen, colour, width, dashes);
}

function outline(pen, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.setLineDash(dashes);
  pen.stroke();
}

function circle(pen, x, y, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

function write(pen, text, x, y, align = "left", colour = GREY) {
  Object.assign(pen, { fillStyle: colour, textAlign: align });
  pen.fillText(text, x, y);
}

/** Return the colour of a speed: blue at rest, through yellow, to red at the scene's hottest. */
function heat(speed) {
  const along = Math.max(0, Math.min(3.999, (4 * speed) / scene.hottest)), [from, to] = HEAT.slice(Math.floor(along));
  return `rgb(${from.map((part, i) => Math.round(part + (to[i] - part) * (along % 1)))})`;
}

function drawStage(position, withTrails, withReference, marked) {
  const [pen, width, height] = blank(byId("stage"));
  const [left, bottom, across] = scene.view, scale = width / across;
  const place = ({ x, y }) => [(x - left) * scale, height - (y - bottom) * scale];
  const ink = scene.cloth ? "#fff" : INK;

  pen.fillStyle = scene.cloth ? "#17663f" : "#eef1f4";
  pen.fillRect(0, 0, width, height);
  if (scene.box.length) {
    const [xdim, ydim] = scene.box;
    pen.rect(...place({ x: 0, y: ydim }), xdim * scale, ydim * scale);
    pen.fillStyle = "#fafbfc";
    pen.fill();
    outline(pen, INK, 2);
  }
  pen.font = `${width < 500 ? 12 : 15}px system-ui, sans-serif`;
  for (const [x, y, text] of scene.labels) write(pen, text, ...place({ x, y }), "left", ink);

  const drawn = (ball, i) => {
    const { radius, colour } = scene.balls[i];
    return { at: place(ball), radius: radius * scale, colour: colour || heat(ball.speed), spots: ball.spots };
  };
  const balls = ballsAt(film, position).map(drawn);
  const past = film.slice(Math.max(0, Math.floor(position) - (scene.trail || 12)), Math.floor(position) + 1);
  balls.forEach((ball, i) => {
    if (withTrails) drawTrail(pen, [...past.map((frame) => drawn(frame.balls[i], i)), ball]);
    if (scene.string) {
      const [x, y] = place({ x: scene.balls[i].x, y: scene.balls[i].y + scene.string });
      line(pen, [[x, y], ball.at], GREY, 1);
      line(pen, [[x - ball.radius - 1, y], [x + ball.radius + 1, y]], INK, 4);
    }
  });
  for (const ball of balls) {
    drawBall(pen, ball);
    pointAtIfLost(pen, ball, width, height);
  }
  for (const ball of balls.filter((_, i) => marked.includes(i))) {
    circle(pen, ...ball.at, ball.radius + 6, "transparent");
    outline(pen, "#fff", 6);
    outline(pen, "#b42318", 3);
  }
  (withReference ? ballsAt(reference, position) : []).map(drawn).forEach((twin, i) => {
    if (withTrails && wholeTrails) {
      const path = reference.slice(0, Math.floor(position) + 1).map((frame) => place(frame.balls[i]));
      line(pen, path, ink, 1, [2, 4]);
    }
    circle(pen, ...twin.at, twin.radius + 2, "transparent");
    outline(pen, scene.cloth ? ink : scene.balls[i].colour || ink, 2, [5, 3]);
  });
}

/** Draw where a ball has been: ghosts in a stepped scene, or else a line, which fades unless it is kept whole. */
function drawTrail(pen, path) {
  let from = path[0];
  pen.save();
  if (wholeTrails) pen.lineCap = "round";
  path.forEach((ball, i) => {
    pen.globalAlpha = scene.stepped ? 0.2 : wholeTrails ? 1 : (0.8 * i) / path.length;
    if (scene.stepped) circle(pen, ...ball.at, ball.radius, ball.colour);
    else if (Math.hypot(ball.at[0] - from.at[0], ball.at[1] - from.at[1]) > 2) {
      line(pen, [from.at, ball.at], ball.colour, Math.min(2.5, ball.radius / 3.5));
      from = ball;
    }
  });
  pen.restore();
}

function drawBall(pen, { at: [x, y], radius, colour, spots }) {
  circle(pen, x, y, radius, colour);
  const light = pen.createRadialGradient(x - 0.35 * radius, y - 0.4 * radius, 0, x, y, radius);
  light.addColorStop(0, "#fff9");
  light.addColorStop(0.5, "#fff1");
  light.addColorStop(1, "#0002");
  circle(pen, x, y, radius, light);
  outline(pen, "#0007", 1);
  // Seen from above, a spot narrows as it nears the rim, and is hidden underneath.
  pen.fillStyle = "#1f2933cc";
  for (const [right, up, top] of spots.filter((spot) => spot[2] > 0)) {
    const reach = 0.96 * radius, size = 0.26 * radius;
    pen.beginPath();
    pen.ellipse(x + right * reach, y - up * reach, size * top, size, Math.atan2(-up, right), 0, 2 * Math.PI);
    pen.fill();
  }
}

/** Draw an arrowhead at the edge of the picture for a ball that has gone out of it. */
function pointAtIfLost(pen, { at: [x, y], radius, colour }, width, height) {
  if (!(Math.abs(x - width / 2) > width / 2 + radius || Math.abs(y - height / 2) > height / 2 + radius)) return;
  const edgeX = Math.max(12, Math.min(width - 12, x)), edgeY = Math.max(12, Math.min(height - 12, y));
  pen.save();
  pen.translate(edgeX, edgeY);
  pen.rotate(Math.atan2(y - edgeY, x - edgeX));
  line(pen, [[9, 0], [-6, 7], [-6, -7], [9, 0]], INK, 2);
  pen.fillStyle = colour;
  pen.fill();
  pen.restore();
}
