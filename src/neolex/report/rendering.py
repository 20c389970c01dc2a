"""The Jinja environment that every page is rendered in."""

from __future__ import annotations

import datetime
import math
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from neolex.change.findings import MOST_DOUBT
from neolex.corpus.periods import label
from neolex.labels import CATEGORIES, KINDS, LISTED
from neolex.report.charts import bar_chart, sparkline_path, trend_chart
from neolex.report.masking import mask_page

STATIC = Path(__file__).parent / "static"


class Templates:
    def __init__(self, *folders: Path, **names: Any) -> None:
        """`folders` add to the shared templates. `names` must include `version` and `word_url`, and may `posts_url`.

        Those two give the address of a term's entry and of its posts, or None for no link.
        """
        loader = FileSystemLoader([*folders, Path(__file__).parent / "templates"])
        self._environment = Environment(
            loader=loader,
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            optimized=False,  # folding constants costs more than it ever saves
        )
        self._environment.filters |= {
            "zip": zip,
            "number": _number,
            "percent": _percent,
            "counted": _counted,
            "period": _period,
            "times": _times,
            "odds": lambda log_odds: _times(math.exp(log_odds)),
        }
        self._environment.globals |= {
            "CATEGORIES": CATEGORIES,
            "KINDS": KINDS,
            "LISTED": LISTED,
            "MOST_DOUBT": MOST_DOUBT,
            "sparkline_path": sparkline_path,
            "trend_chart": trend_chart,
            "bar_chart": bar_chart,
            "posts_url": lambda term, **limits: None,
        } | names

    def compile(self) -> None:
        for name in self._environment.list_templates():
            self._environment.get_template(name)

    def render(self, template: str, /, **values: Any) -> str:
        page = self._environment.get_template(template).render(values)
        return mask_page(page.encode("utf-8", "replace").decode())  # a file's name may hold lone surrogates


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 10 or value == int(value) else f"{value:.2g}"


def _times(ratio: float | None) -> str:
    if not ratio:
        return ""
    return "over ×100" if ratio > 100 else f"×{_number(ratio)}"


def _percent(share: float) -> str:
    """Never rounds doubt up to certainty."""
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def _counted(count: int | None, one: str, many: str = "") -> str:
    if count is None:
        return f"{many or one + 's'} not counted"
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _period(day: datetime.date | str | None, unit: str) -> str:
    return label(datetime.datetime.fromisoformat(str(day)), unit) if day else ""
