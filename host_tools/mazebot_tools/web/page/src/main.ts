// Puts the page's parts together.

import { type Catalogue, fetchJson } from "./catalogue";
import { find, messageOf, onClick } from "./dom";
import { Editor } from "./editor/editor";
import { connectHelp } from "./panels/help";
import { connectOwnMazes } from "./panels/own-mazes";
import { Report } from "./panels/report";
import { Setting } from "./panels/setting";
import { referenceTo, TaskPanel } from "./panels/task";
import { Tester } from "./panels/tester";
import { download } from "./python/download";
import { Python } from "./python/python";
import { RobotPanel } from "./robot/panel";
import { Runner } from "./stage/runner";
import { Stage } from "./stage/stage";
import { TeacherPanel } from "./teacher/panel";
import { connectTheme } from "./theme";
import { Desk } from "./work/desk";
import { Exchange } from "./work/exchange";
import { OwnTasks } from "./work/own-tasks";

const DOWNLOAD_SHARE = 0.5; // of the progress bar; starting Python has the rest

const report = new Report();

function startPython({ downloads, sandbox }: Catalogue): Python {
  const show = (share: number) => {
    find("progress", "progress").value = share;
    report.waitingForPython = share < 1;
    find("loading").hidden = share >= 1;
  };
  const files = download(downloads, (share) => show(DOWNLOAD_SHARE * share));
  const python = new Python(files, sandbox, (share) =>
    show(1 - (1 - DOWNLOAD_SHARE) * (1 - share)),
  );
  python.whenReady().catch((error: unknown) => {
    find("loading").hidden = true;
    report.say(`Python could not load. Try reloading the page. (${messageOf(error)})`, "bad");
  });
  // Only now, so that the copy for offline use comes from the browser's cache.
  files.then(() => navigator.serviceWorker.register("service-worker.js")).catch(() => undefined);
  return python;
}

async function start(): Promise<void> {
  const catalogue = await fetchJson<Catalogue>("catalogue.json");
  const python = startPython(catalogue);
  const stage = new Stage(catalogue);
  const tasks = new TaskPanel(catalogue.tasks);
  const editor: Editor = new Editor(catalogue.calls, (program) => {
    if (program) {
      report.clear(stage.showsARun);
      setting.suit(editor.current.python);
    }
    desk.store();
  });
  let stillsAsked = 0;
  let watching = false; // one of Test's mazes, whose verdicts still hold
  const setting: Setting = new Setting(catalogue, (byPupil) => {
    if (watching) runner.forget();
    else report.clear();
    setting.suit(editor.current.python);
    if (byPupil) desk.storeSetting();
    showStill().catch(report.complain);
  });
  const runner = new Runner(python, stage, editor, report, () => ({
    source: editor.current.python,
    maze: setting.mazeToRun,
    robot: setting.robot,
    onGrid: setting.onGrid,
    knownMap: tasks.current.knownMap,
  }));
  const tester = new Tester(python, editor, report, (trial) => {
    watching = true;
    setting.watch(trial);
    watching = false;
    runner.run();
  });
  const desk: Desk = new Desk(tasks, editor, setting, report, () => python.restart());
  const exchange = new Exchange(desk, tasks, new OwnTasks(python, tasks), editor, report);

  async function showStill(): Promise<void> {
    const [{ maze, isBuiltIn }, { knownMap }] = [setting, tasks.current];
    const turn = ++stillsAsked;
    const ready = isBuiltIn ? catalogue.stills[maze.name]?.[Number(knownMap)] : undefined;
    const scene = ready ?? (await python.ask("still", { maze, knownMap }));
    if (turn !== stillsAsked) return;
    const goal = maze.seeks ? `the ${maze.seeks}` : `(${maze.goals[0]?.join(", ")})`;
    const where = `from (${maze.start.join(", ")}) to ${goal}`;
    find("stage").ariaLabel = `The maze ${maze.name}, ${maze.width} by ${maze.height}, ${where}`;
    stage.seek(0);
    await stage.show(scene, true);
  }

  report.onBegin = (activity) => {
    if (activity === "run") return tester.stop();
    runner.forget();
    tester.clear();
  };
  onClick("stop", () => tester.stop());
  onClick("test", async () => {
    if (!(await tester.test(referenceTo(tasks.current))) || desk.isGuest) return;
    desk.store();
    tasks.notePassed(editor.current.python);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.defaultPrevented)
      return;
    if (!document.querySelector("dialog[open]")) runner.run();
  });

  connectOwnMazes(python, setting, report);
  new RobotPanel(catalogue, python, editor, setting, stage, () => exchange.fileName);
  new TeacherPanel(python, tasks, exchange);
  connectHelp(catalogue.calls);
  connectTheme((dark) => stage.setDark(dark));
  await exchange.followAddress();
}

start().catch((error: unknown) => {
  const hint = location.protocol === "file:" ? " It must come from a web server, not a file." : "";
  report.say(`The page could not start.${hint} (${messageOf(error)})`, "bad");
});
