"""From a picture's file to where it is dark."""

import re
import warnings
from io import BytesIO
from typing import NamedTuple

from mazebot_sim.mazes.formats.text import FormatError

DARK, LIGHT = b"\1", b"\0"

_MOST_PIXELS = 50_000_000
_TOO_LARGE = f"the picture is too large: the limit is {_MOST_PIXELS // 10**6} million pixels"
_DAMAGED = "the picture is damaged or cut short"
_DARK_SHARE = 0.65  # of the way from black to white: a thin line, blurred, is a middle grey
_COLOURFUL = 90  # between the most and the least of red, green and blue
_CRISP_GREYS = 8
_SIGNATURE = re.compile(rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM.{4}\0\0\0\0", re.DOTALL)
_PGM = re.compile(rb"P5" + rb"(?:\s|#.*\n)++([1-9]\d{0,8})" * 2 + rb"\s+\d{1,3}\s")


class Mask(NamedTuple):
    """A byte for each pixel, DARK or LIGHT, from the top left."""

    width: int
    height: int
    pixels: bytes
    is_blurred: bool  # made from many greys, so that its edges are ragged

    def row(self, y: int) -> bytes:
        return self.pixels[y * self.width : (y + 1) * self.width]

    def between_rows(self, top: int, bottom: int) -> "Mask":
        return self._replace(
            height=bottom - top, pixels=self.pixels[top * self.width : bottom * self.width]
        )

    def transposed(self) -> "Mask":
        columns = (self.pixels[x :: self.width] for x in range(self.width))
        return Mask(self.height, self.width, b"".join(columns), self.is_blurred)


def resembles(data: bytes) -> bool:
    return bool(_SIGNATURE.match(data) or _PGM.match(data))


def read_mask(data: bytes) -> tuple[Mask, bool]:
    """And whether any of the picture is in colour. Colour is never dark."""
    # A browser has no Pillow: it decodes the picture itself, and passes it on as a PGM.
    if header := _PGM.match(data):
        width, height, greys, has_colour = (
            int(header[1]),
            int(header[2]),
            data[header.end() :],
            False,
        )
        if width * height > _MOST_PIXELS:
            raise FormatError(_TOO_LARGE)
        if len(greys) != width * height:
            raise FormatError(_DAMAGED)
    else:
        width, height, greys, has_colour = _decode(data)
    levels = [level for level in range(256) if level in greys]
    limit = levels[0] + _DARK_SHARE * (levels[-1] - levels[0])
    dark = greys.translate(bytes(level < limit for level in range(256)))
    return Mask(width, height, dark, len(levels) > _CRISP_GREYS), has_colour


def _decode(data: bytes) -> tuple[int, int, bytes, bool]:
    from PIL import Image, ImageChops

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(data), formats=("PNG", "GIF", "JPEG", "BMP"))
        if image.width * image.height > _MOST_PIXELS:
            raise FormatError(_TOO_LARGE)
        image.load()
    except Image.DecompressionBombError:
        raise FormatError(_TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise FormatError(_DAMAGED) from None

    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda level: level / 257).convert("L")  # from 16 bits
    elif image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    if image.mode in ("1", "L"):
        return *image.size, image.convert("L").tobytes(), False
    red, green, blue = image.convert("RGB").split()
    most = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    least = ImageChops.darker(ImageChops.darker(red, green), blue)
    coloured = ImageChops.difference(most, least).point(
        [255 * (n > _COLOURFUL) for n in range(256)]
    )
    darks = slice(round(255 * _DARK_SHARE))
    if 4 * sum(most.histogram(coloured)[darks]) < sum(most.histogram()[darks]):
        most = ImageChops.lighter(most, coloured)  # a dark green mark, and not walls of navy blue
    return *image.size, most.tobytes(), bool(coloured.getbbox())
