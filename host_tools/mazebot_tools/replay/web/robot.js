// What moves: the robot, its beams, its trails, and the flash of a wall just found.

const RADIUS = (run.robot.width_mm ?? run.robot.diameter_mm) / 2; // sets the size of marks
const FIRST_RANGE = 4; // a sample is [time, speed, left duty, right duty, ...ranges]
const FRESH_S = 0.2;
const FLASH_S = 0.7;
let bodyPoses, bodyTrail, believedTrail; // a live run's grow
const rivalPoses = run.rival && posesOf(run.rival);

/** Only the poses that lie a little apart: a long trail must still be quick to draw. */
function spaced(poses) {
  const gap = (Math.max(COLUMNS, ROWS) * CELL) / 150;
  let last = poses[0];
  return poses.filter((pose, i) => {
    const keep = i === 0 || Math.hypot(pose[1] - last[1], pose[2] - last[2]) > gap;
    if (keep) last = pose;
    return keep;
  });
}

const rivalTrail = run.rival && spaced(rivalPoses);

function readPoses() {
  bodyPoses = posesOf(run);
  [bodyTrail, believedTrail] = [bodyPoses, run.believed].map(spaced);
}

/** Adds the trails between two times to what is there. Their very ends lie under the robot. */
function extendTrails(sheet, from, to, shown) {
  const width = Math.max(CELL * 0.022, 1.6 * sheet.pixel);
  const between = (trail, start, end) => (pen) => {
    const part = trail.slice(Math.max(countUpTo(trail, start) - 1, 0), countUpTo(trail, end));
    if (part.length > 1) part.forEach(([, x, y]) => pen.lineTo(x, y));
  };
  if (run.truth && shown.has("belief")) {
    sheet.pen.globalCompositeOperation = "destination-over";
    sheet.stroke(colour("belief"), width / 2, between(believedTrail, from, to));
    sheet.pen.globalCompositeOperation = "source-over";
  }
  if (shown.has("rival")) {
    sheet.pen.globalCompositeOperation = "destination-over"; // and wider, so that both show
    sheet.stroke(colour("rival"), 2.4 * width, between(rivalTrail, from, to));
    sheet.pen.globalCompositeOperation = "source-over";
  }
  if (!shown.has("trail")) return;
  run.stages.forEach(([start, name], i) => {
    const isFast = name === "fast run" && !run.rival;
    const end = Math.min(run.stages[i + 1]?.[0] ?? to, to);
    const trace = between(bodyTrail, i ? Math.max(start, from) : from, end);
    sheet.stroke(colour(isFast ? "route" : "body"), isFast ? 2 * width : width, trace);
  });
}

function paintRobot(sheet, time, known, shown) {
  sheet.clear();
  const pose = poseAt(bodyPoses, time);
  if (time < run.duration) paintFlashes(sheet, time, known.played);
  const count = countUpTo(run.samples, time);
  if (count && isLogged(run, time) && shown.has("beams")) {
    // In a thinned log a reading is soon stale, so its beam stays where it was taken.
    const [sample, next = sample] = run.samples.slice(count - 1, count + 1);
    const source = next[0] - sample[0] > FRESH_S ? poseAt(bodyPoses, sample[0]) : pose;
    at(sheet, source, () => paintBeams(sheet, sample));
  }
  if (shown.has("rival"))
    at(sheet, poseAt(rivalPoses, time), () => paintBody(sheet, run.rival.robot, "rival"));
  at(sheet, pose, () => paintBody(sheet, run.robot, "body"));
  if (run.truth && isLogged(run, time) && shown.has("belief"))
    at(sheet, poseAt(run.believed, time), () => paintGhost(sheet));
  if (!shown.has("contacts")) return;
  for (const runner of shown.has("rival") ? RUNNERS : [run]) {
    contactsOf(runner).forEach(([when, x, y], i) => {
      if (when <= time) paintContact(sheet, x, y, runner === run ? i + 1 : "");
    });
  }
}

/** Paints in the robot's own frame: x ahead, y to its left. */
function at(sheet, { x, y, heading }, paint) {
  sheet.pen.save();
  sheet.pen.translate(x, y);
  sheet.pen.rotate(heading);
  paint();
  sheet.pen.restore();
}

function paintFlashes(sheet, time, played) {
  const since = Math.max(countUpTo(run.events, time - FLASH_S), played - 40);
  for (const [when, kind, x, y, side, state] of run.events.slice(since, played)) {
    if (kind !== "wall" || state !== WALL || Walls.index(x, y, side) < 0) continue;
    const alpha = 1 - (time - when) / FLASH_S;
    sheet.stroke(colour("beam"), WALL_WIDTH * 1.3, (pen) => traceWall(pen, x, y, side), { alpha });
  }
}

function paintBeams(sheet, sample) {
  run.sensors.forEach((sensor, i) => {
    const range = sample[FIRST_RANGE + i];
    const hit = range !== null && range <= sensor.reach_mm;
    const reach = Math.max(hit ? range : 1.5 * CELL, 1);
    const { forward_mm: x, left_mm: y } = sensor;
    const [from, to] = [-0.5, 0.5].map(
      (edge) => ((sensor.angle_deg + edge * sensor.field_of_view_deg) * TURN) / 360,
    );
    const light = sheet.pen.createRadialGradient(x, y, 0, x, y, reach);
    light.addColorStop(0, colour("beam"));
    light.addColorStop(1, colour("beam") + (hit ? "38" : "00"));
    sheet.fill(
      light,
      (pen) => {
        pen.moveTo(x, y);
        pen.arc(x, y, reach, from, to);
      },
      0.55,
    );
    if (hit) sheet.stroke(colour("beam"), 2 * sheet.pixel, (pen) => pen.arc(x, y, reach, from, to));
  });
}

function traceBody(pen, body) {
  for (const [x, y] of body.outline) pen.lineTo(x, y);
  pen.closePath();
}

function paintBody(sheet, body, ink) {
  const { wheel_diameter_mm: wheel, track_mm: track, wheelbase_mm: wheelbase } = body;
  const size = (body.width_mm ?? body.diameter_mm) / 2;
  const middle = ((body.front_mm ?? 0) - (body.rear_mm ?? 0)) / 2;
  sheet.stroke(colour("floor"), 3 * sheet.pixel, (pen) => traceBody(pen, body));
  sheet.fill(colour(ink), (pen) => traceBody(pen, body));
  sheet.fill("#10182a", (pen) => {
    for (const x of wheelbase ? [-wheelbase / 2, wheelbase / 2] : [0])
      for (const y of [-track / 2, track / 2])
        pen.roundRect(x - wheel / 2, y - wheel / 8, wheel, wheel / 4, wheel / 10);
  });
  sheet.fill("#ffffff", (pen) => {
    for (const [x, y] of [
      [0.62, 0],
      [-0.35, 0.42],
      [-0.12, 0],
      [-0.35, -0.42],
    ])
      pen.lineTo(middle + x * size, y * size);
  });
}

/** Where the robot thinks it is. */
function paintGhost(sheet) {
  const width = Math.max(RADIUS * 0.07, 1.5 * sheet.pixel);
  sheet.stroke(colour("belief"), width, (pen) => {
    const nose = run.robot.front_mm ?? RADIUS;
    pen.save();
    pen.scale(1 + width / RADIUS, 1 + width / RADIUS);
    traceBody(pen, run.robot);
    pen.restore();
    pen.moveTo(nose * 0.75, 0);
    pen.lineTo(nose * 1.3, 0);
  });
}

function paintContact(sheet, x, y, number) {
  const arm = RADIUS * 0.4;
  sheet.fill(colour("bad"), (pen) => traceDot(pen, x, y, RADIUS), 0.2);
  sheet.stroke(colour("bad"), Math.max(RADIUS * 0.12, 2 * sheet.pixel), (pen) => {
    traceDot(pen, x, y, RADIUS);
    for (const slope of [-1, 1]) {
      pen.moveTo(x - arm, y - slope * arm);
      pen.lineTo(x + arm, y + slope * arm);
    }
  });
  const size = Math.max(RADIUS * 0.7, 11 * sheet.pixel);
  sheet.text(number, x + RADIUS, y + RADIUS, size, colour("bad"), 700, colour("floor"));
}
