"""Send to robot, through a stand-in for Web Serial that is joined to `mazebot virtual`."""

import json
import queue
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

from playwright.sync_api import expect

from mazebot.storage.stream import PING, SILENT
from mazebot_sim import load_maze
from mazebot_tools.classroom.tasks import TASKS
from mazebot_tools.replay.receiver import ANSWER
from support.virtual import mazebot

COMMAND = [sys.executable, "-c", "from mazebot_tools.cli import main; main()"]
SERIAL = """
const port = {
    async open() {
        if (window.refusal) throw new DOMException("Not now.", refusal);
        await serialOpen();
        this.readable = this.newStream();
        this.writable = new WritableStream({ write: (bytes) => serialWrite([...bytes]) });
    },
    // As the standard has it, a lost device leaves no stream, and any other error a new one.
    newStream() {
        let open = true;
        return new ReadableStream({
            async pull(stream) {
                let bytes = [];
                while (open && !bytes.length && !window.trouble) bytes = await serialRead();
                if (open && bytes.length) stream.enqueue(Uint8Array.from(bytes));
                else if (open) {
                    port.readable = trouble === "NetworkError" ? null : port.newStream();
                    stream.error(new DOMException("", trouble));
                    trouble = undefined;
                }
            },
            cancel: () => void (open = false),
        });
    },
    close: () => serialClose(),
};
window.portsChosen = 0;
const requestPort = async () => (portsChosen++, port);
Object.defineProperty(navigator, "serial", { value: { requestPort } });
"""


class Cable:
    """It answers the robot's pings in the page's stead, so that a busy computer stops no run."""

    def __init__(self, page, port):
        self.port, self.socket, self.heard = port, None, queue.SimpleQueue()
        self.pings = self.answers = 0
        self.silent = False
        for name in ("open", "read", "write", "close"):
            page.expose_function(f"serial{name.title()}", getattr(self, name))

    def open(self):
        self.socket = socket.create_connection(("127.0.0.1", self.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.heard = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(self.socket, self.heard), daemon=True).start()

    def read(self):
        data = b""
        with suppress(queue.Empty):
            while len(data) < 4096:
                data += self.heard.get(timeout=0 if data else 0.004)
        return list(data)

    def write(self, data):
        if bytes(data) == ANSWER and self.answers < self.pings:
            self.answers += 1
        else:
            self.socket.sendall(bytes(data))

    def close(self):
        self.socket.shutdown(socket.SHUT_RDWR)
        self.socket.close()
        self.socket = None

    def _listen(self, line, heard):
        with suppress(OSError):
            while data := line.recv(65536):
                pings = data.count(PING.encode())
                self.pings += pings
                if pings and not self.silent:
                    line.sendall(ANSWER)
                heard.put(data)


@contextmanager
def virtual(*words):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*COMMAND, "virtual", "--listen", "127.0.0.1:0", *words], **pipes
    ) as robot:
        try:
            yield int(robot.stdout.readline().rpartition(":")[2])
        finally:
            robot.terminate()


def test_the_mat_is_solved_on_a_new_robot(new_room, micropython, tmp_path, capsys):
    report = tmp_path / "runs.jsonl"
    with virtual("mat", "--report", report) as port:
        room = new_room(script=SERIAL)
        page, cable = room.page, Cable(room.page, port)
        said = page.locator("#real-status")

        def send(source, board=""):
            room.open("flood", source)
            page.click("#send")
            page.select_option("#real-board", board)
            page.click("#connect")
            expect(page.locator("#connect")).to_be_enabled()
            return said.inner_text()

        def watch_log():
            page.click("#real-log")
            outcome = room.replay("run.outcome", "#replay iframe")
            page.locator("#replay").get_by_role("button", name="Close").click()
            return outcome

        def close():
            page.keyboard.press("Escape")
            while cable.socket:
                page.wait_for_timeout(50)

        program = TASKS["flood"].answer + "print(here(), 'déjà vu')"
        page.evaluate("trouble = 'BreakError'")
        assert "Choose which kind" in send(program)
        close()
        assert send(program, "esp32").endswith("Choose the right robot, and connect again.")
        close()
        assert "The pico robot is ready" in send(program, "pico")
        page.click("#real-run")
        expect(page.locator("#real-run")).to_be_enabled()
        assert said.inner_text() == "The program ended. The motors are off."
        assert page.inner_text("#real-printed").strip() == "(4, 4) déjà vu"
        run = json.loads(report.read_text().splitlines()[-1])
        assert (run["path"][-1], run["moves"], run["contacts"]) == ([4, 4], 20, 0)

        assert cable.answers == cable.pings > 0
        live = page.frame_locator("#live iframe")
        expect(live.locator("#verdict")).to_have_text("Reached the goal")
        expect(live.locator("#caption")).to_contain_text("(4, 4)")
        drawn = room.replay("poseAt(bodyPoses, player.time)", "#live iframe")
        assert min(drawn["x"], drawn["y"]) > 800
        close()
        page.click("#send")
        assert watch_log() == "goal"
        expect(said).to_contain_text("is the newest log on the robot")
        close()

        endless = "from mazebot.cells import *\nwhile True: turn_left(); print('turned\\n' * 30)"
        assert "already had every file" in send(endless)
        place = page.locator("#real-stop").bounding_box()
        page.click("#real-run")
        expect(page.locator("#real-printed")).to_contain_text("turned")
        expect(live.locator("#verdict")).to_have_text("Unfinished")
        page.evaluate("trouble = 'BufferOverrunError'")
        page.wait_for_function("() => !trouble")
        assert page.locator("#real-stop").bounding_box() == place
        page.click("#real-stop")
        expect(page.locator("#real-run")).to_be_enabled()
        assert said.inner_text() == "Stopped. The motors are off."
        assert watch_log() == "stopped"

        page.click("#real-run")
        expect(page.locator("#real-printed")).to_contain_text("turned")
        cable.silent = True
        expect(said).to_contain_text(SILENT)
        expect(page.locator("#real-run")).to_be_enabled()
        cable.silent = False
        assert page.evaluate("portsChosen") == 1

        page.click("#real-run")
        expect(page.locator("#real-printed")).to_contain_text("turned")
        page.evaluate("trouble = 'NetworkError'")
        expect(said).to_contain_text("The link to the robot broke")
        assert watch_log() == "stopped"
        close()

        send("x = 1\nx = x / 0")
        assert page.evaluate("portsChosen") == 2
        page.click("#real-run")
        expect(page.locator("#real-run")).to_be_enabled()
        assert said.inner_text().startswith("Line 2: ZeroDivisionError")
        page.click("#real-log")
        expect(said).to_contain_text("That run left no log")
        expect(page.locator("#real-run")).to_be_enabled()
        close()

        # The command line takes the board over: it keeps the profile, and asks nothing.
        assert mazebot("deploy", "--port", f"socket://127.0.0.1:{port}") == 0
        printed = capsys.readouterr().out
        assert "Keeping the robot's profile, pico" in printed and "Kept your" not in printed


def test_a_browser_without_web_serial_is_told_what_to_do(new_room):
    room = new_room(script="delete Navigator.prototype.serial")
    room.page.click("#send")
    expect(room.page.locator("#no-serial")).to_be_visible()
    assert "deploy --maze garden\nmazebot run" in room.page.inner_text("#commands")
    assert not room.page.is_visible("#connect")

    room.page.keyboard.press("Escape")
    room.page.select_option("#maze", "inside")
    room.page.click("#send")
    assert "--maze maze.txt --start 3,5 " in room.page.inner_text("#commands")
    assert load_maze(room.download("Save the maze")).outline.start == (3, 5)


def test_a_port_that_will_not_open_says_why_and_enter_keeps_the_dialog(new_room):
    room = new_room(script=SERIAL)
    room.page.click("#send")
    room.page.fill("#real-cell", "250")
    room.page.press("#real-cell", "Enter")
    for refusal, words in (
        ("NetworkError", "Another program"),
        ("InvalidStateError", "open already"),
        ("SecurityError", "would not open: Not now."),
    ):
        room.page.evaluate(f"refusal = {refusal!r}")
        room.page.click("#connect")
        expect(room.page.locator("#real-status")).to_contain_text(words)
