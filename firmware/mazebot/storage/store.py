"""What the robot remembers with its power off: calibration, map, last stop and run logs.

A save writes a spare copy, then the file itself, and then removes the spare. Wherever the
power fails, one of the two is whole. No save renames, because on FAT that is not atomic.
Writing stalls the processor, so save only while standing still.
"""

import json

from mazebot.compiler import const
from mazebot.maze.map import Map
from mazebot.maze.outline import Outline
from mazebot.storage import record

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from mazebot.hal import Files
    from mazebot.storage.record import Chunk
    from mazebot.storage.runlog import RunLog

_FILE_NAMES = {
    record.CALIBRATION: "calibration.dat",
    record.MAP: "map.dat",
    record.LAST_STOP: "last-stop.dat",
}
_SPARE = const(".new")
SET_ASIDE = ".bad"
PROFILE = "profile.json"
CALIBRATED_PROFILE = "calibrated-profile.json"  # as it was when the calibration was made
LOGS_KEPT = 5
WAS_RESET = (
    "The board was reset in mid-run. Unless you switched it off, the usual cause is the supply"
    " dipping as a motor reverses: charge the battery, and put 470 uF across the motor supply."
)


def log_number(name: str) -> "int | None":
    """7 for "run-0007.log", and None for a file that is not a run log."""
    digits = name[4:-4]
    return int(digits) if name == "run-" + digits + ".log" and digits.isdigit() else None


def log_names(names: "Iterable[str]") -> "list[str]":
    """The run logs among these files, oldest first."""
    numbered = [(log_number(name), name) for name in names]
    return [name for _, name in sorted(pair for pair in numbered if pair[0] is not None)]


def _parse_heading(contents: bytes) -> dict:
    return json.loads(contents[: contents.index(b"\n")])


def _parse_map(contents: bytes) -> Map:
    walls = contents[contents.index(b"\n") + 1 :]
    return Map.from_bytes(Outline.from_dict(_parse_heading(contents)), walls)


class Store:
    """Trouble with a file raises nothing: `report` gets a sentence about it.

    A load then gives None, and a save gives False and leaves what was stored before.
    """

    def __init__(self, files: "Files", report: "Callable[[str], None]" = print) -> None:
        self._files = files
        self._report = report

    def calibration(self) -> "dict | None":
        """One that was made with other figures in the profile is set aside, and not returned."""
        calibration = self._load(record.CALIBRATION, json.loads)
        try:
            then = self._files.read(CALIBRATED_PROFILE) if calibration else None
            now = then and self._files.read(PROFILE)
            if then and now and then != now:
                from mazebot.storage.outdated import changes

                changed = changes(then, now, calibration)
                if changed:
                    calibration = None
                    self._report(
                        "The profile's %s changed, so the calibration was set aside as %s."
                        " Calibrate again."
                        % (", ".join(changed[:4]), self.set_aside(record.CALIBRATION))
                    )
        except (OSError, ValueError, LookupError) as error:
            self._report("The calibration could not be checked (%s). Calibrate again." % error)
            return None
        return calibration

    def save_calibration(self, calibration: dict) -> bool:
        if not self._save(record.CALIBRATION, [json.dumps(calibration).encode()]):
            return False
        try:
            profile = self._files.read(PROFILE)
            if profile:
                self._write_new(CALIBRATED_PROFILE, [profile])
        except OSError as error:
            return self._failed(CALIBRATED_PROFILE, error)
        return True

    def clear_calibration(self) -> bool:
        return self._clear(record.CALIBRATION)

    def last_stop(self) -> "dict | None":
        """How the last run ended: its "outcome" and its "reason"."""
        return self._load(record.LAST_STOP, json.loads)

    def save_last_stop(self, outcome: str, reason: "str | None") -> bool:
        ending = {"outcome": outcome, "reason": reason}
        return self._save(record.LAST_STOP, [json.dumps(ending).encode()])

    def save_start(self) -> None:
        """A reset leaves no time to save anything, so its message is stored beforehand.

        That is one write and no spare: a torn file is better than an earlier run's result.
        """
        ending = json.dumps({"outcome": "stopped", "reason": WAS_RESET}).encode()
        name = _FILE_NAMES[record.LAST_STOP]
        try:
            self._find(record.LAST_STOP)
            self._discard(name + _SPARE)
            self._files.write(name, record.wrap(record.LAST_STOP, [ending]))
        except (OSError, record.TooNew):
            pass  # the save at the end of the run will say what is wrong

    def map(self) -> "Map | None":
        """The stored map. Its `outline` says which maze it is a map of."""
        return self._load(record.MAP, _parse_map)

    def save_map(self, known: "Map", in_contest: bool = False) -> bool:
        heading = known.outline.to_dict()
        if in_contest:
            heading["contest"] = True
        return self._save(record.MAP, [json.dumps(heading).encode(), b"\n", known.to_bytes()])

    def has_contest_map(self, outline: Outline) -> bool:
        heading = self._load(record.MAP, _parse_heading)
        return bool(heading) and heading.pop("contest", False) and heading == outline.to_dict()

    def clear_map(self) -> bool:
        return self._clear(record.MAP)

    def save_log(self, log: "RunLog") -> bool:
        """Keep this log and the few before it. Saving it again replaces the earlier copy."""
        name = "the run log"
        try:
            older = log_names(self._files.names())
            name = "run-%04d.log" % ((log_number(older[-1]) or 0) + 1 if older else 1)
            self._write_new(name, log.chunks())  # a new name, so it needs no spare
            if log.saved_as in older:
                older.remove(log.saved_as)
                self._files.remove(log.saved_as)
            log.saved_as = name
            for oldest in older[: 1 - LOGS_KEPT]:
                self._files.remove(oldest)
        except OSError as error:
            return self._failed(name, error)
        except MemoryError:
            self._report("There was too little memory to save the run log.")
            return False
        return True

    def set_aside(self, kind: bytes) -> str:
        """Put a stored record out of use, but keep it. Returns its new name."""
        from mazebot.storage.outdated import set_aside

        name = _FILE_NAMES[kind]
        free = set_aside(self._files, name + _SPARE if self._find(kind)[1] else name)
        self._clear(kind)
        return free

    def _load(self, kind: bytes, parse: "Callable[[bytes], Any]") -> "Any":
        try:
            contents = self._find(kind)[0]
            return None if contents is None else parse(contents)
        except record.TooNew as error:
            self._report("%s %s. It was left alone." % (_FILE_NAMES[kind], error))
        except (OSError, ValueError) as error:
            self._report("%s could not be read (%s)." % (_FILE_NAMES[kind], error))
        return None

    def _find(self, kind: bytes) -> "tuple[bytes | None, bool]":
        """The stored contents, and whether only the spare holds them. Raises TooNew."""
        name = _FILE_NAMES[kind]
        damage = None
        for candidate in (name, name + _SPARE):
            data = self._files.read(candidate)
            if data is None:
                continue
            try:
                return record.unwrap(kind, data), candidate != name
            except record.Damaged as error:
                if candidate == name:  # a torn spare is only a save that never happened
                    damage = error
        if damage:
            self._report("%s %s. It was set aside as %s." % (name, damage, name + SET_ASIDE))
            self._discard(name + SET_ASIDE)
            self._files.rename(name, name + SET_ASIDE)
        return None, False

    def _save(self, kind: bytes, contents: "list[Chunk] | None") -> bool:
        name = _FILE_NAMES[kind]
        try:
            stored, only_spare = self._find(kind)
            if stored is not None and only_spare:  # finish that save before reusing the spare
                self._files.write(name, record.wrap(kind, [stored]))
            self._discard(name + _SPARE)
            if contents is None:
                self._discard(name)
            else:
                chunks = record.wrap(kind, contents)
                self._write_new(name + _SPARE, chunks)
                self._files.write(name, chunks)
                self._files.remove(name + _SPARE)
        except record.TooNew as error:
            self._report("%s %s. It was not changed." % (name, error))
            return False
        except OSError as error:
            return self._failed(name, error)
        return True

    def _clear(self, kind: bytes) -> bool:
        return self._save(kind, None)

    def _write_new(self, name: str, chunks: "list[Chunk]") -> None:
        try:
            self._files.write(name, chunks)
        except OSError:
            self._discard(name)  # half a file would only keep the flash full
            raise

    def _discard(self, name: str) -> None:
        if name in self._files.names():
            self._files.remove(name)

    def _failed(self, name: str, error: OSError) -> bool:
        self._report("%s could not be saved (%s). Is the board's flash full?" % (name, error))
        return False
