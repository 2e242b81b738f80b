"""Chooses pins that the board allows, keeping to a built-in profile's where they fit."""

import typer

from mazebot_sim.profiles.processors import PROCESSORS, Job
from mazebot_sim.profiles.wiring import Wire, objection, wires

NO_PIN = 99  # the check of the profile names it, once the answers are safe in a file


class PinChooser:
    def __init__(self, chip: str, example: dict) -> None:
        self._processor = PROCESSORS[chip]
        self._usual = list(wires(example)) if example["chip"] == chip else []
        self._taken: dict[int | str, Wire] = {}

    def several(self, key: str, job: Job, count: int) -> list[int | str]:
        return [self.one(key, job) for _ in range(count)]

    def one(self, key: str, job: Job) -> int | str:
        usual = [wire.pin for wire in self._usual if wire.key == key]
        named = ["LED"] if job == "led" else []
        for pin in (*usual, *named, *self._spare_first()):
            if self._take(key, job, pin):
                return pin
        typer.echo(f"  The {self._processor.title} has no pin left for {key}.")
        return NO_PIN

    def i2c(self) -> tuple[int | str, int | str]:
        """SDA and SCL. Choose these first, while neighbouring pins are free."""
        if not any(wire.job == "i2c" for wire in self._usual):
            for sda in self._spare_first():
                pair = sda, sda + 1
                if sda % 2 == 0 and not any(self._processor.objection(pin, "i2c") for pin in pair):
                    for pin in pair:
                        self._take("i2c", "i2c", pin)
                    return pair
        return self.one("i2c.sda_pin", "i2c"), self.one("i2c.scl_pin", "i2c")

    def _take(self, key: str, job: Job, pin: int | str) -> bool:
        wire = Wire(pin, "", "", key, job, pulsed=job == "motor")
        if pin in self._taken or objection(self._processor, wire, self._taken):
            return False
        self._taken[pin] = wire
        return True

    def _spare_first(self) -> list[int]:
        processor, usual = self._processor, {wire.pin for wire in self._usual}
        scarce = processor.adc_pins  # a battery or a wall sensor may need one later
        return sorted(
            processor.pins,
            key=lambda pin: (pin in scarce, pin in usual, pin in processor.caveats, pin),
        )
