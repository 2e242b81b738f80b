"""A board that runs programs: the interpreter, its flash, its resets and its sense of time."""

import tempfile
import time
from collections.abc import Callable
from math import inf
from operator import index
from typing import Any

from mazebot_sim.errors import InputError
from mazebot_sim.levels.image import architecture_of, signed_kernels
from mazebot_sim.levels.pins import Board
from mazebot_sim.levels.virtual.bridge import Bridge, describe, members_of
from mazebot_sim.levels.virtual.console import CTRL_C, Console
from mazebot_sim.levels.virtual.finder import HOW_TO_INSTALL, facts_about, find_micropython
from mazebot_sim.levels.virtual.interpreter import Interpreter, InterpreterDied
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_sim.world.breakage import break_parts
from mazebot_sim.world.processor import Processor

HEAP_KB = 240  # what a Pico has free
# By the interpreter's bits: the kB that our own code takes, and its bytes for each of a board's.
HEAP_COSTS = {32: (44, 1.025), 64: (61, 1.48)}
POLOLU = "3pi-2040"  # its build of MicroPython has a name and a filesystem of its own
FLASH_KB = PROCESSORS["pico"].flash_kb
RESET_S = 0.05  # from a reset to the first line of boot.py
SLICE_S = 0.02  # the longest that the board goes without looking at the console
SLOWING = 5  # while an answer from the PC is overdue
LINGER_S = 3.0  # a robot that has stood still for this long is waiting for somebody


class Reset(BaseException):
    def __init__(self, hard: bool) -> None:
        self.hard = hard


class CtrlC(BaseException):
    """On its way to the interpreter. A KeyboardInterrupt would be meant for us."""


class VirtualBoard:
    def __init__(
        self,
        processor: Processor,
        console: Console,
        flash_kb: int = FLASH_KB,
        heap_kb: int = HEAP_KB,
    ) -> None:
        """`heap_kb` is the free heap of the board that this one stands for."""
        self.program = find_micropython()
        self.processor = processor
        self.world = processor.world
        self.chip = PROCESSORS[self.world.profile["chip"]]
        self.fat = self.world.profile["chip"] == POLOLU
        name = "Pololu 3pi+ 2040 Robot" if self.fat else "Virtual robot"
        self.machine = f"{name} with {self.chip.mcu}"
        self.banner = name if self.fat else self.machine
        own_kb, scale = HEAP_COSTS[facts_about(self.program).bits]
        self._heap_kb = own_kb + round(scale * heap_kb)
        self._hears_ctrl_c = True
        self.flash_takes_time = True
        self.prompt_takes_time = True
        # Ctrl-C is heard at calls, and a brief callback makes far more than its share of those.
        self.brief_callback_s = SLICE_S
        self.watch: Callable[[], None] = lambda: None  # called about once a slice
        self._console = console
        self._pins = Board(processor, self.world.profile)
        self._disk = tempfile.TemporaryFile()  # noqa: SIM115
        self._disk.truncate(flash_kb * 1024)
        self._interpreter: Interpreter | None = None
        self._callback_began_s = -inf
        self._unwinding: BaseException | None = None
        self.running = False
        self._began_s = self._watched_s = self.world.now_s
        self._watched_wall_s = time.monotonic()
        self._typed_s = self._asked_s = -1.0

    @property
    def architecture(self) -> str | None:
        """What mpy-cross must make machine code for: this computer's processor."""
        return architecture_of(facts_about(self.program).mpy)

    def reset(self, hard: bool) -> None:
        """Start a new interpreter. The pins are left as that kind of reset leaves them."""
        self._end_interpreter()
        self._unwinding = None
        self.processor.powered = True
        (self._pins.hard_reset if hard else self._pins.soft_reset)()
        self.world.advance(RESET_S)
        modules = self._modules()
        self._bridge = Bridge(modules, self._call_back)
        self._interpreter = Interpreter(
            self.program, self._heap_kb, self._disk.fileno(), self._console
        )
        described = {name: describe(modules[name]) for name in modules}
        port, release = self.chip.port, ".".join(map(str, facts_about(self.program).version))
        kernels = signed_kernels() if self.architecture == "x64" else ()
        facts = {
            "platform": port,
            "banner": self.banner,
            "uname": [port, port, release, f"v{release}", self.machine],
            "fat": self.fat,
            "plain": [name.removesuffix(".py").replace("/", ".") for name in kernels],
            "console": described.pop("console"),
            "modules": described,
        }
        try:
            self._serve("ready")
            self._interpreter.send("board", facts)
            self._serve("ended")
        except InterpreterDied:
            raise InputError(
                f"{self.program} could not start as a board. It must be the standard unix build, "
                f"with ffi and littlefs. {HOW_TO_INSTALL}"
            ) from None

    def run(self, source: str | None, name: str = "<stdin>", mode: str = "exec") -> str:
        """Run code, or with None the board's own file of that name. Returns any traceback."""
        assert self._interpreter
        if source and "mazebot.modes.doctor" in source:
            break_parts(self.world)
        self._began_s = self.world.now_s
        self.running = self._hears_ctrl_c = True
        try:
            self._interpreter.send("run", source, name, mode)
            traceback = self._serve("ended")[1]
        finally:
            self.running = False
        if traceback is None:  # SystemExit
            raise Reset(hard=False)
        return traceback

    def key(self) -> int:
        """Wait for a byte from the console. Timers fire meanwhile, and the wheels roll on."""
        console = self._console
        while not console.received:
            before_s = time.monotonic()
            console.wait(SLICE_S)
            if self.prompt_takes_time:
                self._pass_time(min(time.monotonic() - before_s, SLICE_S))
            self.watch()
        return console.received.pop(0)

    def close(self) -> None:
        self._end_interpreter()
        self._disk.close()

    def _modules(self) -> dict[str, dict[str, Any]]:
        def restart(hard: bool) -> None:
            raise Reset(hard)

        modules = {name: members_of(module) for name, module in self._pins.modules.items()}
        del modules["micropython"]  # the interpreter has the real one
        modules["time"] |= {
            "sleep": self._sleep,
            "sleep_ms": lambda ms: self._sleep(index(ms) / 1e3),
            "sleep_us": lambda us: self._sleep(index(us) / 1e6),
        }
        modules["machine"] |= {
            "reset": lambda: restart(hard=True),
            "soft_reset": lambda: restart(hard=False),
            "idle": lambda: self._sleep(0.001),
        }
        modules["console"] = {
            "take": lambda size: bytes(self._key_for_program() for _ in range(size)),
            "waiting": self._keys_waiting,
            "write": lambda data: self._console.write(data),
            "kbd_intr": lambda key: setattr(self, "_hears_ctrl_c", key == CTRL_C[0]),
        }
        return modules

    def _serve(self, until: str) -> list:
        """Answer the interpreter until it sends that kind of message."""
        interpreter = self._interpreter
        assert interpreter
        while (message := interpreter.receive())[0] != until:
            if message[0] == "stuck":
                self.processor.spend(SLICE_S)
                self.watch()
                continue
            try:
                answer = self._answer(*message)
            except CtrlC:
                answer = ["raise", "KeyboardInterrupt", []]
            self._resume_unwinding()
            interpreter.send(*answer)
        return message

    def _answer(self, kind: str, *details: Any) -> list:
        if kind == "erased":  # in the middle of the filesystem's own code: no timer, no Ctrl-C
            if self.flash_takes_time:
                self.processor.charge_flash(0)
        elif kind == "spinning":
            hurry = not self._console.real_time and self._waiting()
            self._sleep(1.0 if hurry else SLICE_S)
        else:
            target, name, args, keywords = details
            if target != "time":
                self._pass_time(0.0)  # every call costs a little, so a polling loop gets on
            self._attend()
            return self._bridge.call(target, name, args, keywords)
        return ["value", None, []]

    def _call_back(self, number: int) -> None:
        if self._unwinding or not self._interpreter:
            return
        outer_s, self._callback_began_s = self._callback_began_s, self.world.now_s
        try:
            self._interpreter.send("callback", number)
            self._serve("returned")
        except BaseException as error:
            self._unwinding = error  # the stand-in, like a board, would swallow it
        self._callback_began_s = outer_s

    def _resume_unwinding(self) -> None:
        if self._unwinding:
            raise self._unwinding

    def _pass_time(self, seconds: float) -> None:
        self._pins.modules["time"].sleep_us(round(seconds * 1e6))
        self._resume_unwinding()

    def _sleep(self, seconds: float) -> None:
        end_s = self.world.now_s + seconds
        while True:
            left_s = max(0.0, end_s - self.world.now_s)
            self._pass_time(min(left_s, SLICE_S))
            self._attend()
            if left_s <= SLICE_S:
                return

    def _key_for_program(self) -> int:
        if not self._console.real_time:
            raise OSError("nobody is there to type")
        key = self.key()
        if key == CTRL_C[0] and self._hears_ctrl_c:
            raise CtrlC
        return key

    def _keys_waiting(self) -> int:
        """Time runs ahead here, so a program that awaits an answer gives the PC time for it."""
        now_s, asked_s = self.world.now_s, self._asked_s
        self._asked_s = now_s
        if self._console.received or now_s - asked_s > 1:
            self._typed_s = now_s
        overdue = 0.25 < now_s - self._typed_s < 1
        self._console.wait(SLOWING * (now_s - asked_s) if overdue else 0.0)
        return len(self._console.received)

    def _attend(self) -> None:
        """Hear Ctrl-C, and hold a robot that is only waiting back to real time."""
        passed_s = self.world.now_s - self._watched_s
        if passed_s >= SLICE_S:
            ahead_s = passed_s - (time.monotonic() - self._watched_wall_s)
            self._console.wait(max(0.0, ahead_s) if self.running and self._waiting() else 0.0)
            self._watched_s, self._watched_wall_s = self.world.now_s, time.monotonic()
            self.watch()
        in_brief_callback = self.world.now_s - self._callback_began_s < self.brief_callback_s
        listening = self.running and self._hears_ctrl_c and not in_brief_callback
        if listening and self._console.take_interrupt():
            raise CtrlC

    def _waiting(self) -> bool:
        world = self.world
        rested_s = world.now_s - max(world.last_driven_s, self._began_s)
        return rested_s > LINGER_S and not any(world.duties)

    def _end_interpreter(self) -> None:
        if self._interpreter:
            self._interpreter.kill()
            self._interpreter = None
