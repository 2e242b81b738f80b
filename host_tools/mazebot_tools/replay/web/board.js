// The maze from above. Its canvases are stacked, so that each is repainted only when it changes.
// Everything is drawn in millimetres, with y up.

const MARGIN = CELL * (IS_MAT ? 0.07 : 0.12) + Math.max(COLUMNS, ROWS) * CELL * 0.022;
const LEAST_MARGIN_PX = 17; // for the numbers of the rows and columns
const WALL_WIDTH = IS_MAT ? CELL * 0.035 : Math.max(run.outline.wall_mm, CELL * 0.085);
const trueMaze = run.truth ?? run.maze;
const trueWalls = trueMaze && new Walls(trueMaze.walls);
const trueBlocks = new Set(trueMaze?.blocks.map(String));
const centre = (index) => (index + 0.5) * CELL;

/** One canvas of the stack. */
class Sheet {
  constructor(id) {
    this.canvas = document.getElementById(id);
  }

  fit() {
    this.pen = sharpen(this.canvas);
    const { width, height } = this.canvas;
    const margins = 2 * LEAST_MARGIN_PX * devicePixelRatio;
    const fitting = (pixels, mm) =>
      Math.min(pixels / (mm + 2 * MARGIN), Math.max(pixels - margins, pixels / 2) / mm);
    this.scale = Math.min(fitting(width, COLUMNS * CELL), fitting(height, ROWS * CELL));
    this.pixel = devicePixelRatio / this.scale; // in mm
    this.left = (width - COLUMNS * CELL * this.scale) / 2;
    this.bottom = (height + ROWS * CELL * this.scale) / 2;
  }

  clear() {
    this.pen.resetTransform();
    this.pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.pen.setTransform(this.scale, 0, 0, -this.scale, this.left, this.bottom);
  }

  /** Strokes whatever `trace` adds to the path. */
  stroke(ink, width, trace, { alpha = 1, dash = [], cap = "round" } = {}) {
    const pen = this.pen;
    Object.assign(pen, { strokeStyle: ink, globalAlpha: alpha, lineCap: cap, lineJoin: "round" });
    pen.lineWidth = Math.max(width, this.pixel);
    pen.setLineDash(dash);
    pen.beginPath();
    trace(pen);
    pen.stroke();
  }

  fill(ink, trace, alpha = 1) {
    Object.assign(this.pen, { fillStyle: ink, globalAlpha: alpha });
    this.pen.beginPath();
    trace(this.pen);
    this.pen.fill();
  }

  text(words, x, y, size, ink, weight = 500, halo = null) {
    const pen = this.pen;
    pen.save();
    pen.resetTransform();
    Object.assign(pen, {
      fillStyle: ink,
      globalAlpha: 1,
      textAlign: "center",
      textBaseline: "middle",
    });
    pen.font = `${weight} ${Math.round(size * this.scale)}px system-ui, sans-serif`;
    const place = [this.left + x * this.scale, this.bottom - y * this.scale];
    if (halo) {
      Object.assign(pen, { strokeStyle: halo, lineWidth: size * this.scale * 0.22 });
      pen.setLineDash([]);
      pen.strokeText(words, ...place);
    }
    pen.fillText(words, ...place);
    pen.restore();
  }
}

function traceCell(pen, x, y, inset = 0) {
  const side = CELL - 2 * inset;
  pen.roundRect(x * CELL + inset, y * CELL + inset, side, side, 1.3 * inset);
}

function traceWall(pen, x, y, side) {
  const [middleX, middleY] = [centre(x + DX[side] / 2), centre(y + DY[side] / 2)];
  pen.moveTo(middleX - (DY[side] * CELL) / 2, middleY - (DX[side] * CELL) / 2);
  pen.lineTo(middleX + (DY[side] * CELL) / 2, middleY + (DX[side] * CELL) / 2);
}

function traceDot(pen, x, y, radius) {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, TURN);
}

/** For each cell, 1 at a target, falling to 0 at the furthest. */
function shadesOf(numbers) {
  const most = numbers?.reduce((a, b) => Math.max(a, b), 1);
  return Array.from(numbers ?? [], (number) => (number < 0 ? 0 : 1 - number / most));
}

function paintFloor(sheet, known, numbers, shown, time) {
  sheet.clear();
  sheet.fill(colour(numbers ? "far" : "floor"), (pen) =>
    pen.rect(0, 0, COLUMNS * CELL, ROWS * CELL),
  );
  shadesOf(numbers).forEach((shade, i) =>
    sheet.fill(colour("near"), (pen) => traceCell(pen, ...CELLS[i]), shade),
  );
  sheet.stroke(
    colour("line"),
    0,
    (pen) => {
      for (let x = 1; x < COLUMNS; x++) pen.rect(x * CELL, 0, 0, ROWS * CELL);
      for (let y = 1; y < ROWS; y++) pen.rect(0, y * CELL, COLUMNS * CELL, 0);
    },
    { alpha: 0.45 },
  );

  const outline = (cells) => (pen) => cells.forEach(([x, y]) => traceCell(pen, x, y, CELL * 0.08));
  sheet.fill(colour("goal"), outline(run.outline.goals), 0.22);
  sheet.stroke(colour("goal"), CELL * 0.03, outline(run.outline.goals));
  sheet.stroke(colour("soft"), CELL * 0.02, outline([run.outline.start]), { alpha: 0.7 });
  if (numbers && !placeOf(known.targets))
    sheet.stroke(colour("route"), CELL * 0.08, outline(known.targets));

  if (shown.has("route") && known.route.length > 1) {
    const trace = (pen) => known.route.forEach(([x, y]) => pen.lineTo(centre(x), centre(y)));
    sheet.stroke(colour("route"), CELL * 0.34, trace, { alpha: 0.34 });
  }
  if (shown.has("guess") && known.targets.length) {
    const way = known.downhill(numbers ?? known.flood(known.targets), time);
    const trace = (pen) => way.forEach(([x, y]) => pen.lineTo(centre(x), centre(y)));
    const dot = Math.max(CELL * 0.04, 3.5 * sheet.pixel);
    sheet.stroke(colour("route"), dot, trace, { dash: [0, CELL / Math.round(CELL / dot / 2)] });
  }
  paintAxes(sheet);
}

function paintAxes(sheet) {
  const margin = Math.max(MARGIN, LEAST_MARGIN_PX * sheet.pixel);
  const size = Math.min(margin * 0.55, 15 * sheet.pixel);
  const every = Math.ceil((1.5 * size) / CELL);
  const edge = -(margin + WALL_WIDTH) / 2;
  const [[x0, y0], ink] = [run.origin, colour("soft")];
  for (let x = x0; x < COLUMNS; x += every) sheet.text(x - x0, centre(x), edge, size, ink);
  for (let y = y0; y < ROWS; y += every) sheet.text(y - y0, edge, centre(y), size, ink);
}

function traceBorder(pen) {
  if (!run.outline.gaps) {
    const rim = IS_MAT ? WALL_WIDTH / 2 : 0; // a mat's wall stands outside its cells
    pen.rect(-rim, -rim, COLUMNS * CELL + 2 * rim, ROWS * CELL + 2 * rim);
    return;
  }
  const gaps = new Set(run.outline.gaps.map(String));
  for (const [x, y] of CELLS) {
    const isOuter = [y === ROWS - 1, x === COLUMNS - 1, y === 0, x === 0];
    for (const side of SIDES)
      if (isOuter[side] && !gaps.has(String([x, y, side]))) traceWall(pen, x, y, side);
  }
}

function paintWalls(sheet, known, numbers, shown) {
  sheet.clear();
  if (shown.has("colour")) paintCells(sheet, known.paint.colour);
  const showTruth = trueMaze && shown.has("unseen");
  if (IS_MAT) paintBlocks(sheet, known, showTruth, shown.has("sensed"));
  else paintThinWalls(sheet, known, showTruth, shown.has("sensed"));
  if (!run.outline.seeks) sheet.stroke(colour("wall"), WALL_WIDTH, traceBorder);
  if (shown.has("marks")) paintMarks(sheet, known);
  const layers = [...known.layers.values()].filter((layer) => shown.has(`layer ${layer.name}`));
  for (const layer of layers) if (layer.style !== "text") paintShapes(sheet, layer);
  const written = layers.filter((layer) => layer.style === "text");
  if (shown.has("text")) written.push(layerOfTexts(known.paint.text));
  paintLabels(sheet, numbers, written);
  for (const layer of written) paintTexts(sheet, layer);
}

function paintThinWalls(sheet, known, showTruth, showSensed) {
  const paint = (ink, walls, test) => {
    const found = walls.where((state, ...wall) => state === WALL && test(...wall));
    sheet.stroke(colour(ink), WALL_WIDTH, (pen) =>
      found.forEach((wall) => traceWall(pen, ...wall)),
    );
  };
  const isFalse = (...wall) => trueWalls?.get(...wall) === OPEN;
  if (showTruth) paint("unseen", trueWalls, () => true);
  if (showSensed) paint("sensed", known.sensed, () => true);
  paint("wall", known.map, () => true);
  if (showSensed) paint("bad", known.sensed, isFalse);
  paint("bad", known.map, isFalse);
}

function paintBlocks(sheet, known, showTruth, showSensed) {
  for (const [x, y] of CELLS) {
    const isTrue = trueBlocks.has(`${x},${y}`);
    const isFalse = trueMaze && SIDES.some((side) => trueWalls.get(x, y, side) === OPEN);
    const trace = (pen) => traceCell(pen, x, y, CELL * 0.012);
    const isSensed = showSensed && known.isSensedBlock(x, y);
    if (isFalse && (known.isBlock(x, y) || isSensed)) {
      sheet.fill(colour("bad"), trace, 0.45);
      sheet.text("not there", centre(x), centre(y), CELL * 0.16, colour("ink"));
    } else if (known.isBlock(x, y)) sheet.fill(colour("wall"), trace);
    else if (isSensed) sheet.fill(colour("sensed"), trace, 0.6);
    else if (showTruth && isTrue) {
      sheet.fill(colour("unseen"), trace);
      sheet.stroke(colour("sensed"), CELL * 0.012, trace, {
        dash: [CELL / 25, CELL / 25],
        alpha: 0.6,
      });
    }
  }
}

/** Tremaux's marks: a dot in the doorway for each time through it. */
function paintMarks(sheet, known) {
  for (const [x, y, side, count] of known.marks.where((count) => count > 0)) {
    sheet.fill(colour("mark"), (pen) => {
      for (let i = 0; i < count; i++) {
        const across = (i - (count - 1) / 2) * CELL * 0.24;
        const [doorX, doorY] = [centre(x + DX[side] / 2), centre(y + DY[side] / 2)];
        traceDot(pen, doorX + across * DY[side], doorY + across * DX[side], CELL * 0.08);
      }
    });
  }
}

/** Clears the trail from behind a number. */
function rubOut(sheet, x, y, width, height, shade) {
  const trace = (pen) => pen.roundRect(x - width / 2, y - height / 2, width, height, height / 3);
  sheet.fill(colour("far"), trace);
  sheet.fill(colour("near"), trace, shade);
}

function paintLabels(sheet, numbers, written) {
  const shades = shadesOf(numbers);
  // The robot drives through the middles of cells, so where there is room numbers keep to a corner.
  const inCorner = CELL * 0.23 >= 15 * sheet.pixel;
  const size = CELL * (inCorner ? 0.23 : 0.38);
  if (size < 6 * sheet.pixel) return;
  numbers?.forEach((number, i) => {
    if (number < 0) return;
    const aside = inCorner ? CELL * 0.25 : 0;
    const [x, y] = [centre(CELLS[i][0]) - aside, centre(CELLS[i][1]) + aside];
    if (!inCorner && !isMarked(...CELLS[i]))
      rubOut(sheet, x, y, String(number).length * size * 0.62, size, shades[i]);
    sheet.text(number, x, y, size, colour("number"), number ? 500 : 800);
  });
  if (!numbers) {
    const taken = written.flatMap((layer) => layer.points_mm);
    const isFree = (cell) =>
      !taken.some((point) => point.every((mm, axis) => Math.floor(mm / CELL) === cell[axis]));
    if (isFree(run.outline.start))
      sheet.text("S", ...run.outline.start.map(centre), size, colour("soft"), 700);
    for (const goal of run.outline.goals.filter(isFree))
      sheet.text("G", ...goal.map(centre), size, colour("goal"), 700);
  }
}
