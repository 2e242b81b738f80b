"""What calibration found, how sure it is, and whether that makes sense."""

from mazebot.errors import Stopped

FIELDS = ("name", "value", "sigma", "nominal")  # of a figure
RANGE_OFFSETS = "range_offsets_mm"
RANGE_SCALES = "range_scales"
MISMATCH = "wheel_mismatch_percent"  # it follows from the wheels' sizes, but is far surer


class Rule:
    """What is believable for one kind of figure, and what to do about one that is not."""

    def __init__(self, digits: int, most_change: float, most_sigma: float, remedy: str) -> None:
        self.digits = digits
        self.most_change = most_change  # from the profile's figure
        self.most_sigma = most_sigma
        self.remedy = remedy


class Report:
    def __init__(self) -> None:
        self.reason: "str | None" = None  # why nothing was stored
        self.seconds = 0.0
        self.figures: "list[dict]" = []

    @property
    def ok(self) -> bool:
        return self.reason is None

    def add(self, name: str, estimate: "tuple[float, float]", nominal: float, rule: Rule) -> None:
        """`name` is a key of a profile's [calibration], and `estimate` a value and its standard
        deviation. Raises Stopped if it makes no sense.
        """
        value, sigma = estimate
        if not sigma <= rule.most_sigma:
            raise Stopped("The measurements of %s disagree too much. %s" % (name, rule.remedy))
        if not abs(value - nominal) <= rule.most_change:
            raise Stopped(
                "It measured %s as %.3g, too far from %.3g to believe. %s"
                % (name, value, nominal, rule.remedy)
            )
        value, nominal = round(value, rule.digits), round(nominal, rule.digits)
        sigma = max(round(sigma, rule.digits), 10**-rule.digits)
        self.figures.append(dict(zip(FIELDS, (name, value, sigma, nominal))))

    def calibration(self) -> dict:
        """The figures so far, as a profile's [calibration] table."""
        table = {}
        for figure in self.figures:
            name, _, sensor = figure["name"].partition(".")
            if sensor:
                table.setdefault(name, {})[sensor] = figure["value"]
            elif name != MISMATCH:
                table[name] = figure["value"]
        return table

    def to_dict(self) -> dict:
        return {
            "ok": self.ok,
            "reason": self.reason,
            "seconds": round(self.seconds, 1),
            "calibration": self.calibration() if self.ok else None,
            "figures": self.figures,
        }

    def to_stored(self) -> dict:
        """The table that `Body` reads and, for the owner, how sure each figure was."""
        # As rows, because the text must fit a gap in a board's heap.
        rows = [[figure[field] for field in FIELDS] for figure in self.figures]
        return dict(self.calibration(), figures=rows, seconds=round(self.seconds, 1))

    @staticmethod
    def from_stored(stored: dict) -> "Report":
        report = Report()
        report.figures = [dict(zip(FIELDS, row)) for row in stored.get("figures", ())]
        report.seconds = stored.get("seconds", 0.0)
        return report

    def __str__(self) -> str:
        if self.reason:
            return "Not calibrated. " + self.reason
        lines = ["%(name)-26s %(value)8g +- %(sigma)g" % figure for figure in self.figures]
        return "\n".join(["Calibrated in %d s:" % self.seconds] + lines)


def mismatch_percent(wheel_mm: "list[float]") -> float:
    """By how much the right wheel is the larger."""
    return 200 * (wheel_mm[1] - wheel_mm[0]) / (wheel_mm[1] + wheel_mm[0])
