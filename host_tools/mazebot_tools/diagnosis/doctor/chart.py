"""The doctor's findings: one row for each part."""

from mazebot.hal import wheel_names

PASS, SKIP, WARN, FAIL = "pass", "skip", "warn", "fail"


def range_part(mount: dict) -> str:
    return mount["name"] + " range sensor"


class Chart:
    def __init__(self, profile: dict) -> None:
        self.rows: list[dict] = []
        self.last_stop: dict | None = None
        parts = ["stored files"] + ["battery"] * bool(profile["battery"])
        parts += ["bus"] * bool(profile["i2c"]) + [range_part(mount) for mount in profile["range"]]
        parts += [part for part in ("gyro", "button") if profile[part]]
        parts += [side + kind for kind in (" motor", " encoder") for side in wheel_names(profile)]
        for part in [*parts, "direction", "figures"]:
            self.note(part, SKIP, "Not tested.")

    def note(
        self, part: str, status: str, found: str, fault: str | None = None, **more: object
    ) -> None:
        """A finding replaces a pass or a skip of the same part, and never replaces a fault.

        In `more`, `mend` holds the right values for keys of the profile, as {table: {key: value}}.
        `settings` has figures that it measured, and `advice` how to check them.
        """
        row = {"part": part, "status": status, "found": found, "fault": fault, **more}
        for index, old in enumerate(self.rows):
            if old["part"] == part:
                if not old["fault"]:
                    self.rows[index] = row
                    return
                if not fault or fault == old["fault"]:
                    return
        self.rows.append(row)
