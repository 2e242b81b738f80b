"""A sheet of simple shapes that can be written as SVG or as PNG. Units are pixels, y down."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from typing import NamedTuple
from xml.etree import ElementTree

from PIL import Image, ImageColor, ImageDraw, ImageFont

Point = tuple[float, float]

_FONTS = "Helvetica Neue, Helvetica, Arial, sans-serif"  # about as wide as Pillow's own font


class _Polygon(NamedTuple):
    points: Sequence[Point]
    colour: str
    opacity: float
    is_box: bool = False


class _Disc(NamedTuple):
    centre: Point
    radius: float
    colour: str


class _Line(NamedTuple):
    points: Sequence[Point]
    width: float
    colour: str


class _Text(NamedTuple):
    at: Point
    text: str
    size: float
    colour: str
    centred: bool
    bold: bool


class Canvas:
    """Later shapes cover earlier ones."""

    def __init__(self, width: int, height: int, background: str) -> None:
        self.width, self.height, self._background = width, height, background
        self._shapes: list[_Polygon | _Disc | _Line | _Text] = []

    def polygon(self, points: Sequence[Point], colour: str, opacity: float = 1) -> None:
        self._shapes.append(_Polygon(points, colour, opacity))

    def box(self, corner: Point, opposite: Point, colour: str, opacity: float = 1) -> None:
        points = [corner, (opposite[0], corner[1]), opposite, (corner[0], opposite[1])]
        self._shapes.append(_Polygon(points, colour, opacity, is_box=True))

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        self._shapes.append(_Disc(centre, radius, colour))

    def line(self, points: Sequence[Point], width: float, colour: str) -> None:
        """With round ends and joints."""
        self._shapes.append(_Line(points, width, colour))

    def text(
        self,
        at: Point,
        text: str,
        size: float,
        colour: str,
        *,
        centred: bool = False,
        bold: bool = False,
    ) -> None:
        """`at` is half way up a capital letter."""
        printable = "".join(letter if letter.isprintable() else " " for letter in text)
        baseline = at[0], at[1] + 0.36 * size
        self._shapes.append(_Text(baseline, printable, size, colour, centred, bold))

    def to_svg(self) -> bytes:
        size = {"width": str(self.width), "height": str(self.height)}
        style = {"font-family": _FONTS, "stroke-linecap": "round", "stroke-linejoin": "round"}
        root = ElementTree.Element("svg", size | style, xmlns="http://www.w3.org/2000/svg")
        root.set("viewBox", f"0 0 {self.width} {self.height}")
        ElementTree.SubElement(root, "rect", size, fill=self._background)

        def add(tag: str, **attributes: object) -> ElementTree.Element:
            named = {key.replace("_", "-"): _brief(value) for key, value in attributes.items()}
            return ElementTree.SubElement(root, tag, named)

        for shape in self._shapes:
            match shape:
                case _Polygon(points, colour, 1, is_box=True):
                    # Smoothed edges would leave pale seams where boxes meet.
                    add("polygon", points=[*points], fill=colour, shape_rendering="crispEdges")
                case _Polygon(points, colour, opacity):
                    add("polygon", points=[*points], fill=colour, opacity=opacity)
                case _Disc((x, y), radius, colour):
                    add("circle", cx=x, cy=y, r=radius, fill=colour)
                case _Line(points, width, colour):
                    add(
                        "polyline", points=[*points], fill="none", stroke=colour, stroke_width=width
                    )
                case _Text((x, y), text, height, colour, centred, bold):
                    element = add("text", x=x, y=y, font_size=height, fill=colour)
                    element.set("text-anchor", "middle" if centred else "start")
                    element.set("font-weight", "bold" if bold else "normal")
                    element.text = text
        return ElementTree.tostring(root, encoding="unicode").encode(errors="replace") + b"\n"

    def to_png(self) -> bytes:
        # Pillow's edges are jagged, so draw larger and shrink. Small pictures stay at twice their
        # size, to be sharp on a dense screen.
        zoom, shrink = (6, 3) if self.width * self.height < 800_000 else (2, 2)
        image = Image.new("RGB", (self.width * zoom, self.height * zoom), self._background)
        pen = ImageDraw.Draw(image, "RGBA")

        def zoomed(points: Sequence[Point]) -> list[Point]:
            return [(x * zoom, y * zoom) for x, y in points]

        def disc(centre: Point, radius: float, colour: str) -> None:
            x, y = centre
            bounds = zoomed([(x - radius, y - radius), (x + radius, y + radius)])
            pen.ellipse(bounds, colour)

        for shape in self._shapes:
            match shape:
                case _Polygon(points, colour, opacity):
                    pen.polygon(zoomed(points), _rgba(colour, opacity))
                case _Disc():
                    disc(*shape)
                case _Line(points, width, colour):
                    pen.line(zoomed(points), colour, round(width * zoom))
                    for point in points:
                        disc(point, max(0, width - 2 / zoom) / 2, colour)
                case _Text(at, text, size, colour, centred, bold):
                    font, anchor = _font(size * zoom), "ms" if centred else "ls"
                    stroke = round(bold * size * zoom / 60)
                    pen.text(zoomed([at])[0], text, colour, font, anchor, stroke_width=stroke)
        file = BytesIO()
        image.reduce(shrink).save(file, "PNG")
        return file.getvalue()


def text_width(text: str, size: float) -> float:
    return 1.05 * _font(100).getlength(text) * size / 100  # a margin for the SVG viewer's font


@cache
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@cache
def _rgba(colour: str, opacity: float) -> tuple[int, ...]:
    return *ImageColor.getrgb(colour), round(255 * opacity)


def _brief(value: object) -> str:
    if isinstance(value, list):  # of points, of which a large maze has a great many
        return " ".join([f"{round(x, 2):g} {round(y, 2):g}" for x, y in value])
    return f"{round(value, 2):g}" if isinstance(value, float) else str(value)
