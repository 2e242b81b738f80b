"""From a new board to a solved mat, and stopping it, with real MicroPython and real mpremote."""

import shlex
import signal
import subprocess
import sys
import time

import pytest

from mazebot_sim.mazes import parse_maze
from mazebot_sim.paths import FIRMWARE
from mazebot_tools.link import connect
from support.virtual import PATIENCE_S, mazebot, wait_until

DEMOS = FIRMWARE / "demos"
BOARDS = ["pico", "esp32"]
CORRIDOR = parse_maze("S . G")
LIMIT_S = 0.5
MAZEBOT = [sys.executable, "-c", "from mazebot_tools.cli import main; main()"]

SPIN = """
from mazebot.lesson import *
while clock() < 0.5:
    turn_left(60)
"""
BARE_MOTORS = """
import time
from machine import Pin, PWM, Timer
def drive(timer=None):
    Pin(10, Pin.OUT, value=1)
    Pin(2, Pin.OUT, value=0)
    PWM(Pin(3), freq=20000, duty_u16=40000)
drive()
"""


def moment_of(rig, condition):
    """Note the robot's time when the condition first holds. The list is empty until then."""
    seen, advance = [], rig.world.advance

    def advance_and_look(seconds):
        if not seen and condition():
            seen.append(rig.world.now_s)
        advance(seconds)

    rig.world.advance = advance_and_look
    return seen


def assert_stopped_since(rig, moment_s):
    wait_until(lambda: rig.world.now_s > moment_s + 2 * LIMIT_S)
    assert not rig.driven
    assert moment_s - 0.1 < rig.world.last_driven_s <= moment_s + LIMIT_S


def script(tmp_path, source):
    (path := tmp_path / "script.py").write_text(source)
    return path


@pytest.mark.parametrize("board", BOARDS)
def test_every_demo_on_a_newly_deployed_board(virtual_robot, board, monkeypatch):
    rig = virtual_robot(board=board, deployed=False, repeatable=True)
    assert mazebot("deploy", "--board", board, "--port", rig.port) == 0
    tried = set()

    def demo(name):
        tried.add(name)
        return rig.mpremote("run", DEMOS / f"{name}.py").splitlines()

    assert demo("flood_fill") == ["goal in 20 moves"]
    assert demo("hand_rule") == ["goal in 8 moves"]
    assert demo("fast_run") == ["goal in 8 moves"]
    assert len(demo("drive_square")) == 4
    assert [(run["moves"], run["path"][-1], run["contacts"]) for run in rig.runs] == [
        (20, [4, 4], 0),
        (8, [4, 4], 0),
        (8, [4, 4], 0),
        (0, [0, 0], 0),
    ]
    first, last = rig.world.trail.poses[0], rig.world.trail.poses[-1]
    assert last[1:3] == pytest.approx(first[1:3], abs=12)
    assert first[3] - last[3] == pytest.approx(6.28, abs=0.2)

    monkeypatch.setattr(
        "mazebot_sim.levels.virtual.board.LINGER_S", 20
    )  # or it would take real time
    lines = demo("read_sensors")
    assert len(lines) == 20
    assert all("encoders 0 0" in line and ("gyro" in line) == (board == "esp32") for line in lines)
    assert any(line.startswith("front ") and " mm" in line for line in lines)
    assert len(demo("step_response")) == 2
    tried.add("wall_follower")  # it needs a side sensor, and test_maker_docs.py runs it
    assert tried == {path.stem for path in DEMOS.glob("*.py")}


@pytest.mark.parametrize("board", BOARDS)
def test_twenty_runs_with_no_power_cycle(virtual_robot, board):
    rig = virtual_robot(parse_maze("S G"), board, repeatable=True)
    said = rig.mpremote(*["soft-reset", "run", DEMOS / "flood_fill.py"] * 20)
    assert said.splitlines() == ["goal in 1 move"] * 20
    assert [(run["moves"], run["contacts"]) for run in rig.runs] == [(1, 0)] * 20


@pytest.mark.parametrize("board", BOARDS)
def test_both_tick_counters_wrap_in_mid_run(virtual_robot, board):
    """The same seed is run twice: once to find when its wheels turn, and then with the wrap."""

    def run(wrap_after_s):
        rig = virtual_robot(CORRIDOR, board, repeatable=True)
        with connect(rig.port) as link:
            began_s = rig.world.now_s
            wrap_s = began_s + wrap_after_s
            rig.board.processor.first_us = -int(wrap_s * 1e6) % 2**30
            rig.board.processor.first_ms = -int(wrap_s * 1e3) % 2**30
            assert link.exec((DEMOS / "flood_fill.py").read_text()) == "goal in 2 moves\n"
            entered_s = rig.world.trail.entered_s[1:]
        assert [(run["moves"], run["contacts"]) for run in rig.runs] == [(2, 0)]
        return [moment_s - began_s for moment_s in entered_s]

    wrap_after_s = sum(run(500)) / 2
    second_cell_s, third_cell_s = run(wrap_after_s)
    assert second_cell_s < wrap_after_s < third_cell_s


def test_a_repeatable_rig_drives_the_same_however_long_it_was_left_waiting(virtual_robot):
    def poses_after(wait_s):
        rig = virtual_robot(CORRIDOR, world="rough", repeatable=True)
        time.sleep(wait_s)
        assert rig.mpremote("run", DEMOS / "flood_fill.py") == "goal in 2 moves\n"
        return rig.world.trail.poses

    assert poses_after(0) == poses_after(0.5)


def test_a_known_map_needs_no_search(virtual_robot, capsys):
    rig = virtual_robot(repeatable=True)
    assert mazebot("deploy", "--known-map", "--goal", "2,0", "--port", rig.port) == 0
    assert mazebot("run", "fast_run", "--port", rig.port) == 0
    assert capsys.readouterr().out.endswith("button.\ngoal in 2 moves\n")


def test_a_lesson_under_mazebot_run_leaves_its_log(virtual_robot, tmp_path):
    rig = virtual_robot()
    assert mazebot("run", script(tmp_path, SPIN), "--port", rig.port) == 0
    assert rig.read("run-0001.log")


def test_a_boards_mip_package_solves_the_mat_and_replaces_nothing(virtual_robot):
    rig = virtual_robot(deployed=False, repeatable=True)
    packages = FIRMWARE.parent / "boards" / "mip"
    rig.mpremote("mip", "install", packages / "pico.json")
    assert rig.mpremote("run", DEMOS / "flood_fill.py").startswith("goal in")
    assert (rig.runs[0]["path"][-1], rig.runs[0]["contacts"]) == ([4, 4], 0)
    assert rig.read("/boot.py") == (FIRMWARE / "boot.py").read_bytes()

    another = packages / "profiles" / "maker-pi.json"
    rig.mpremote("mkdir", "/lib/mazebot/new", "+", "cp", another, ":/lib/mazebot/new/profile.json")
    assert "but the robot has pico" in rig.mpremote("run", DEMOS / "flood_fill.py", status=1)
    assert mazebot("deploy", "--no-firmware", "--goal", "0,2", "--port", rig.port) == 0
    assert rig.mpremote("run", DEMOS / "flood_fill.py") == "goal in 2 moves\n"


def test_main_py_waits_for_the_button_and_never_locks_mpremote_out(virtual_robot):
    rig = virtual_robot(CORRIDOR)
    wait_until(lambda: rig.world.now_s > 3)
    assert not rig.world.last_driven_s
    rig.control("button")
    wait_until(lambda: rig.runs)
    assert (rig.runs[0]["moves"], rig.runs[0]["contacts"]) == (2, 0)

    for wait_s in (0, 0.02, 0.3):  # while it imports, while it starts, while it waits
        rig.control("reset")
        time.sleep(wait_s)
        assert "main.py" in rig.mpremote("ls")


def test_mpremote_gets_in_during_a_run_that_the_button_started(virtual_robot):
    rig = virtual_robot()
    wait_until(lambda: rig.world.now_s > 1)
    rig.control("button")
    wait_until(lambda: rig.driven)
    assert "main.py" in rig.mpremote("ls")
    assert not rig.driven
    assert rig.runs[0]["contacts"] == 0


@pytest.mark.parametrize(
    "ending",
    ["", "1 / 0", "while True: pass", "import time; time.sleep(1e6)"],
    ids=["the program ends", "an exception", "a busy hang", "a sleeping hang"],
)
def test_under_plain_mpremote_the_firmware_stops_by_itself(virtual_robot, tmp_path, ending):
    rig = virtual_robot(files={"/main.py": b""})
    ended = moment_of(rig, lambda: rig.world.led_on)
    mark = "from machine import Pin; Pin(25, Pin.OUT, value=1)\n"
    rig.mpremote("run", "--no-follow", script(tmp_path, SPIN + mark + ending))
    wait_until(lambda: ended)
    assert_stopped_since(rig, ended[0])
    assert "boot.py" in rig.mpremote("resume", "ls")  # the dead-man harms no file copy


def test_a_ctrl_c_that_lands_in_the_firmwares_callback_still_stops_it(virtual_robot, tmp_path):
    rig = virtual_robot(files={"/main.py": b""})
    rig.board.brief_callback_s = 0
    heard, call_back = [], rig.board._call_back

    def type_then_call_back(number):
        if rig.driven and not heard:
            heard.append(rig.world.now_s)
            rig.board._console.received += b"\x03"
        call_back(number)

    rig.board._call_back = type_then_call_back
    said = rig.mpremote("run", DEMOS / "hand_rule.py", status=1)
    assert "KeyboardInterrupt" in said
    assert "_stand_in" in said
    assert_stopped_since(rig, heard[0])


def test_the_button_stops_a_run(virtual_robot):
    rig = virtual_robot(files={"/main.py": b""})
    pressed = moment_of(rig, lambda: rig.driven and not rig.world.press_button())
    assert "button" in rig.mpremote("run", DEMOS / "flood_fill.py")
    assert_stopped_since(rig, pressed[0])


def test_the_time_limit_stops_a_run(virtual_robot, tmp_path):
    rig = virtual_robot(files={"/main.py": b""})
    source = (DEMOS / "hand_rule.py").read_text()
    source = source.replace("    print(", "    robot.time_limit_s = 1.2\n    print(")
    set_off = moment_of(rig, lambda: rig.driven)
    assert "time limit" in rig.mpremote("run", script(tmp_path, source))
    assert not rig.driven
    assert rig.world.last_driven_s <= set_off[0] + 1.2 + LIMIT_S


def test_boot_py_stops_a_motor_that_a_soft_reset_froze(virtual_robot):
    rig = virtual_robot(files={"/main.py": b""})
    for _ in range(3):
        rig.mpremote("exec", BARE_MOTORS)
        assert rig.driven
        rig.mpremote("soft-reset")
        assert not rig.driven


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_at_mazebot_run_stops_the_robot(virtual_robot, tmp_path, ending):
    rig = virtual_robot(files={"/main.py": b""})
    path = script(tmp_path, SPIN.replace("0.5", "500"))
    console, heard = rig.board._console, []
    take_interrupt = console.take_interrupt

    def note_and_take_interrupt():
        if rig.world.last_driven_s and b"\x03" in console.received:
            heard.append(rig.world.now_s)
        return take_interrupt()

    console.take_interrupt = note_and_take_interrupt
    command = [*MAZEBOT, "run", path, "--port", rig.port]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        try:
            wait_until(lambda: rig.world.last_driven_s)
            run.send_signal(ending)
            complaint = run.communicate(timeout=PATIENCE_S)[1]
        finally:
            run.kill()
    assert run.returncode == 130
    assert f'File "{path}", line' in complaint
    assert "Traceback" not in complaint and 'File "mazebot/' not in complaint
    assert complaint.endswith("The motors are off.\n")
    assert_stopped_since(rig, heard[0])


@pytest.mark.parametrize(
    "state",
    [
        "",
        "while True: pass",
        "timer = Timer(period=5, callback=drive)",
        "try:\n time.sleep(1e6)\nexcept KeyboardInterrupt:\n drive()\n time.sleep(1e6)",
        "full = []\nwhile True: full.append(bytes(40))",
    ],
    ids=["at the prompt", "spinning", "a timer restarts them", "it catches Ctrl-C", "a full heap"],
)
def test_mazebot_stop_works_on_any_program_and_without_boot_py(virtual_robot, state, capsys):
    rig = virtual_robot(files={"/boot.py": b"", "/main.py": b""})
    rig.mpremote("exec", "--no-follow", BARE_MOTORS + state)
    wait_until(lambda: rig.driven)
    assert mazebot("stop", "--port", rig.port) == 0
    assert "motors are off" in capsys.readouterr().out
    assert not rig.driven


def test_mazebot_stop_resets_a_board_that_has_no_profile(virtual_robot, capsys):
    rig = virtual_robot(deployed=False)
    rig.mpremote("exec", BARE_MOTORS.replace("40000", "65535"))
    assert mazebot("stop", "--port", rig.port) == 0
    assert "so it was reset" in capsys.readouterr().out
    wait_until(lambda: not rig.driven)


def test_mazebot_run_takes_a_file_as_windows_saves_it_and_names_it_in_errors(
    virtual_robot, tmp_path, capsys
):
    rig = virtual_robot()
    path = tmp_path / "my script.py"
    path.write_text(f"print('[red]é')\n{BARE_MOTORS}1 / 0", "utf-8-sig", newline="\r\n")
    assert mazebot("run", path, "--port", rig.device) == 1
    out, err = capsys.readouterr()
    assert out == "[red]é\n"
    assert f'File "{path}", line 10' in err
    assert not rig.driven


IN_THE_SOLVER = """
def solver(mouse):
    mouse.move(1)
    mouse.fly()
"""
IN_THE_CONTROL_LOOP = """
from mazebot.solvers.flood import flood_fill as solver
count = robot.hardware.encoders[0].count
robot.hardware.encoders[0].count = lambda: count() if count() < 100 else count.fly()
"""


@pytest.mark.parametrize("slip", [IN_THE_SOLVER, IN_THE_CONTROL_LOOP], ids=["solver", "loop"])
def test_an_error_in_a_run_keeps_its_place(virtual_robot, tmp_path, slip, capsys):
    source = f"from mazebot.board import *; robot = open_robot(){slip}print(robot.solve(solver))"
    rig, path = virtual_robot(CORRIDOR), script(tmp_path, source)
    assert mazebot("run", path, "--port", rig.port) == 1
    said = capsys.readouterr().out
    assert said.startswith("Traceback") and f'File "{path}", line 4' in said
    assert f"({path}, line 4)".encode() in rig.read("last-stop.dat")
    assert not rig.driven


@pytest.mark.parametrize(
    ("contents", "complaint"),
    [
        (None, "The demos and lessons are: drive_square"),
        ("print(1)".encode("utf-16"), "Save it as UTF-8"),
        (b"print(1)\x04print(2)", "control characters"),
        (b"#" * 300_000, "too big"),
    ],
    ids=["missing", "UTF-16", "control characters", "huge"],
)
def test_a_bad_script_is_refused_before_any_port_is_opened(tmp_path, contents, complaint, capsys):
    if contents:
        (tmp_path / "a.py").write_bytes(contents)
    assert mazebot("run", tmp_path / "a.py", "--port", tmp_path / "no-port") == 2
    assert complaint in capsys.readouterr().err


@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [
        ("sys.exit()", 0, ""),
        ("sys.exit(0)", 0, ""),
        ("sys.exit(3)", 3, ""),
        ("raise SystemExit(256)", 1, ""),
        ("str = print = 0; sys.exit('no way out')", 1, "no way out\n"),
    ],
)
def test_a_scripts_exit_status_is_the_commands(
    virtual_robot, tmp_path, ending, status, said, capsys
):
    path = script(tmp_path, f"import sys\nprint('é', __name__)\n{ending}\nprint('not reached')")
    assert mazebot("run", path, "--port", virtual_robot(deployed=False).port) == status
    assert capsys.readouterr() == ("é __main__\n", said)


def test_a_file_beside_the_script_gets_a_command_that_copies_it(virtual_robot, tmp_path, capsys):
    rig, path = virtual_robot(deployed=False), script(tmp_path, "import helper")
    (tmp_path / "helper.py").write_bytes(b"print('first')\r\n")
    assert mazebot("run", path, "--port", rig.port) == 1
    rig.mpremote(*shlex.split(capsys.readouterr().err.splitlines()[-1])[3:])
    assert mazebot("run", path, "--port", rig.port) == 0
    assert capsys.readouterr() == ("first\n", "")

    (tmp_path / "helper.py").write_text("print('second')")
    assert mazebot("run", path, "--port", rig.port) == 0
    assert "the robot's helper.py differs" in capsys.readouterr().err


def test_mazebot_run_ends_with_1_when_the_board_browns_out(virtual_robot, capsys):
    rig = virtual_robot(faults=["brown-out"], repeatable=True)
    assert mazebot("run", "flood_fill", "--port", rig.port) == 1
    assert "reset in mid-run" in capsys.readouterr().err and not rig.driven
