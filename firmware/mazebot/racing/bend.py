"""The shape of a smooth turn, and how fast it can be taken.

Its curvature rises as a quarter of a sine wave, holds, and falls again. The tyres twist the body
while the curvature changes and push it sideways while it lasts, and with that shape the two
loads together never exceed the load in the middle.
"""

from math import cos, pi, sin, sqrt, tan

from mazebot.compiler import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from mazebot.control.limits import Limits

# Fractions of a cell: where a wide corner begins, and how far a weaving line cuts one. Any more of
# either and the body nears the posts.
WIDE_REACH = 0.75
PULL = 0.135
TOP_ASLANT_MM_S = 1350.0  # on a diagonal, which needs a fix at every post or two
_RAMP_LEVERS = const(1.62)  # under pi / 2, the twist would take more grip than the curve


class Bend:
    """It begins `reach_mm` before the corner that it cuts. For a half turn that is the radius."""

    def __init__(self, limits: "Limits", reach_mm: float, angle: float = pi / 2) -> None:
        self.angle = angle
        half = angle / 2
        radius_mm = reach_mm if angle > 3 else reach_mm / tan(half)
        share = min(0.5, _RAMP_LEVERS * limits.body.lever_mm / (radius_mm * angle))

        # Lay it out with a length of 1, and then scale it to fit.
        self._shape(1.0, share)
        straightness = sum(cos(half - self.turned(at)) for at in (0.0625, 0.1875, 0.3125, 0.4375))
        self.chord_mm = 2 * radius_mm * sin(half)
        self._shape(4 * self.chord_mm / straightness, share)
        self.review(limits)

    def review(self, limits: "Limits") -> None:
        twist = max(1.0, self.wave * limits.body.lever_mm)
        outer_wheel = 1 + self.curvature * limits.body.lever_mm
        speed = sqrt(limits.turning_accel / (self.curvature * twist))
        self.speed = min(speed, limits.top, limits.wheel_mm_s / outer_wheel)

    def turned(self, along_mm: float) -> float:
        """The angle so far."""
        if along_mm < self.ramp_mm:
            return self.curvature * (1 - cos(self.wave * along_mm)) / self.wave
        left_mm = self.length_mm - along_mm
        if left_mm < self.ramp_mm:
            return self.angle - self.curvature * (1 - cos(self.wave * left_mm)) / self.wave
        return self.curvature * (1 / self.wave + along_mm - self.ramp_mm)

    def _shape(self, length_mm: float, share: float) -> None:
        self.length_mm = length_mm
        self.ramp_mm = share * length_mm
        self.wave = pi / 2 / self.ramp_mm  # radians of the sine wave, for each mm
        self.curvature = self.angle / (length_mm - 2 * self.ramp_mm + 2 / self.wave)
