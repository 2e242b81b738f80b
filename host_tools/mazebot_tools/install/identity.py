"""Asks a board what it is, and refuses one that the firmware or the profile does not suit."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from mazebot_sim.errors import InputError
from mazebot_sim.levels.board_settings import architecture_of
from mazebot_sim.levels.virtual.finder import OLDEST
from mazebot_sim.profiles.processors import PROCESSORS
from mazebot_sim.profiles.wiring import wires

if TYPE_CHECKING:  # the classroom page checks boards too, and a browser has no mpremote
    from mazebot_tools.link import Link

MPY_FORMAT = 6, 3  # what the mpy-cross that we depend on writes
# Not `sys.implementation._machine`, which a board may replace with a banner that names no chip.
QUESTION = "it.name, tuple(it.version), os.uname().machine, getattr(it, '_mpy', 0)"

# A script of the owner's that is called mazebot.py must not be run by the question.
FIND_FROZEN = """
import sys
_path, sys.path[:] = sys.path[:], [".frozen"]
sys.modules.pop("mazebot", None)
try:
    _frozen = getattr(__import__("mazebot"), "FROZEN", "")
except ImportError:
    _frozen = None
sys.path[:] = _path
"""
# Robots whose motors and encoders are wired at the factory, by the start of MicroPython's name for
# the board: the pins of the motor drivers, and those that the encoders drive.
_POLOLU = {10, 11, 14, 15}, {8, 9, 12, 13}
FACTORY_WIRING = {
    "Pololu 3pi+": _POLOLU,
    "Pololu Zumo": _POLOLU,
    "SparkFun XRP Controller (Beta)": ({2, 3, 6, 7, 10, 11, 14, 15}, {0, 1, 4, 5, 8, 9, 12, 13}),
    "SparkFun XRP Controller": ({10, 11, 20, 21, 32, 33, 34, 35}, {24, 25, 30, 31}),
    "Cytron NanoXRP": ({0, 1, 10, 11}, {2, 3, 8, 9}),
}


@dataclass(frozen=True)
class Identity:
    name: str
    version: tuple[int, ...]
    machine: str  # as in "Raspberry Pi Pico W with RP2040"
    mpy: int

    @property
    def architecture(self) -> str | None:
        return architecture_of(self.mpy)

    @property
    def mcu(self) -> str:
        return self.machine.rpartition(" with ")[2].replace("-", "").upper()

    @property
    def release(self) -> str:
        return ".".join(map(str, self.version))

    def check_interpreter(self) -> None:
        if self.name != "micropython":
            raise InputError(f"The board runs {self.name}, not MicroPython. Run `mazebot flash`.")
        if self.version < OLDEST:
            raise InputError(
                f"The board has MicroPython {self.release}, and mazebot needs "
                f"{OLDEST[0]}.{OLDEST[1]} or later. Run `mazebot flash`."
            )

    def check(self, profile: dict) -> None:
        self.check_interpreter()
        board = self.machine.rpartition(" with ")[0]
        # A radio takes four of a plain Pico's pins, the LED's among them.
        radio_unknown = board.endswith(" W") and not profile["chip"].endswith("-w")
        # A whole robot's pins are wired at the factory, and another profile would drive them.
        wired_otherwise = board.startswith("Pololu 3pi+") and profile["chip"] != "3pi-2040"
        same_mcu = self.mcu == PROCESSORS[profile["chip"]].mcu
        if not same_mcu or radio_unknown or wired_otherwise:
            raise InputError(
                f"The board is a {self.machine}, but the profile {profile['name']} has "
                f'chip = "{profile["chip"]}". Give --board the right profile (`mazebot boards` '
                "lists them), or change `chip` in a copy of this one."
            )
        _check_factory_wiring(board, profile)
        if (self.mpy & 0xFF, self.mpy >> 8 & 3) != MPY_FORMAT:
            raise InputError(
                f"MicroPython {self.release} cannot load the .mpy files that mazebot makes. "
                "Update mazebot, or run `mazebot flash --version 1.29.0`."
            )


def _check_factory_wiring(board: str, profile: dict) -> None:
    robot = next((name for name in FACTORY_WIRING if board.startswith(name)), None)
    if robot is None:
        return
    motor_pins, encoder_pins = FACTORY_WIRING[robot]
    for wire in wires(profile):
        is_motor = wire.job == "motor" and wire.key != "motors.enable_pin"
        if wire.pin in encoder_pins and wire.job != "encoder":
            trouble = "is an encoder's output"
        elif (wire.pin in motor_pins) != is_motor:
            trouble = "drives no motor" if is_motor else "drives a motor"
        else:
            continue
        raise InputError(
            f"On a {board}, GP{wire.pin} {trouble}, but the profile {profile['name']} has it in "
            f"{wire.key}. Give --board a profile with this robot's own pins: `mazebot boards new` "
            "writes one to edit."
        )


def identify(link: "Link") -> Identity:
    link.exec("import os\nfrom sys import implementation as it")
    name, version, machine, mpy = link.eval(f"({QUESTION})")
    return Identity(name, version[:3], machine, mpy)


def frozen_firmware(link: "Link") -> str | None:
    """The digest of the firmware that is frozen into the board's MicroPython, if any is."""
    link.exec(FIND_FROZEN)
    digest = link.eval("_frozen")
    if digest == "":
        raise InputError(
            "The board's MicroPython has a mazebot frozen into it that would hide this one. "
            "Build it with boards/manifest.py, as `mazebot image` does, or run `mazebot flash`."
        )
    return digest
