"""The virtual robot behaves as a board does, to unmodified mpremote."""

import json
import os
import select
import socket
import subprocess
import sys
import time
import tty
from contextlib import closing, contextmanager

import pytest
import serial

from mazebot_sim.errors import InputError
from mazebot_sim.levels.virtual.finder import find_micropython
from mazebot_sim.paths import FIRMWARE
from mazebot_tools.link import RemoteError, connect
from support.virtual import PATIENCE_S, mazebot, wait_until

# Bare `machine` code for the pico profile, with none of the firmware's safeguards.
DRIVE = """
from machine import Pin, PWM
Pin(10, Pin.OUT, value=1)
for high, pulsed in ((2, 3), (4, 5)):
    pwm = PWM(Pin(pulsed))
    pwm.duty_u16(65535 - 12000)
    pwm.freq(20000)
    Pin(high, Pin.OUT).on()
"""


@pytest.fixture
def blank(virtual_robot):
    return virtual_robot(deployed=False)


@contextmanager
def keyboard(rig):
    """Yields a function that types, and returns what comes back up to an expected ending."""

    def type_in(keys, until=">>> "):
        line.write(keys.encode())
        heard = line.read_until(until.encode()).decode()
        assert heard.endswith(until), heard
        return heard

    with serial.Serial(rig.device, timeout=PATIENCE_S) as line:
        type_in("\r\x02'rea' + 'dy'\r", "'ready'\r\n>>> ")
        yield type_in


@pytest.mark.parametrize(("board", "platform"), [("pico", "rp2"), ("esp32", "esp32")])
def test_it_starts_as_a_new_board_of_the_profiles_kind(virtual_robot, board, platform):
    rig = virtual_robot(board=board, deployed=False)
    said = rig.mpremote("exec", "import os, sys; print(sys.platform, os.listdir('/'), sys.path)")
    assert said == f"{platform} [] ['', '/lib']\n"


def test_files_outlive_both_kinds_of_reset_and_variables_do_not(blank, tmp_path):
    (tmp_path / "data.bin").write_bytes(data := bytes(range(256)) * 20)
    blank.mpremote("cp", tmp_path / "data.bin", ":", "+", "exec", "kept = 1")
    assert blank.mpremote("resume", "eval", "kept") == "1\n"
    assert "NameError" in blank.mpremote("eval", "kept", status=1)
    blank.control("reset")
    assert "5120 data.bin" in blank.mpremote("ls", "+", "cp", ":data.bin", tmp_path / "back.bin")
    assert (tmp_path / "back.bin").read_bytes() == data


def test_the_heap_and_the_flash_both_run_out(virtual_robot):
    with connect(virtual_robot(deployed=False, flash_kb=64).port) as link:
        with pytest.raises(RemoteError, match="MemoryError"):
            link.exec("bytearray(400_000)")
        with pytest.raises(RemoteError, match=r"OSError.*28"):
            link.exec("with open('big', 'wb') as file: file.write(bytes(65_000))")


def test_the_heap_can_be_as_small_as_a_plain_esp32s(virtual_robot):
    with connect(virtual_robot(deployed=False, heap_kb=110).port) as link:
        link.exec("bytearray(90_000)")
        with pytest.raises(RemoteError, match="MemoryError"):
            link.exec("bytearray(180_000)")


def test_an_esp32_collects_before_the_heap_that_it_has_claimed_is_full(virtual_robot):
    with connect(virtual_robot(board="esp32", heap_kb=60).port) as link:
        link.exec("import gc\nfrom mazebot.control.loop import Loop")
        link.exec(
            "loop = object.__new__(Loop)\nloop._garbage_bytes = 1024\nloop.plan_collections()"
        )
        link.exec("planned = loop._collect_every * 1024")
        planned, called_free = link.eval("(planned, gc.mem_free())")
        assert called_free > 150_000
        assert planned > 30_000
        link.exec("kept = None\nfor _ in range(planned // 32): kept = (kept,)")  # 32 bytes each


def test_a_plain_esp32_solves_the_mat_while_its_program_holds_memory(virtual_robot):
    robot = virtual_robot(board="esp32", heap_kb=160, repeatable=True)
    with connect(robot.port) as link:
        link.exec("mine = [bytearray(1000) for _ in range(30)]")
        printed = link.exec((FIRMWARE / "demos" / "flood_fill.py").read_text())
        assert link.eval("(robot.store.last_stop()['outcome'], robot.log.saved_as)") == (
            "goal",
            "run-0001.log",
        )
    assert "goal in" in str(printed)


def test_a_3pi_has_its_makers_banner_and_a_fat_filesystem(virtual_robot):
    with connect(virtual_robot(board="pololu-3pi", deployed=False).port) as link:
        link.exec("import os, sys\nopen('Notes.txt', 'w').close()")
        assert link.eval("sys.implementation._machine") == "Pololu 3pi+ 2040 Robot"
        assert link.eval("os.uname().machine") == "Pololu 3pi+ 2040 Robot with RP2040"
        assert link.eval("open('NOTES.TXT').read()") == ""


def test_a_mounted_folder_is_imported_from_and_takes_every_byte(blank, tmp_path):
    (tmp_path / "helper.py").write_text("def backwards(data):\n    return bytes(reversed(data))\n")
    (tmp_path / "in.bin").write_bytes(data := bytes(range(256)) * 8)
    program = (
        "import helper, os\n"
        "with open('in.bin', 'rb') as given, open('out.bin', 'wb') as made:\n"
        "    made.write(helper.backwards(given.read()))\n"
        "print(os.getcwd(), sorted(os.listdir()))"
    )
    said = blank.mpremote("mount", tmp_path, "exec", program)
    assert "/remote ['helper.py', 'in.bin', 'out.bin']" in said
    assert (tmp_path / "out.bin").read_bytes() == data[::-1]
    assert "remote" not in blank.mpremote("ls")


def test_long_work_that_is_mostly_collecting_garbage_prints_nothing_of_ours(blank):
    program = "import gc\nkept = [[] for _ in range(2000)]\nfor _ in range(3000): gc.collect()"
    assert blank.mpremote("exec", program) == ""


def test_long_work_that_is_mostly_allocating_ends_with_its_data_whole(blank):
    program = (
        "kept = [None] * 50\n"
        "for i in range(5_000_000): kept[i % 50] = (i, i * 0.5)\n"
        "print(all(whole * 0.5 == half for whole, half in kept))"
    )
    assert blank.mpremote("exec", program) == "True\n"


def test_a_traceback_shows_only_the_users_lines(blank):
    said = blank.mpremote("exec", "import machine\nmachine.Pin(99)", status=1)
    assert [line for line in said.splitlines() if "File" in line] == [
        '  File "<stdin>", line 2, in <module>'
    ]
    assert said.splitlines()[-1].startswith("ValueError")


def test_boot_runs_after_every_reset_and_main_only_outside_the_raw_repl(virtual_robot):
    files = {"/boot.py": b"ran = ['boot']", "/main.py": b"ran.append('main')"}
    rig = virtual_robot(deployed=False, files=files)
    assert rig.mpremote("resume", "eval", "ran") == "['boot', 'main']\n"
    assert rig.mpremote("eval", "ran") == "['boot']\n"
    with keyboard(rig) as type_in:
        assert "MPY: soft reboot" in type_in("\x04")
        assert "['boot', 'main']" in type_in("ran\r")
        assert "soft reboot" not in type_in("ran = 0; import machine; machine.reset()\r")
        assert "['boot', 'main']" in type_in("ran\r")


def test_the_friendly_repl_edits_continues_pastes_and_asks(blank):
    with keyboard(blank) as type_in:
        assert "\r\n42\r\n" in type_in("6 * 8\x7f\x1b[A7\r")
        assert "0\r\n1\r\n" in type_in("for n in range(2):\r\tprint(n)\r\r")
        assert "\r\né\r\n" in type_in("\x05a = 'é'\rprint(a)\x04")
        assert "'yes'" in type_in("input('Sure? ')\ryes\r")
        assert "SyntaxError" in type_in("1 +* 2\r")


def test_mpremote_repl_works_on_the_device_and_forwards_ctrl_c(blank):
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    command = [sys.executable, "-m", "mpremote", "connect", blank.device, "repl"]
    repl = subprocess.Popen(command, stdin=theirs, stdout=theirs)
    screen = bytearray()

    def expect(text, keys=b""):
        os.write(ours, keys)
        while text not in screen:
            assert select.select([ours], [], [], PATIENCE_S)[0], screen
            screen.extend(os.read(ours, 1000))

    try:
        expect(b"to exit this shell")
        expect(b"spinning", b'exec(\'print("spin" + "ning")\\nwhile True: pass\')\r')
        expect(b"KeyboardInterrupt", b"\x03")
        os.write(ours, b"\x18")
        assert repl.wait(PATIENCE_S) == 0
    finally:
        repl.kill()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize(
    "hang",
    [
        "while True: pass",
        "while True: garbage = [0.5 * 3, 'x' * 500]",
        "while True: time.ticks_ms()",
        "time.sleep(100_000)",
        "input()",
    ],
)
def test_timers_fire_and_ctrl_c_lands_whatever_the_program_is_doing(blank, hang):
    with keyboard(blank) as type_in:
        type_in("import machine, time\r")
        program = f"t = machine.Timer(period=30, mode=0, callback=lambda t: print(6 * 7))\n{hang}"
        type_in(f"exec({program!r})\r", "42")
        assert "KeyboardInterrupt" in type_in("\x03")
        assert "1500" in type_in("import gc; gc.collect(); len('x' * 1500)\r")


def test_a_ctrl_c_inside_a_callback_is_swallowed_and_stop_sends_another(blank):
    blank.mpremote(
        "exec",
        "--no-follow",
        "import machine, time\n"
        "def slow(timer): open('in', 'w').close(); machine.Pin(25, 1, value=1); time.sleep(9999)\n"
        "timer = machine.Timer(period=1, mode=machine.Timer.ONE_SHOT, callback=slow)\n"
        "while True: time.sleep(1)",
    )
    wait_until(lambda: blank.world.led_on)
    with connect(blank.port) as link:
        assert link.eval("1 + 1") == 2


def test_machine_code_that_never_ends_yields_only_to_the_reset_button(blank):
    blank.mpremote("exec", "--no-follow", "@micropython.viper\ndef f():\n while 1: pass\nf()")
    began_s = blank.world.now_s
    wait_until(lambda: blank.world.now_s > began_s + 0.1)
    blank.control("reset")
    assert blank.mpremote("eval", "1 + 1") == "2\n"


def test_ticks_wrap_as_a_boards_do(blank):
    with connect(blank.port) as link:
        link.exec("import time")
        processor = blank.board.processor
        processor.first_ms = 2**30 - 1000 - round(blank.world.now_s * 1000)
        link.exec("before = time.ticks_ms(); time.sleep(2); after = time.ticks_ms()")
        before, after, between = link.eval("(before, after, time.ticks_diff(after, before))")
    assert after < before
    assert between == pytest.approx(2000, abs=15)


def test_a_robot_that_only_waits_keeps_to_real_time(blank):
    blank.mpremote("exec", "--no-follow", "import time\nwhile True: time.sleep_ms(10)")
    wait_until(lambda: blank.world.now_s > 4.5)
    began_s, began_wall_s = blank.world.now_s, time.monotonic()
    time.sleep(0.3)
    assert blank.world.now_s - began_s < time.monotonic() - began_wall_s + 0.1


def test_motors_outlive_the_program_and_a_reset_puts_the_robot_back(blank):
    blank.mpremote("exec", DRIVE)
    wait_until(lambda: blank.world.engine.y > 210)
    assert blank.driven
    blank.control("reset")
    wait_until(lambda: blank.runs and blank.world.engine.y < 120)
    assert not blank.driven
    assert blank.runs[0]["path"] == [[0, 0], [0, 1]]


def test_a_web_page_cannot_type_at_the_repl(blank):
    host, port = blank.port.removeprefix("socket://").split(":")
    with socket.create_connection((host, int(port))) as browser:
        browser.sendall(b"POST / HTTP/1.1\r\n\r\nopen('planted', 'w').close()\r\n")
        while browser.recv(1000):
            pass
    assert "planted" not in blank.mpremote("ls")


def test_the_command_listens_reports_and_outlives_its_input(micropython, tmp_path):
    report = tmp_path / "runs.jsonl"
    start = "from mazebot_tools.cli import main; main()"
    command = [sys.executable, "-c", start, "virtual", "mat", "--listen", "127.0.0.1:0"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--report", report], **pipes) as robot:
        try:
            word, _, url = robot.stdout.readline().split()
            assert word == "listening"
            with connect(url) as link:
                wait = "button = Pin(15, Pin.IN, Pin.PULL_UP)\nprint('?')\n"
                wait += "while button.value(): time.sleep_ms(10)\n"
                link.exec("import time\nfrom machine import Pin")

                def press(text):
                    if "?" in text:
                        with closing(robot.stdin):
                            robot.stdin.write("Button\r\n")

                link.exec(f"{wait}{DRIVE}\ntime.sleep(1.2)\nPin(10, Pin.OUT, value=0)", press)
                run = json.loads(report.read_text())
        finally:
            robot.terminate()
    assert (run["path"], run["contacts"]) == ([[0, 0], [0, 1]], 0)
    assert robot.returncode == 0


@pytest.mark.parametrize(
    ("listen", "complaint"),
    [("0.0.0.0:2217", "will not listen"), ("127.0.0.1", "like 127"), (":99999", "like 127")],
)
def test_it_listens_only_on_a_loopback_address(listen, complaint, capsys, micropython):
    assert mazebot("virtual", "mat", "--listen", listen) == 2
    assert complaint in capsys.readouterr().err


def test_a_port_in_use_is_named(blank, capsys):
    assert mazebot("virtual", "mat", "--listen", blank.port) == 2
    assert "Choose another port" in capsys.readouterr().err


@pytest.mark.parametrize("named", ["", "no-such-program", sys.executable])
def test_without_an_interpreter_it_says_how_to_install_one(named, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("MICROPYTHON", named)
    with pytest.raises(InputError, match="conda-forge"):
        find_micropython()


def test_an_rp2040_gets_its_higher_voltage_with_its_higher_clock(virtual_robot):
    with connect(virtual_robot().port) as link:
        link.exec("import machine")
        assert link.eval("(machine.freq(), machine.mem32[0x40064000])") == (200_000_000, 0xC1)


def test_the_store_takes_no_room_while_the_robot_drives(virtual_robot):
    with connect(virtual_robot().port) as link:
        link.exec("import sys\nfrom mazebot.board import open_robot\nrobot = open_robot()")
        link.exec("robot.pilot('test')")
        assert not link.eval("'mazebot.storage.store' in sys.modules")
        link.exec("robot.close()")
        assert "interrupted" in link.eval("robot.store.last_stop()['reason']")
