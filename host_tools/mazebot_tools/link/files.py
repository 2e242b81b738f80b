"""A folder on the board, with the methods of the firmware's own `hal.Files`."""

import base64
import hashlib
import posixpath
from collections.abc import Callable, Iterable
from typing import Any

from mazebot_sim.errors import InputError
from mazebot_tools.link.session import Link, RemoteError

CHUNK_BYTES = 1536  # each is one round trip, and must fit a small heap
BATCH = 40  # files to a question
PART = ".part"

HELPERS = """
import binascii, hashlib, os

def _size(path):
    try:
        return os.stat(path)[6]
    except OSError:
        return None

def _digest(path):
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            while chunk := file.read(512):
                digest.update(chunk)
    except OSError:
        return None
    return binascii.hexlify(digest.digest()).decode()

def _create(path):
    folder = ""
    for name in path.split("/")[1:-1]:
        folder += "/" + name
        if _size(folder) is None:
            os.mkdir(folder)
    return open(path, "wb")
"""


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class BoardFiles:
    """A name is taken within `folder`, unless it begins with a slash. Good until `link.stop`."""

    def __init__(self, link: Link, folder: str = "/robot") -> None:
        self._link = link
        self._folder = folder
        link.exec(HELPERS)

    def names(self) -> list[str]:
        folder = repr(self._folder)
        return self._link.eval(f"[] if _size({folder}) is None else os.listdir({folder})")

    def read(self, name: str) -> bytes | None:
        path = self._path(name)
        if self._link.eval(f"_size({path})") is None:
            return None
        lines = self._link.exec(
            f"with open({path}, 'rb') as _file:\n"
            f" while _chunk := _file.read({CHUNK_BYTES}):\n"
            "  print(binascii.b2a_base64(_chunk).decode(), end='')"
        )
        return b"".join(base64.b64decode(line) for line in lines.split())

    def write(
        self,
        name: str,
        chunks: Iterable[bytes | bytearray | memoryview],
        progress: Callable[[int], object] = lambda size: None,
    ) -> None:
        """The file is replaced only by a copy that has been read back and found whole."""
        data = b"".join(chunks)
        part = self._path(name + PART)
        code = f"_file = _create({part})\n"
        try:
            for start in range(0, len(data), CHUNK_BYTES):
                chunk = data[start : start + CHUNK_BYTES]
                code += f"_file.write(binascii.a2b_base64({base64.b64encode(chunk)!r}))\n"
                if start + CHUNK_BYTES < len(data):
                    self._link.exec(code)
                    code = ""
                progress(len(chunk))
            whole = self._link.exec(
                f"{code}_file.close()\n"
                f"if _digest({part}) == {digest_of(data)!r}:\n"
                f" os.rename({part}, {self._path(name)})\n"
                " print('whole')"
            )
        except RemoteError as error:
            if not error.last_line.endswith(("ENOSPC", "OSError: 28")):
                raise
            self.remove(name + PART)
            raise InputError(no_room(f"for {name}")) from None
        if "whole" not in whole:
            self.remove(name + PART)
            raise InputError(
                f"{name} did not read back as it was written. Check that the board's flash is "
                "not full, try another USB cable, and run this command again."
            )

    def rename(self, old: str, new: str) -> None:
        self._link.exec(f"os.rename({self._path(old)}, {self._path(new)})")

    def remove(self, name: str) -> None:
        """Remove the file, if it is there."""
        path = self._path(name)
        self._link.exec(f"if _size({path}) is not None: os.remove({path})")

    def survey(self, names: Iterable[str]) -> dict[str, tuple[int, str]]:
        """The size and SHA-256 of each of these files that exists."""
        facts = self._ask_of_each("(_size(path), _digest(path))", names)
        return {name: fact for name, fact in facts.items() if fact[1]}

    def existing(self, names: Iterable[str]) -> list[str]:
        """Those of these files or folders that exist."""
        sizes = self._ask_of_each("_size(path)", names)
        return [name for name, size in sizes.items() if size is not None]

    def run(self, code: str) -> None:
        """Run code that may use HELPERS."""
        self._link.exec(code)

    def free_bytes(self) -> int:
        block_bytes, _, _, free_blocks, *_ = self._link.eval("tuple(os.statvfs('/'))")
        return block_bytes * free_blocks

    def _ask_of_each(self, question: str, names: Iterable[str]) -> dict[str, Any]:
        names, answers = list(names), []
        for start in range(0, len(names), BATCH):
            paths = ", ".join(map(self._path, names[start : start + BATCH]))
            answers += self._link.eval(f"[{question} for path in [{paths}]]")
        return dict(zip(names, answers, strict=True))

    def _path(self, name: str) -> str:
        """As a literal, ready to go into code."""
        return repr(posixpath.join(self._folder, name))


def no_room(detail: str) -> str:
    return (
        f"The board's filesystem is full: there is no room {detail}. See what it holds with "
        "`mpremote tree -h`, remove something with `mpremote rm`, and run this command again."
    )
