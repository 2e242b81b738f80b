// The run's data, and how to read it. A series is a list of rows that begin with a time.

const run = JSON.parse(document.getElementById("data").textContent);
const { width: COLUMNS, height: ROWS, cell_mm: CELL, blocks: IS_MAT } = run.outline;
const TURN = 2 * Math.PI;

/** How many rows have come by this time. */
function countUpTo(series, time) {
  let low = 0;
  let high = series.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (series[middle][0] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

function rowAt(series, time) {
  return series[countUpTo(series, time) - 1];
}

function poseAt(poses, time) {
  const count = countUpTo(poses, time);
  const [t0, x0, y0, heading0] = poses[Math.max(count - 1, 0)];
  const [t1, x1, y1, heading1] = poses[Math.min(count, poses.length - 1)];
  const part = t1 > t0 ? (time - t0) / (t1 - t0) : 0;
  const swing = Math.atan2(Math.sin(heading1 - heading0), Math.cos(heading1 - heading0));
  return { x: x0 + part * (x1 - x0), y: y0 + part * (y1 - y0), heading: heading0 + part * swing };
}

/** The visit that is under way: [entered, x, y, nearest the middle]. */
function visitAt(time) {
  return rowAt(run.visits, time) ?? run.visits[0];
}

/** A reading holds for a moment after the log's end, while the robot comes to rest. */
const LAST_READING_S = 0.25;
const isLogged = (runner, time) => time <= runner.log_end + LAST_READING_S;

const RUNNERS = run.rival ? [run, run.rival] : [run];
const contactsOf = (runner) => runner.truth?.contacts ?? [];
/** Says whose these words are, if there are two runs. */
const whose = (runner, words) => (run.rival ? `${runner.name}: ${words}` : words);
const inOrder = (rows) => rows.sort((a, b) => a[0] - b[0]);

const posesOf = (runner) => runner.truth?.poses ?? runner.believed;
const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** Users' names only ever reach the page through here, or `textContent`, so they stay text. */
function add(parent, tag, className = "", text = "") {
  return parent.appendChild(
    Object.assign(document.createElement(tag), { className, textContent: text }),
  );
}

let palette = {};

function colour(name) {
  palette[name] ??= getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  return palette[name];
}

/** Gives a canvas a pixel for each of the screen's, and returns its context. */
function sharpen(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  return canvas.getContext("2d");
}

/** A program's name for a chart or a layer, marked if the page has one of that name too. */
function toldApart(name, ours) {
  const plain = (text) => text.trim().toLowerCase();
  return ours.map(plain).includes(plain(name)) ? `${name} (yours)` : name;
}
