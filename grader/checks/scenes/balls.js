// Where the balls are in each frame, and how they have turned.

const SPOTS = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
const startSpeed = Math.max(...scene.balls.map((ball) => Math.hypot(ball.vx, ball.vy)));
const still = scene.balls.flatMap(({ x, y, vx, vy, spin }) => [x, y, Math.hypot(vx, vy), ...spin]);
const film = unpack(data.film.length ? data.film : [[1, ...still]]); // with no frames, show how it would start
const reference = data.reference && unpack(data.reference);

/** Turn flat frames into {energy, balls}. A ball with spin carries spots, turned on from frame to frame. */
function unpack(rows) {
  const frames = [];
  for (const [energy, ...numbers] of rows) {
    const balls = scene.balls.map((start, index) => {
      const [x, y, speed, ...spin] = numbers.splice(0, 3 + start.spin.length);
      const before = frames.at(-1)?.balls[index];
      const spots = before ? turned(before.spots, before.spin, scene.dt) : spin.length ? SPOTS : [];
      return { x, y, speed, spin, spots };
    });
    frames.push({ energy, balls });
  }
  return frames;
}

/** Return points on a ball after it has spun for a time (Rodrigues' formula). */
function turned(points, spin, time) {
  const rate = Math.hypot(...spin);
  if (!rate) return points;
  const axis = spin.map((part) => part / rate), cos = Math.cos(rate * time), sin = Math.sin(rate * time);
  return points.map((p) => {
    const along = (axis[0] * p[0] + axis[1] * p[1] + axis[2] * p[2]) * (1 - cos);
    const across = (i, j) => axis[i % 3] * p[j % 3] - axis[j % 3] * p[i % 3];
    return p.map((part, i) => part * cos + across(i + 1, i + 2) * sin + axis[i] * along);
  });
}

/** Return the balls at a position in a film, which may lie between two frames. */
function ballsAt(frames, position) {
  const index = Math.floor(position), share = scene.stepped ? 0 : position - index;
  return frames[index].balls.map((ball, i) => {
    if (!share) return ball;
    const next = frames[index + 1].balls[i];
    const spots = turned(ball.spots, ball.spin, share * scene.dt);
    return { ...ball, x: ball.x + (next.x - ball.x) * share, y: ball.y + (next.y - ball.y) * share, spots };
  });
}
