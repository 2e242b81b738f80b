"""Dresses the interpreter as a board, then runs whatever the simulator hands it."""

import builtins
import gc
import os
import sys
import time
from collections import namedtuple

import micropython
from channel import Channel, traceback_of
from disk import Disk
from plain import import_plainly
from remote import Forwarder, install
from terminal import TextKeyboard, text_screen

import __main__

TICKS_MASK = 2**30 - 1
HALF = 2**29
UNCLAIMED_BYTES = 110_592


def ticks_diff(later: int, earlier: int) -> int:
    return ((later - earlier + HALF) & TICKS_MASK) - HALF


def ticks_add(ticks: int, delta: int) -> int:
    if not -HALF < delta < HALF:
        raise OverflowError("ticks interval overflow")
    return (ticks + delta) & TICKS_MASK


class Implementation:
    def __init__(self, machine: str) -> None:
        real = sys.implementation
        self.name, self.version, self._mpy = real.name, real.version, real._mpy
        self._machine = machine

    def __repr__(self) -> str:
        return "(name=%r, version=%r, _machine=%r)" % (self.name, self.version, self._machine)


def contents_of(module: object, *but: str) -> dict:
    return {
        name: getattr(module, name) for name in dir(module) if name[0] != "_" and name not in but
    }


def count_unclaimed_heap() -> None:
    """An ESP32 calls free what its heap could still claim. Here the claim is always refused."""
    install("gc", contents_of(gc), {"mem_free": lambda: gc.mem_free() + UNCLAIMED_BYTES})
    regions = [(size, size, size, size) for size in (UNCLAIMED_BYTES // 8, UNCLAIMED_BYTES)]
    install("esp32", {"HEAP_DATA": 4, "idf_heap_info": lambda capabilities: regions})


def dress(channel: Channel, board: dict) -> None:
    forwarder = Forwarder(channel)
    for name, description in board["modules"].items():
        forwarded = forwarder.attributes(name, description)
        if name == "time":
            forwarded["ticks_diff"], forwarded["ticks_add"] = ticks_diff, ticks_add
            install(name, contents_of(time, "clock"), forwarded)
        elif name == "machine":
            install(name, forwarded, {"mem32": {0x40064000: 0xB1}})  # an RP2040's regulator alone
        elif name == "rp2":
            install(name, forwarded, {"asm_pio": __import__("assembler").asm_pio})
        else:
            install(name, forwarded)

    console = forwarder.attributes("console", board["console"])
    keyboard = TextKeyboard(console["take"], console["waiting"])
    builtins.input = keyboard.input
    uname = namedtuple("uname", ("sysname", "nodename", "release", "version", "machine"))
    install(
        "os",
        contents_of(os, "system", "getenv", "putenv", "unsetenv", "VfsPosix"),
        {"uname": lambda: uname(*board["uname"])},
    )
    install("micropython", contents_of(micropython), {"kbd_intr": console["kbd_intr"]})
    install(
        "sys",
        contents_of(sys, "atexit", "executable"),
        {"platform": board["platform"], "implementation": Implementation(board["banner"])},
        {"stdin": keyboard, "stdout": text_screen(console["write"])},
    )
    if board["platform"] == "esp32":
        count_unclaimed_heap()
    import_plainly(board["plain"])
    for name in (
        "guest",
        "channel",
        "heartbeat",
        "disk",
        "remote",
        "terminal",
        "plain",
        "assembler",
    ):
        sys.modules.pop(name, None)  # the user may have files of these names
    for name in ("machine", "os", "sys", "time"):
        sys.modules["u" + name] = sys.modules[name]
    sys.path[:] = ["", "/lib"]


def run(source: "str | None", name: str, mode: str) -> None:
    """With no source, `name` is a file that need not exist."""
    if source is None:
        if name not in os.listdir("/"):
            return
        with open("/" + name) as file:
            source = file.read()
    code = compile(source, name, mode)
    exec(code, __main__.__dict__)


def serve(pipe: int, disk: int) -> None:
    channel = Channel(pipe)
    board = channel.ask(["ready"])[1]
    dress(channel, board)
    Disk(disk, lambda: channel.ask(["erased"])).take_over(board["fat"])
    gc.collect()
    ending: "list[str | None]" = ["ended", ""]  # then a traceback, or None for a soft reset
    while True:
        _, source, name, mode = channel.ask(ending)
        channel.program_starts()
        try:
            run(source, name, mode)
            ending[1] = ""
        except SystemExit:
            ending[1] = None
        except BaseException as error:
            ending[1] = channel.surely(traceback_of, error)
        source = None
