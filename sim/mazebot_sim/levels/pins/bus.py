"""The two wires of the I2C bus, with the faults that happen on them."""

from collections.abc import Sequence

from mazebot_sim.levels.pins.chips.chip import Chip
from mazebot_sim.stand_ins.base import I2cPart
from mazebot_sim.world import World

GLITCH_CHANCE = 1 / 50


class Bus:
    def __init__(self, world: World, chips: Sequence[Chip | I2cPart]) -> None:
        self.chips = list(chips)
        self._faults = world.faults
        self._random = world.random_for("bus")
        self._glitches = "i2c-glitch" in world.faults
        self._will_stick = "i2c-stuck" in world.faults
        self._bits_to_go = 0  # of the byte that a chip believes it is still sending
        self._clock_high = True

    @property
    def stuck(self) -> bool:
        return self._bits_to_go > 0

    def stick(self, bits: int) -> None:
        """Let a chip hold the data line low for that many more pulses of the clock."""
        self._bits_to_go = bits

    def set_clock(self, high: bool) -> None:
        if self._clock_high and not high and self._bits_to_go:
            self._bits_to_go -= 1
        self._clock_high = high

    def answers(self, address: int) -> bool:
        return not self.stuck and any(chip.answers(address) for chip in self.chips)

    def write(self, address: int, data: bytes) -> bool:
        """One transfer. False if it was not acknowledged."""
        failed = self._fails()
        # A glitch may hit only the last acknowledge, when the chip already has the data.
        if self.stuck or (failed and self._random.random() < 0.5):
            return False
        listeners = [chip for chip in self.chips if chip.answers(address)]
        for chip in listeners:
            chip.write(data)
        return bool(listeners) and not failed

    def read(self, address: int, count: int) -> bytes | None:
        if self._fails():
            return None
        data = None
        for chip in self.chips:
            if chip.answers(address):
                sent = chip.read(count)
                # When two chips share an address, a zero from either wins.
                data = sent if data is None else bytes(map(int.__and__, data, sent))
        return data

    def _fails(self) -> bool:
        if self._will_stick and self._faults.struck("i2c-stuck"):
            self._will_stick = False
            self.stick(self._random.randint(1, 9))
        return self.stuck or (self._glitches and self._random.random() < GLITCH_CHANCE)
