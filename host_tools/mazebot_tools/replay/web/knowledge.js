// What the robot knew at any moment, rebuilt by playing its events in order.

const [UNKNOWN, OPEN, WALL] = [0, 1, 2];
const [NORTH, EAST] = [0, 1];
const DX = [0, 1, 0, -1];
const DY = [1, 0, -1, 0];
const SIDES = [0, 1, 2, 3];
const SIDE_NAMES = ["north", "east", "south", "west"];
const CELLS = Array.from({ length: COLUMNS * ROWS }, (_, i) => [
  i % COLUMNS,
  Math.floor(i / COLUMNS),
]);

const named = ([x, y]) => `(${x - run.origin[0]}, ${y - run.origin[1]})`;
const inside = (x, y) => x >= 0 && y >= 0 && x < COLUMNS && y < ROWS;
const isMarked = (x, y) =>
  [run.outline.start, ...run.outline.goals].some((c) => c[0] === x && c[1] === y);

/** What these cells are called, if they have a name. */
function placeOf(cells) {
  const are = (others) => String([...others].sort()) === String([...cells].sort());
  return are(run.outline.goals) ? "the goal" : are([run.outline.start]) ? "the start" : null;
}

/** Which way the robot went to begin the visit of this index, if it came from next door. */
function sideInto(index) {
  const [from, to] = [run.visits[index - 1], run.visits[index]];
  return to && SIDES.find((side) => from[1] + DX[side] === to[1] && from[2] + DY[side] === to[2]);
}

/** A number for each inner wall, the same from either side. */
class Walls {
  constructor(digits = "") {
    this.states = new Uint8Array(2 * COLUMNS * ROWS);
    this.states.set(Array.from(digits, Number));
  }

  static index(x, y, side) {
    const [farX, farY] = [x + DX[side], y + DY[side]];
    if (!inside(x, y) || !inside(farX, farY)) return -1;
    return 2 * (Math.min(y, farY) * COLUMNS + Math.min(x, farX)) + (side % 2);
  }

  get(x, y, side) {
    return this.states[Walls.index(x, y, side)] ?? WALL;
  }

  set(x, y, side, state) {
    this.states[Walls.index(x, y, side)] = state;
  }

  /** Every inner wall whose number passes the test, as [x, y, side, number]. */
  where(test) {
    const found = [];
    for (const [x, y] of CELLS) {
      for (const side of [NORTH, EAST]) {
        const state = this.states[Walls.index(x, y, side)];
        if (state !== undefined && test(state, x, y, side)) found.push([x, y, side, state]);
      }
    }
    return found;
  }
}

class Knowledge {
  constructor() {
    this.forget();
  }

  forget() {
    this.played = 0;
    this.wallChanges = 0; // these two say when a canvas needs painting again
    this.floorChanges = 0;
    this.map = new Walls(); // the solver's
    this.sensed = new Walls(); // the sensors', which may have seen more than the solver asked
    this.marks = new Walls();
    this.targets = [];
    this.route = [];
    this.layers = new Map();
    this.paint = { colour: [], text: [] }; // an mms program's, by cell
    this.news = ""; // the latest thing found
    this.newsAt = 0;
  }

  seek(time) {
    const count = countUpTo(run.events, time);
    if (count < this.played) this.forget();
    while (this.played < count) this.play(run.events[this.played++]);
  }

  play([time, kind, ...details]) {
    if (kind === "moved") return; // the solver's moves run ahead of the body, which the page follows
    const news = this.news;
    const [x, y, side, value] = details;
    // Many events only confirm an opening, which looks no different from the unknown.
    const about = { wall: this.map, sensed: this.sensed }[kind];
    if (!about || IS_MAT || value === WALL || about.get(x, y, side) === WALL) {
      if (!["sensed", "mark", "draw", "paint"].includes(kind)) this.floorChanges += 1;
      if (kind !== "route") this.wallChanges += 1;
    }
    if (kind === "wall") {
      const before = this.map.get(x, y, side);
      this.map.set(x, y, side, value);
      const where = `${SIDE_NAMES[side]} of ${named([x, y])}`;
      if (value === WALL && !IS_MAT) this.news = `A wall ${where}`;
      else if (value === WALL && this.isBlock(x, y)) this.news = `A block at ${named([x, y])}`;
      else if (value !== WALL && before === WALL) this.news = `No longer sure of a wall ${where}`;
    } else if (kind === "sensed") this.sensed.set(x, y, side, value);
    else if (kind === "mark") this.marks.set(x, y, side, value);
    else if (kind === "map") this.map = new Walls(details[0]);
    else if (kind === "draw") this.layers.set(details[0].name, details[0]);
    else if (kind === "paint") this.paint[details[0]][details[2] * COLUMNS + details[1]] = details[3];
    else if (kind === "targets") this.targets = details[0];
    else if (kind === "route") {
      this.route = details[0];
      if (this.route.length > 1) this.news = `A route of ${this.route.length - 1} moves`;
    }
    if (this.news !== news) this.newsAt = time;
  }

  isBlock(x, y) {
    return IS_MAT && SIDES.every((side) => this.map.get(x, y, side) === WALL) && !isMarked(x, y);
  }

  /** On a mat, a wall sensed from a floor cell is the face of a block. */
  isSensedBlock(x, y) {
    const isFloor = (x, y) => isMarked(x, y) || SIDES.some((side) => this.isSeenOpen(x, y, side));
    const isFace = (side) =>
      inside(x + DX[side], y + DY[side]) &&
      this.sensed.get(x, y, side) === WALL &&
      isFloor(x + DX[side], y + DY[side]);
    return IS_MAT && !isFloor(x, y) && SIDES.some(isFace);
  }

  isSeenOpen(x, y, side) {
    return this.map.get(x, y, side) === OPEN || this.sensed.get(x, y, side) === OPEN;
  }

  /** Each cell's steps to the nearest target, or -1. The unknown is open unless `knownOnly`. */
  flood(targets, knownOnly = false) {
    const numbers = new Int32Array(COLUMNS * ROWS).fill(-1);
    const queue = [...targets];
    for (const [x, y] of targets) numbers[y * COLUMNS + x] = 0;
    for (const [x, y] of queue) {
      for (const side of SIDES) {
        const [farX, farY] = [x + DX[side], y + DY[side]];
        const state = this.map.get(x, y, side);
        const isClosed = knownOnly ? state !== OPEN : state === WALL;
        if (isClosed || numbers[farY * COLUMNS + farX] >= 0) continue;
        numbers[farY * COLUMNS + farX] = numbers[y * COLUMNS + x] + 1;
        queue.push([farX, farY]);
      }
    }
    return numbers;
  }

  /** A way down the numbers from the robot's cell. Ties go the way that it went next. */
  downhill(numbers, time) {
    const numberOf = ([x, y]) => numbers[y * COLUMNS + x];
    const way = [visitAt(time).slice(1, 3)];
    let next = Math.max(countUpTo(run.visits, time), 1);
    while (inside(...way.at(-1)) && numberOf(way.at(-1)) > 0) {
      const [x, y] = way.at(-1);
      const leadsDown = (side) =>
        this.map.get(x, y, side) !== WALL &&
        numberOf([x + DX[side], y + DY[side]]) < numberOf([x, y]);
      const taken = sideInto(next);
      const side = [taken ?? NORTH, ...SIDES].find(leadsDown);
      next = side === taken ? next + 1 : Infinity;
      way.push([x + DX[side], y + DY[side]]);
    }
    return way;
  }
}
