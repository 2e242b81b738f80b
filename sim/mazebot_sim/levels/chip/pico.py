"""An emulated Pico in a circuit, with its USB serial port on a loopback socket."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Self

from mazebot_sim.levels.chip.serial_port import SerialPort
from mazebot_sim.levels.chip.setup import fetch_boot_rom, fetch_emulator, prepare
from mazebot_sim.levels.chip.wiring import Wiring
from mazebot_sim.world import World

EMULATOR = Path(__file__).with_name("emulator") / "main.mjs"
BOOT_S = 0.5
CATCH_UP_S = 0.1


class EmulatorError(RuntimeError):
    """The emulator stopped, or a program on it failed."""


class Pico:
    """Runs in the background inside a `with`. `flash` is what `read_flash` gave on another."""

    def __init__(self, world: World, profile: dict[str, Any], flash: bytes | None = None) -> None:
        self.world = world
        self.wiring = Wiring(world, profile)
        self.on_sync: Callable[[], None] = lambda: None  # called every emulated millisecond
        self.paused = threading.Lock()  # hold it to make the world do anything from outside
        self._flash = flash
        self._requests: SimpleQueue[tuple[list[Any], Future[Any]]] = SimpleQueue()
        self._failure: Exception | None = None
        self._closing = False
        self._lag_s = 0.0
        self._paced_at = (time.monotonic(), world.now_s)

    def __enter__(self) -> Self:
        emulator, boot_rom = fetch_emulator(), fetch_boot_rom()
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            self._flash_file = Path(folder) / "flash.bin"
            self._flash_file.write_bytes(self._flash or prepare().flash)
            self._serial = stack.enter_context(SerialPort())
            self.port = self._serial.url
            command = ["node", EMULATOR, emulator, boot_rom, self._flash_file]
            self._node = stack.enter_context(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            )
            stack.callback(self._node.kill)
            self._thread = threading.Thread(target=self._serve, daemon=True)
            self._thread.start()
            stack.callback(self._thread.join)
            stack.callback(setattr, self, "_closing", True)
            self.wait(BOOT_S)
            self._close = stack.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def wait(self, seconds: float) -> None:
        """Let this much emulated time pass."""
        self.wait_until(lambda: False, seconds)

    def wait_until(self, condition: Callable[[], object], within_s: float) -> bool:
        """Whether the condition came true in this much emulated time."""
        deadline_s = self.world.now_s + within_s
        while True:
            with self.paused:
                if condition():
                    return True
                if self.world.now_s >= deadline_s:
                    return False
            self._check()
            time.sleep(0.005)

    def mpremote(self, *arguments: str | Path, timeout_s: float = 600) -> str:
        """Run the real mpremote against this board, and return what it printed."""
        command = [sys.executable, "-m", "mpremote", "connect", self.port, *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=timeout_s)
        self._check()
        if done.returncode:
            raise EmulatorError(done.stdout + done.stderr)
        return done.stdout

    def read_flash(self) -> bytes:
        self.request("save_flash", str(self._flash_file))
        return self._flash_file.read_bytes()

    def wrap_ticks_in(self, seconds: float) -> None:
        """Wind the timer on to just before every tick counter wraps. No program may be waiting."""
        self.request("set_timer", 2**30 * 1000 - round(seconds * 1e6))

    def request(self, name: str, *values: object) -> Any:
        """Call one of the emulator's `requests` at its next sync."""
        result: Future[Any] = Future()
        self._requests.put(([name, *values], result))
        self.wait_until(result.done, float("inf"))
        return result.result()

    def _check(self) -> None:
        if not self._thread.is_alive():
            raise EmulatorError("The emulator has stopped.") from self._failure

    def _serve(self) -> None:
        questions, answers = self._node.stdout, self._node.stdin
        assert questions and answers
        handlers = {
            "sync": self._sync,
            "pin": self.wiring.set_pin,
            "adc": self.wiring.convert,
            "i2c": self.wiring.transfer,
            "result": lambda value: self._result.set_result(value),
        }
        try:
            while not self._closing and (line := questions.readline()):
                name, *values = json.loads(line)
                with self.paused:
                    answer = handlers[name](*values)
                answers.write(json.dumps(answer).encode() + b"\n")
                answers.flush()
        except Exception as error:
            self._failure = error

    def _sync(self, nanos: float, outputs: list[Any], printed: str, has_room: bool) -> object:
        news = self.wiring.sync(nanos, outputs)
        self.on_sync()
        self._keep_to_real_time()
        self._serial.write(bytes.fromhex(printed))
        news["serial"] = self._serial.read().hex() if has_room else ""
        if not self._requests.empty():
            news["request"], self._result = self._requests.get()
        return news

    def _keep_to_real_time(self) -> None:
        """An idle chip would race ahead, and its timeouts would then beat the host's replies."""
        now = (time.monotonic(), self.world.now_s)
        wall_s, emulated_s = (new - old for new, old in zip(now, self._paced_at, strict=True))
        self._paced_at = now
        self._lag_s = min(self._lag_s + wall_s - emulated_s, CATCH_UP_S)
        if self._lag_s < 0:
            time.sleep(-self._lag_s)
