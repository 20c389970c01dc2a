"""Findings as sentences, so that the terminal, the report and the explorer say the same thing."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from neolex.change.findings import Usage
from neolex.corpus.periods import FEWEST_PERIODS, Calendar, label

ONE_COMMUNITY = "there are no communities to compare; build with --community-field, or from two or more files"

_NARROW = 0.5  # dissemination; ordinary words are near 0.9
_LISTED_WORDS = 4


def of_trend(
    first_seen: date, takeoff: date | None, peak: date | None, status: str, growth: float | None, calendar: Calendar
) -> str:
    first = f"First seen {first_seen}"
    if len(calendar) < FEWEST_PERIODS:
        return f"{first}. The posts cover too few dates to tell a trend."
    if peak is None:
        return f"{first}. Too few independent uses to tell a trend."
    top = f"peak {label(peak, calendar.unit)}"
    if takeoff is None or growth is None:
        return f"{first}; {top}; {'fading' if status == 'fading' else 'no takeoff found'}."
    times = "over 100" if growth > 100 else f"{growth:.0f}"
    return f"{first}; took off {label(takeoff, calendar.unit)}, to {times} times its earlier rate; {top}; {status}."


def of_spread(first: str | None, count: int, dissemination: float, usages: Sequence[Usage], communities: int) -> str:
    parts = [f"Used in {count:,} of {communities:,} communities"]
    if dissemination < _NARROW:
        parts[0] += ", far fewer than a word this common would reach by chance"
    if first:
        parts.append(f"first in {first}")
    if usages:
        parts.append(f"characteristic of {', '.join(usage.community for usage in usages[:3])}")
    return "; ".join(parts) + "."


def of_shift(
    against: str, since: date | None, community: str | None, related: Sequence[str], usual: Sequence[str], unit: str
) -> str:
    now, then = (", ".join(words[:_LISTED_WORDS]) or "no other word" for words in (related, usual))
    if since:
        return f"Since {label(since, unit)} used like {now}; before, like {then}."
    if community:
        return f"In {community} used like {now}; elsewhere, like {then}."
    if against == "builtin":
        return f"Here used like {now}; in the built-in model, like {then}."
    return f"Here used like {now}, and unlike its WordNet relatives {then}."
