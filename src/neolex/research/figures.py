"""What all figures share: their style, and saving them as SVG, PDF or PNG."""

from __future__ import annotations

import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure

from neolex.errors import InputError
from neolex.storage.outputs import check_output, writing

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")  # Okabe and Ito's, for colour blindness
STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.family": "DejaVu Sans",  # it comes with matplotlib
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "neolex",  # the same figure gives the same file
    "text.parse_math": False,
}

_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_DOTS_PER_INCH = 300


def figure_format(path: Path) -> str:
    if (suffix := path.suffix[1:].lower()) not in _UNDATED:
        raise InputError("a figure's name must end in .svg, .pdf or .png", path)
    return suffix


def check_figure(path: Path, replace: bool) -> None:
    """Refuses a bad name before any slow work."""
    figure_format(path)
    check_output(path, "figure", replace)


@matplotlib.rc_context(STYLE)
def save(figure: Figure, path: Path, replace: bool) -> None:
    kind = figure_format(path)
    with writing(path, "figure", replace, "wb") as file:
        figure.savefig(file, format=kind, dpi=_DOTS_PER_INCH, metadata=_UNDATED[kind])


def drawable(text: str, longest: int = 40) -> str:
    """The text with each character that the font lacks spelt out, since it would be drawn as an empty box."""
    drawn = "".join(letter if ord(letter) in _glyphs() else _spelt_out(letter) for letter in text)
    return drawn if len(drawn) <= longest else drawn[: longest - 1] + "…"


def _spelt_out(letter: str) -> str:
    if unicodedata.category(letter) == "So":
        return f"[{unicodedata.name(letter).lower()}]"
    return f"[U+{ord(letter):04X}]"


@cache
def _glyphs() -> set[int]:
    return set(font_manager.get_font(font_manager.findfont(STYLE["font.family"])).get_charmap())
