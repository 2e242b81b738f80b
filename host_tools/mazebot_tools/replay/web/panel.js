// The words beside the maze: what run this is, what is happening, and what the signs mean.

const CONTACT_NEWS_S = 1;
const FIND_NEWS_S = 3;
const SETBACK = "A fast run was lost, and the robot tried again.";
const happened = (kind) => run.events.some((event) => event[1] === kind && event[2].length !== 0);
let floods;
const switched = new Map(); // by the reader, which outlasts an update

function describeRun() {
  floods = happened("targets");
  const source = run.truth ? "simulated" : "from its log";
  const who = run.rival ? [`${run.name} against ${run.rival.name}`] : [run.solver, run.robot.name];
  byId("title").textContent = byId("title").title = run.title;
  byId("subtitle").textContent = [...who, source].filter(Boolean).join(" · ");
  byId("verdict").hidden = Boolean(run.rival); // each has its own, among the moments
  byId("verdict").textContent = run.verdict;
  byId("verdict").classList.toggle("good", run.outcome === "goal");
  const reasons = RUNNERS.flatMap((runner) =>
    [...runner.setbacks.map(([, why]) => `${SETBACK} ${why}`), runner.reason, causeOf(runner)]
      .filter(Boolean)
      .map((words) => whose(runner, words)),
  );
  Object.assign(byId("reason"), { textContent: reasons.join("\n"), hidden: !reasons.length });
  for (const remark of run.remarks) add(byId("remarks"), "p", "", remark);
  byId("board").style.setProperty(
    "--shape",
    (COLUMNS * CELL + 2 * MARGIN) / (ROWS * CELL + 2 * MARGIN),
  );

  const counts = { phase: "Phase", moves: "Moves", found: IS_MAT ? "Blocks" : "Walls" };
  if (run.truth) counts.contacts = "Contacts";
  for (const [id, name] of Object.entries(counts)) {
    const pair = add(byId("counts"), "div");
    add(pair, "dt", "", name);
    add(pair, "dd").id = id;
  }
}

function causeOf({ causes }) {
  return causes.length && `The likely cause: ${causes.map(([, , text]) => text).join(" ")}`;
}

function whereItIs(time) {
  const next = Math.max(countUpTo(run.visits, time), 1);
  const cell = visitAt(time).slice(1, 3);
  const isGoal = run.outline.goals.some((goal) => String(goal) === String(cell));
  const side = run.visits[next]?.[0] <= stageAt(time).end ? sideInto(next) : undefined;
  const onward = side === undefined ? "" : `, going ${SIDE_NAMES[side]} next`;
  return `In ${isGoal ? "the goal, " : ""}${named(cell)}${onward}`;
}

function latestNews(time, known) {
  const [touched = -Infinity, who, count] = rowAt(CONTACTS, time) ?? [];
  if (time - touched < CONTACT_NEWS_S)
    return whose(who, `Contact ${count} of ${contactsOf(who).length}: it touches a wall or a post`);
  const ended = RUNNERS.filter((runner) => time >= (run.rival ? runner.log_end : run.duration));
  if (ended.length) return ended.map((runner) => whose(runner, runner.verdict)).join(" · ");
  if (!isLogged(run, time)) return "The log has ended";
  const [shownAt, name] = run.causes[0] ?? [];
  if (time >= shownAt && time - shownAt < FIND_NEWS_S) return `The likely cause shows here: ${name}`;
  return time - known.newsAt < FIND_NEWS_S ? known.news : "";
}

function nameOfTargets(targets) {
  const ringed = targets.length === 1 ? `${named(targets[0])}, ringed` : "the nearest ringed cell";
  return placeOf(targets) ?? ringed;
}

/** `targets` is what the numbers on the floor count to, if they are shown. */
function describeMoment(time, known, targets, shown) {
  const stage = stageAt(time);
  byId("caption").textContent = whereItIs(time);
  byId("news").textContent = latestNews(time, known);
  byId("phase").textContent = stage.name || "–";
  const before = Math.max(countUpTo(run.visits, stage.start), 1);
  byId("moves").textContent = Math.max(countUpTo(run.visits, time) - before, 0);
  if (run.truth) {
    const counts = RUNNERS.map((runner) => countUpTo(contactsOf(runner), time));
    byId("contacts").textContent = counts.join(" · ");
  }
  byId("legend").textContent = [
    targets.length && `Numbers count the steps to ${nameOfTargets(targets)}.`,
    shown.has("marks") && "A doorway gets a dot each time that the robot goes through it.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** The key to the colours is also a row of switches. They keep `shown`, and call `changed`. */
function addSwitches(shown, changed) {
  const addSwitch = (key, name, ink, on = true) => {
    const button = add(byId("layers"), "button", "", name);
    const set = (pressed) => {
      button.setAttribute("aria-pressed", pressed);
      if (pressed) shown.add(key);
      else shown.delete(key);
    };
    button.style.setProperty("--key", `var(--${ink})`);
    button.onclick = () => {
      switched.set(key, !shown.has(key));
      set(switched.get(key));
      changed();
    };
    set(switched.get(key) ?? on);
    return button;
  };

  addSwitch("trail", run.name ?? (run.truth ? "True path" : "Path"), "body");
  if (run.rival) addSwitch("rival", run.rival.name, "rival");
  if (run.truth) addSwitch("belief", "Believed", "belief", !run.rival);
  addSwitch("beams", "Beams", "beam", !run.rival);
  addSwitch("flood", "Flood", "near", floods && !run.rival);
  if (floods) addSwitch("guess", "Best guess", "route", !run.rival);
  if (happened("route")) addSwitch("route", "Route", "route", !run.rival);
  if (happened("mark")) addSwitch("marks", "Marks", "mark");
  for (const [key, name] of Object.entries({ colour: "Cell colours", text: "Cell text" }))
    if (run.events.some(([, kind, what]) => kind === "paint" && what === key))
      addSwitch(key, name, "soft");
  if (happened("sensed")) addSwitch("sensed", "Sensed only", "sensed");
  if (trueMaze) addSwitch("unseen", "Not yet found", "unseen");
  if (CONTACTS.length) addSwitch("contacts", "Contacts", "bad").classList.add("touch");
  if (run.stages.length > 1) addSwitch("zoom", "Only this phase", "soft", false).id = "zoom";

  const ours = [...byId("layers").children].map((button) => button.textContent);
  const drawn = run.events.filter(([, kind]) => kind === "draw").map(([, , layer]) => layer);
  for (const [name, layer] of new Map(drawn.map((layer) => [layer.name, layer]))) {
    addSwitch(`layer ${name}`, toldApart(name, ours), "soft").layer = layer;
    if (!cssColour(layer.colour))
      add(byId("remarks"), "p", "", `There is no colour “${layer.colour}”, so ${name} is grey.`);
  }
}

/** A program's colours depend on the theme. */
function colourSwitches() {
  for (const button of byId("layers").children)
    if (button.layer) button.style.setProperty("--key", layerColour(button.layer));
}
