// Charts over the whole run. Each is painted once; only its play head and its readings move.

const LINE_INKS = ["body", "belief", "goal", "route", "mark", "soft"];

/** Seven digits are all that a board's float holds. */
function figure(value) {
  const rounded = Number(value.toPrecision(7));
  return String(rounded).replace("-", "−");
}

/** The next round number up: 1, 1.5, 2, 3, 4, 5, 6 or 8 times a power of ten. */
function roundUp(value) {
  if (value <= 0) return 0;
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 1.5, 2, 3, 4, 5, 6, 8, 10].find((step) => step * power >= value * 0.999999);
}

/** From 0, unless that would flatten values that differ only in their last digits. */
function scaleFor(values, exact) {
  const least = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const most = values.reduce((a, b) => Math.max(a, b), least);
  if (exact && most > least && most - least < Math.abs(most) / 20) return [least, most];
  const isNoise = !exact && least > -most / 20; // a little below 0 needs no room
  const low = isNoise ? 0 : -roundUp(-least);
  return [low, roundUp(most) || (low ? 0 : 1)];
}

class Chart {
  /** Each line is { rows: [[time, value or null], ...], ink, name, runner }. */
  constructor(parent, title, lines, { unit = "", stepped = false, exact = false, most } = {}) {
    Object.assign(this, { title, lines, unit, stepped, span: [0, run.duration || 1] });
    const card = add(parent, "figure", "chart");
    const caption = add(card, "figcaption");
    this.name = add(caption, "span", "name", title);
    this.readings = lines.map(({ ink }) => {
      const reading = add(caption, "b");
      reading.style.color = `var(--${ink})`;
      return reading;
    });
    this.plot = add(card, "div", "plot");
    this.canvas = add(this.plot, "canvas");
    this.veil = add(this.plot, "div", "veil");

    const values = lines.flatMap(({ rows }) => rows.map(([, value]) => value));
    [this.low, this.high] = scaleFor(
      values.filter((value) => value !== null),
      exact,
    );
    this.high = most ?? this.high;
    add(this.plot, "span", "scale top", figure(this.high));
    if (this.low) add(this.plot, "span", "scale bottom", figure(this.low));
  }

  /** From 0 at the left edge to 1 at the right. */
  shareOf(time) {
    return (time - this.span[0]) / (this.span[1] - this.span[0]);
  }

  timeAt(share) {
    return this.span[0] + clamp(share, 0, 0.9999) * (this.span[1] - this.span[0]);
  }

  paint() {
    const pen = sharpen(this.canvas);
    const { width, height } = this.canvas;
    const pad = 2 * devicePixelRatio;
    const across = (time) => this.shareOf(time) * width;
    const down = (value) =>
      pad + ((this.high - value) / (this.high - this.low)) * (height - 2 * pad);

    pen.fillStyle = colour("line");
    for (const value of [0, this.high]) pen.fillRect(0, down(value), width, devicePixelRatio);
    for (const [time] of run.stages.slice(1))
      pen.fillRect(across(time), 0, devicePixelRatio, height);

    Object.assign(pen, { lineJoin: "round", lineCap: "round" });
    for (const line of this.lines) {
      const [first, last] = this.span.map((time) => countUpTo(line.rows, time));
      const [rows, ink] = [line.rows.slice(Math.max(first - 1, 0), last + 1), line.ink];
      pen.lineWidth = devicePixelRatio * (rows.length > 3 * this.canvas.clientWidth ? 1 : 1.75);
      pen.strokeStyle = pen.fillStyle = colour(ink);
      for (const stretch of this.stretches(rows)) {
        pen.beginPath();
        for (const [time, value] of stretch) pen.lineTo(across(time), down(value));
        if (stretch.length === 1) pen.arc(across(stretch[0][0]), down(stretch[0][1]), pad, 0, TURN);
        pen.globalAlpha = 1;
        pen.stroke();
        pen.lineTo(across(stretch.at(-1)[0]), down(0));
        pen.lineTo(across(stretch[0][0]), down(0));
        pen.globalAlpha = this.lines.length > 1 ? 0 : 0.13;
        pen.fill();
      }
    }
  }

  /** The unbroken parts of a line. */
  stretches(rows) {
    const stretches = [[]];
    rows.forEach(([time, value], i) => {
      if (value === null) stretches.push([]);
      else stretches.at(-1).push([time, value]);
      if (value !== null && this.stepped)
        stretches.at(-1).push([rows[i + 1]?.[0] ?? run.duration, value]);
    });
    return stretches.filter((stretch) => stretch.length);
  }

  /** `span` is the part of the run to show. */
  follow(time, span) {
    if (String(span) !== String(this.span)) {
      this.span = span;
      this.paint();
    }
    this.veil.style.left = `min(${100 * clamp(this.shareOf(time), 0, 1)}%, 100% - 2px)`;
    this.lines.forEach(({ rows, name, runner }, i) => {
      // What a runner measured says nothing of the time after its log's end, as after a power cut.
      const isStale = runner && !this.stepped && !isLogged(runner, time);
      const value = isStale ? null : (rowAt(rows, time)?.[1] ?? null);
      const reading = value === null ? "–" : `${figure(value)} ${this.unit}`;
      this.readings[i].textContent = `${name ?? ""} ${reading}`.trim();
    });
  }
}

/** A line for the run and, in its own colour, one for its rival. */
function compared(rowsOf, ink) {
  const inks = run.rival ? ["body", "rival"] : [ink];
  return RUNNERS.map((runner, i) => ({ rows: rowsOf(runner), ink: inks[i], runner }));
}

function columnOf(rows, index, read = (value) => value) {
  return rows.map((row) => [row[0], read(row[index])]);
}

function racingCharts(parent) {
  const { rows, grip_unit: unit } = run.handling;
  if (!rows.length) return [];
  const lines = (index, ink) => compared((runner) => columnOf(runner.handling.rows, index), ink);
  if (!run.truth) return [new Chart(parent, "Grip used", lines(2, "route"), { unit })];
  return [
    new Chart(parent, "Grip used", lines(2, "route"), { unit, most: 100 }),
    new Chart(parent, "Slip: wheelspin", lines(3, "mark"), { unit: "mm/s" }),
    new Chart(parent, "Slip: slide to the left", lines(4, "belief"), { unit: "mm/s" }),
  ];
}

function makeCharts() {
  const [main, more] = ["charts", "more-charts"].map(byId);
  const ranges = run.sensors.map(({ name, reach_mm }, i) => ({
    name,
    runner: run,
    ink: LINE_INKS[i % LINE_INKS.length],
    rows: columnOf(run.samples, FIRST_RANGE + i, (range) => (range > reach_mm ? null : range)),
  }));
  const wheels = ["left", "right"].map((name, i) => ({
    name,
    runner: run,
    ink: LINE_INKS[i],
    rows: columnOf(run.samples, 2 + i, (duty) => Math.round(100 * duty)),
  }));
  const steps = compared((runner) => runner.steps, "goal");
  const speeds = compared(
    ({ truth, handling, samples }) => columnOf(truth && handling.rows.length ? handling.rows : samples, 1),
    "body",
  );
  const errors = run.truth && compared((runner) => runner.truth.error, "belief");

  const theirs = run.plots.map(
    ([name, rows]) => new Chart(main, name, [{ rows, ink: "route" }], { exact: true }),
  );
  const ours = [
    new Chart(main, "Steps to the goal", steps, { stepped: true }),
    new Chart(main, "Speed", speeds, { unit: "mm/s" }),
    ...racingCharts(run.races.length ? main : more),
    errors && new Chart(run.races.length ? more : main, "Pose error", errors, { unit: "mm" }),
    new Chart(run.truth ? more : main, "Range, mm", ranges),
    new Chart(more, "Wheel commands", wheels, { unit: "%" }),
  ].filter(Boolean);
  const titles = ours.map(({ title }) => title);
  for (const chart of theirs) chart.name.textContent = toldApart(chart.title, titles);
  return [...theirs, ...ours];
}
