// The run from end to end: its stages, and the moments that there are buttons to go to.

/** Of both runs, as [time, whose, which of its own]. */
const CONTACTS = inOrder(
  RUNNERS.flatMap((runner) => contactsOf(runner).map(([time], i) => [time, runner, i + 1])),
);

/** Where a step ends: with the robot as near as it came to the middle of a cell. */
function stepEnds() {
  const middles = (runner) => runner.visits.slice(1).map((visit) => [visit[3]]);
  const own = middles(run);
  if (!run.rival) return own;
  const last = own.at(-1)?.[0] ?? 0;
  const ends = RUNNERS.map((runner) => [runner.log_end]).filter(([time]) => time < run.duration);
  return inOrder([...own, ...middles(run.rival).filter(([time]) => time > last), ...ends]);
}

/** When the stage that is under way begins and ends, and its name. */
function stageAt(time) {
  const index = Math.max(countUpTo(run.stages, time) - 1, 0);
  const [start, name] = run.stages[index];
  return { start: index ? start : 0, end: run.stages[index + 1]?.[0] ?? run.duration, name };
}

function layOutTimeline() {
  const percent = (time) => `${(100 * time) / (run.duration || 1)}%`;
  run.stages.forEach(([start, name], i) => {
    const band = add(byId("bands"), "div", name === "fast run" ? "band fast" : "band");
    add(band, "span", "", name);
    band.style.left = percent(i ? start : 0);
    band.style.right = percent(run.duration - (run.stages[i + 1]?.[0] ?? run.duration));
  });
  for (const [time] of run.arrivals) add(byId("bands"), "div", "arrival").style.left = percent(time);
  for (const [time] of [...CONTACTS, ...run.causes.slice(0, 1)])
    add(byId("bands"), "div", "contact").style.left = percent(time);
}

/** Half a word is worse than none: the panel names the stage too. */
function fitStageNames() {
  for (const name of byId("bands").querySelectorAll("span"))
    name.style.visibility = name.offsetWidth > name.parentNode.offsetWidth ? "hidden" : "";
}

/** The first of these rows' times after `time`, going round at the end; or the last before. */
function nextOf(rows, time, backwards = false) {
  if (backwards) return (rowAt(rows, time - 1e-6) ?? rows.at(-1))?.[0];
  return (rows[countUpTo(rows, time)] ?? rows[0])?.[0];
}

/** `goTo` is given rows, and takes the play head to the next of them. */
function listMoments(goTo) {
  for (const runner of RUNNERS) {
    const row = add(byId("moments"), "div");
    const addButton = (kind, words, rows) => {
      add(row, "button", kind, words).onclick = () => {
        if (kind === "race" && byId("zoom")?.ariaPressed === "false") byId("zoom").click();
        goTo(rows);
      };
    };
    if (run.rival) add(row, "b", runner === run ? "" : "rival", runner.name);
    if (run.rival && runner.outcome !== "goal") add(row, "span", "", runner.verdict);

    const raced = runner.races[0]?.[0] ?? Infinity;
    const [first] = runner.arrivals.filter(([time]) => time < raced);
    if (first) addButton("goal", `Goal at ${first[0].toFixed(1)} s`, [first]);
    for (const setback of runner.setbacks)
      addButton("touch", `Fast run lost at ${setback[0].toFixed(1)} s`, [setback]);
    for (const cause of runner.causes.slice(0, 1))
      addButton("touch", `${cause[1]} at ${cause[0].toFixed(1)} s`, [cause]);
    const quickest = Math.min(...runner.races.map(([, seconds]) => seconds));
    for (const race of runner.races) {
      const gate = race[1] === quickest && runner.gate_time_s;
      const gated = gate ? `, gate to gate ${gate.toFixed(2)} s` : "";
      addButton("race", `Fast run ${race[1].toFixed(2)} s${gated}`, [race]);
    }
    const contacts = contactsOf(runner);
    if (contacts.length)
      addButton("touch", contacts.length > 1 ? `${contacts.length} contacts` : "1 contact", contacts);
  }
}
