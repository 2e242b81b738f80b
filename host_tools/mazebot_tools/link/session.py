"""One conversation with a board: interrupt it, run code on it, and stop its motors."""

import ast
import codecs
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport

from mazebot_sim.errors import InputError
from mazebot_sim.paths import FIRMWARE_PACKAGE
from mazebot_tools.link import hazards
from mazebot_tools.link.ports import find_port, open_port

RAW_PROMPT = b"raw REPL; CTRL-B to exit\r\n>"
HARD_RESET = "import machine, time; time.sleep_ms(100); machine.reset()"  # after it has answered
ANSWER_S = 30  # for code that prints nothing
INTERRUPT_S = 6  # an ESP32 may restart when its port is opened
TIDY_UP_S = 2  # for a program to save its log, before another Ctrl-C cuts that short
QUIET_S = 0.05
LEFT_UNREAD = 16  # bytes that are taken one by one, as the next prompt may be among them


class LinkBroke(InputError):
    """The port has gone, as a Pico's does when it resets."""


class RemoteError(InputError):
    """Code on the board raised an exception."""

    def __init__(self, traceback: str) -> None:
        self.traceback = traceback
        self.last_line = traceback.strip().splitlines()[-1]
        super().__init__(f"The board reported {self.last_line}")


@contextmanager
def connect(port: str | None, checked: bool = True) -> Iterator["Link"]:
    """The robot is stopped and soft reset on the way in, and on every way out.

    A command that neither writes to the board nor runs the firmware need not be `checked`.
    """
    device = find_port(port)
    transport = open_port(device)
    link = Link(transport, device)
    try:
        link.stop()
        try:
            with _handling(signal.default_int_handler, "SIGTERM", "SIGHUP"):
                if checked:
                    hazards.check_board(link.eval(hazards.QUESTION), device)
                yield link
        finally:
            link.stop()
    finally:
        with suppress(OSError):
            transport.exit_raw_repl()
        with suppress(OSError):
            transport.close()


class Link:
    def __init__(self, transport: SerialTransport, device: str) -> None:
        self.device = device
        self.knows_motor_pins = False  # without a deployed profile, `stop` can only soft reset
        self._transport = transport
        self._stopped = False

    def exec(self, code: str, echo: Callable[[str], object] | None = None) -> str:
        """Run code, and return what it printed. Names last until the next `stop`.

        With `echo`, which gets the text as it comes, the code may take as long as it likes.
        """
        self._stopped = False
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        printed = []

        def take(data: bytes) -> None:
            if text := decoder.decode(data.translate(None, b"\r\x04")):
                printed.append(text)
                if echo:
                    echo(text)

        with self._guarded():
            self._transport.exec_raw_no_follow(code or "pass")  # nothing would mean soft reset
            traceback = self._follow(take) if echo else self._transport.follow(ANSWER_S, take)[1]
        if traceback:
            raise RemoteError(_text(traceback))
        return "".join(printed)

    def eval(self, expression: str) -> Any:
        """The value of an expression, which must be made of literals."""
        return ast.literal_eval(self.exec(f"print(repr({expression}))").splitlines()[-1])

    def type(self, keys: bytes) -> None:
        """To the code that is running. Call it from `exec`'s `echo`."""
        self._transport.serial.write(keys)

    def stop(self) -> str:
        """Stop whatever is running, and the motors. Returns the program's last words."""
        if self._stopped:
            return ""
        # Sent whole, so that it works on a board whose firmware is missing or half copied.
        stop_motors = (FIRMWARE_PACKAGE / "drivers" / "stop.py").read_text("utf-8")
        stop_motors += "\nstop_motors()"
        with _handling(signal.SIG_IGN, "SIGINT"), self._guarded():
            last_words = self._interrupt()
            self._transport.enter_raw_repl(soft_reset=False)
            # First, because a soft reset can freeze a running motor at full power. It may fail
            # in a heap that the program has filled.
            with suppress(RemoteError):
                self.exec(stop_motors)
            self._transport.enter_raw_repl(soft_reset=True)
            try:
                self.exec(stop_motors)  # again, now that no timer is left to restart them
                self.knows_motor_pins = True
            except RemoteError:
                self.knows_motor_pins = False
        self._stopped = True
        return last_words

    def hard_reset(self) -> None:
        """Restart the board, which lets go of every pin. It ends the conversation."""
        with self._guarded():
            self._transport.exec_raw_no_follow(HARD_RESET)
        self._stopped = True

    def _follow(self, take: Callable[[bytes], object]) -> bytes:
        """Returns the traceback. mpremote reads a byte at a time, too slowly for a streamed log."""
        serial: Any = self._transport.serial
        ending = b""  # from the first Ctrl-D on
        while ending.count(b"\x04") < 2:
            if not (waiting := serial.in_waiting):
                time.sleep(0.005)
                continue
            data = serial.read(max(1, waiting - LEFT_UNREAD))
            if not ending:
                printed, mark, rest = data.partition(b"\x04")
                take(printed)
                data = mark + rest
            ending += data
        return ending.split(b"\x04")[1]

    def _interrupt(self) -> str:
        """Send Ctrl-C until the REPL answers. One is not enough: a callback may swallow it."""
        serial = self._transport.serial
        heard = b""
        give_up_s = time.monotonic() + INTERRUPT_S
        while RAW_PROMPT not in heard:
            if time.monotonic() > give_up_s:
                raise InputError(
                    f"The board on {self.device} does not answer Ctrl-C. If the robot is moving, "
                    "switch it off. Then press its reset button or plug it in again; if it has "
                    "no MicroPython yet, run `mazebot flash`."
                )
            serial.write(b"\r\x03\r\x01")
            heard += self._listen()
        return _text(b"".join(heard.split(RAW_PROMPT)[0].split(b"\x04")[:2]))

    def _listen(self) -> bytes:
        """What the board says after a Ctrl-C, until it has either stopped or shrugged it off."""
        serial: Any = self._transport.serial
        heard = b""
        end_s = time.monotonic() + TIDY_UP_S
        while (now_s := time.monotonic()) < end_s:
            if waiting := serial.in_waiting:
                heard += serial.read(waiting)
                if heard.endswith(RAW_PROMPT):
                    end_s = now_s + QUIET_S
                elif b"KeyboardInterrupt" in heard[-waiting - 17 :]:
                    end_s = min(end_s, now_s + 4 * QUIET_S)
            else:
                time.sleep(0.005)
        return heard

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise  # of our own output: pyserial raises only its own exceptions
        except (OSError, TransportError) as error:
            self._stopped = True  # there is no way left to try
            raise LinkBroke(
                f"The link to {self.device} broke ({error}). If the robot is moving, press its "
                "button. Check the cable and the battery, close any other program that uses the "
                "port, and run this command again."
            ) from None


def _text(data: bytes) -> str:
    return data.decode("utf-8", "replace").replace("\r", "")


@contextmanager
def _handling(handler: Any, *names: str) -> Iterator[None]:
    """Handle those of these signals that this system has. Only the main thread gets any."""
    main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in names if main and hasattr(signal, name)]
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
