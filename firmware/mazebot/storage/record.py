"""The wrapper round every stored file: what it holds, its format version and a checksum.

The wrapper itself never changes, so any release can tell a newer file from a damaged one.
"""

import struct
from binascii import crc32

from mazebot.compiler import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Sequence

    Chunk = bytes | bytearray | memoryview

CALIBRATION = b"CAL"
MAP = b"MAP"
LAST_STOP = b"END"
LOG = b"LOG"
VERSIONS = {CALIBRATION: 1, MAP: 1, LAST_STOP: 1, LOG: 2}

_MAGIC = const(b"MZB")
_HEAD = const("<3s3sHI")  # magic, kind, version, length of the contents
_HEAD_BYTES = const(12)
_CHECKSUM_BYTES = const(4)


class Unreadable(Exception):
    """The message ends a sentence that begins with the file's name."""


class Damaged(Unreadable):
    pass


class TooNew(Unreadable):
    pass


def wrap(kind: bytes, contents: "Sequence[Chunk]") -> "list[Chunk]":
    """The pieces of a file. They are not joined, because a board has no room for a copy."""
    length = sum(len(chunk) for chunk in contents)
    chunks: "list[Chunk]" = [struct.pack(_HEAD, _MAGIC, kind, VERSIONS[kind], length)]
    chunks.extend(contents)
    checksum = 0
    for chunk in chunks:
        checksum = crc32(chunk, checksum)
    chunks.append(struct.pack("<I", checksum))
    return chunks


def unwrap(kind: bytes, data: bytes) -> bytes:
    """The contents of a file, whole, or else Damaged or TooNew."""
    end = len(data) - _CHECKSUM_BYTES
    if end < _HEAD_BYTES:
        raise Damaged("is cut short")
    magic, found_kind, version, length = struct.unpack_from(_HEAD, data)
    if magic != _MAGIC:
        raise Damaged("was not written by mazebot")
    if end < _HEAD_BYTES + length:
        raise Damaged("is cut short")
    if crc32(memoryview(data)[:end]) != struct.unpack_from("<I", data, end)[0]:
        raise Damaged("is damaged: its checksum is wrong")
    if found_kind != kind:
        raise Damaged("holds another kind of record")
    if version > VERSIONS[kind]:
        raise TooNew("was written by a newer mazebot (format %d): update this one" % version)
    return data[_HEAD_BYTES:end]
