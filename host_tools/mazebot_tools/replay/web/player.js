// The controls, and the loop that keeps everything at the play head.

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const NUDGE_S = 0.1;
const LAG_S = 0.6; // behind a live run, so that it plays smoothly
const [floor, trails, walls, robot] = ["floor", "trails", "walls", "robot"].map(
  (id) => new Sheet(id),
);
const shown = new Set();
const sizes = new ResizeObserver(refit);
let known, charts, steps;
const player = { time: 0, playing: false, frame: 0, numbers: null };
let painted; // what the canvases now show

function show() {
  const { time } = player;
  known.seek(time);
  const { start, end } = shown.has("zoom") ? stageAt(time) : { start: 0, end: run.duration };
  if (time < painted.time || start !== painted.start) {
    painted = { time: start };
    trails.clear();
  }
  const knownOnly = rowAt(run.known_only, time)?.[1] ?? false;
  const targets = shown.has("flood") ? (floods ? known.targets : run.outline.goals) : [];
  const wallsKey = `${known.wallChanges} ${knownOnly}`;
  const floorKey = `${known.floorChanges} ${knownOnly} ${countUpTo(run.visits, time)}`;
  if (wallsKey !== painted.wallsKey) {
    player.numbers = targets.length ? known.flood(targets, knownOnly) : null;
    paintWalls(walls, known, player.numbers, shown);
    byId("found").textContent = IS_MAT
      ? CELLS.filter((cell) => known.isBlock(...cell)).length
      : known.map.where((state) => state === WALL).length;
  }
  if (floorKey !== painted.floorKey) paintFloor(floor, known, player.numbers, shown, time);
  extendTrails(trails, painted.time, time, shown);
  painted = { time, start, wallsKey, floorKey };
  paintRobot(robot, time, known, shown);
  for (const chart of charts) chart.follow(time, [start, end > start ? end : start + 1]);

  const clock = `${time.toFixed(1)} / ${run.duration.toFixed(1)} s`;
  byId("clock").textContent = clock;
  byId("scrub").value = time;
  byId("scrub").setAttribute("aria-valuetext", clock);
  describeMoment(time, known, targets, shown);
}

function repaint() {
  painted = { time: Infinity };
  show();
}

function refit() {
  palette = {};
  for (const sheet of [floor, trails, walls, robot]) sheet.fit();
  for (const chart of charts) chart.paint();
  colourSwitches();
  fitStageNames();
  repaint();
}

function seek(time) {
  player.time = clamp(time, 0, run.duration);
  show();
}

function setPlaying(playing) {
  player.playing = playing;
  byId("play").classList.toggle("playing", playing);
  byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
  cancelAnimationFrame(player.frame);
  if (!playing) return;
  if (player.time >= run.duration) seek(0);
  let before;
  player.frame = requestAnimationFrame(function advance(now) {
    // A hidden tab gets no frames, and should not come back to find the run over.
    seek(player.time + Math.min((now - (before ?? now)) / 1000, 0.25) * byId("speed").value);
    before = now;
    if (player.time < run.duration) player.frame = requestAnimationFrame(advance);
    else setPlaying(false);
  });
}

function pauseAt(time) {
  setPlaying(false);
  seek(time);
}

function stepOn() {
  pauseAt(steps[countUpTo(steps, player.time)]?.[0] ?? run.duration);
}

function stepBack() {
  pauseAt(rowAt(steps, player.time - 1e-6)?.[0] ?? 0);
}

function goToNext(rows, backwards = false) {
  if (rows.length) pauseAt(nextOf(rows, player.time, backwards));
}

function changeSpeed(by) {
  const menu = byId("speed");
  menu.selectedIndex = clamp(menu.selectedIndex + by, 0, SPEEDS.length - 1);
}

function setDark(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  refit();
}

function swapTheme() {
  setDark(document.documentElement.dataset.theme !== "dark");
}

function onKey(event) {
  const action = {
    " ": () => setPlaying(!player.playing),
    ArrowRight: () => (event.shiftKey ? pauseAt(player.time + NUDGE_S) : stepOn()),
    ArrowLeft: () => (event.shiftKey ? pauseAt(player.time - NUDGE_S) : stepBack()),
    PageDown: stepOn, // what a presenter's clicker sends
    PageUp: stepBack,
    Home: () => pauseAt(0),
    End: () => pauseAt(run.duration),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
    c: () => goToNext(CONTACTS, event.shiftKey),
    g: () => goToNext(run.arrivals, event.shiftKey),
    t: swapTheme,
  }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  const pressesControl = event.key === " " && event.target.matches("button, summary, select");
  if (!action || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

function connectControls() {
  for (const speed of SPEEDS) add(byId("speed"), "option", "", `${speed}×`).value = speed;
  byId("speed").value =
    SPEEDS.find((speed) => speed >= 1 && run.duration / speed <= 120) ?? SPEEDS.at(-1);
  byId("speed").onchange = (event) => event.target.matches(":hover") && event.target.blur();
  byId("scrub").oninput = (event) => pauseAt(event.target.valueAsNumber);
  byId("play").onclick = () => setPlaying(!player.playing);
  byId("back").onclick = stepBack;
  byId("forward").onclick = stepOn;
  byId("theme").onclick = swapTheme;
  document.addEventListener("keydown", onKey);
  // After a click, Space should still mean play, and not the same click again.
  document.addEventListener(
    "click",
    (event) => event.detail && event.target.closest("button, summary")?.blur(),
  );
}

function connectCharts() {
  for (const chart of charts) {
    const { plot } = chart;
    plot.onpointerdown = plot.onpointermove = (event) => {
      const { left, width } = plot.getBoundingClientRect();
      const mayBeScrolling = event.type === "pointerdown" && event.pointerType === "touch";
      if (event.buttons && !mayBeScrolling) pauseAt(chart.timeAt((event.clientX - left) / width));
    };
  }
}

/** An address that ends in #t=12.5 pauses at that second. True if it does. */
function followLink() {
  const linked = parseFloat(new URLSearchParams(location.hash.slice(1)).get("t"));
  if (Number.isFinite(linked)) pauseAt(linked);
  return Number.isFinite(linked);
}

/** All that depends on the run's data. */
function build() {
  for (const id of ["remarks", "counts", "bands", "moments", "layers", "charts", "more-charts"])
    byId(id).replaceChildren();
  readPoses();
  known = new Knowledge();
  charts = makeCharts();
  steps = stepEnds();
  describeRun();
  layOutTimeline();
  listMoments(goToNext);
  addSwitches(shown, repaint);
  connectCharts();
  byId("scrub").max = run.duration;
  byId("clock").style.minWidth = `${2 * run.duration.toFixed(1).length + 2}ch`; // or it would jump
  sizes.disconnect();
  for (const element of [byId("board"), byId("bands"), ...charts.map(({ plot }) => plot)])
    sizes.observe(element);
}

/** The same run, grown longer. It plays on, unless the reader has paused it. */
function update(latest) {
  if (JSON.stringify(latest.outline) !== JSON.stringify(run.outline)) return location.reload();
  if (latest.duration === run.duration && latest.verdict === run.verdict && !latest.causes.length)
    return;
  const follows = player.playing || player.time >= run.duration;
  Object.assign(run, latest);
  build();
  player.time = Math.min(follows ? Math.max(player.time, run.duration - LAG_S) : player.time, run.duration);
  refit();
  if (follows && player.time < run.duration) setPlaying(true);
}

function start() {
  build();
  connectControls();
  const dark = matchMedia("(prefers-color-scheme: dark)");
  dark.onchange = () => setDark(dark.matches);
  setDark(dark.matches);

  window.onhashchange = followLink;
  if (!followLink()) setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}

start();
