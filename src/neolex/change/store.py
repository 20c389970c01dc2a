"""A model's change folder, and the questions that it answers."""

from __future__ import annotations

import json
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from neolex.change import summaries
from neolex.change.findings import (
    COMPARISONS,
    MOST_DOUBT,
    STATUSES,
    TOO_LITTLE_DATA,
    ContextGroup,
    Period,
    Share,
    Shift,
    Spread,
    Trend,
    Usage,
)
from neolex.change.levels import Levels
from neolex.change.mix import Mix
from neolex.change.records import ERAS, NONE, Records, by_period
from neolex.change.untracked import records_of
from neolex.corpus.periods import HOUR, UNDATED, Calendar, date_of, day_of
from neolex.corpus.posts import Posts
from neolex.corpus.search import Uses
from neolex.corpus.store import NO_DATE
from neolex.errors import InputError
from neolex.metrics.intervals import poisson_interval
from neolex.posts.communities import Communities

TABLES = ("terms", "counts", "usages", "expressions", "senses", "shifts")
_OF_A_SENSE = ("first_day", "first_community", "communities", "status", "takeoff", "rise", "growth", "fall")
_MILLION = 1e6
_SHOWN_COMMUNITIES = 5


class Change:
    """Words are given as keys: in lower case, and phrases with one space between their words."""

    def __init__(self, folder: Path, store: Posts | None = None) -> None:
        """With the model's store, trends and communities are known for any term."""
        self.folder, self._store = folder, store
        summary = json.loads((folder / "change.json").read_bytes())
        self.calendar = Calendar.from_summary(summary)
        self._mix = Mix.from_lists(summary["mix"]) if "mix" in summary else Mix.pooled(self.calendar.words)
        self.community_names: list[str] = summary["communities"]  # largest first
        self._named = Communities(self.community_names)
        self._narrowed: dict[int, Records] = {}
        self.eras = np.array(summary.get("eras", self.calendar.bins(ERAS)), np.int64)  # each period's, for senses
        self._bars: list[float] = summary.get("bars", [])
        self.tables = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in (*TABLES, "order")}

    @classmethod
    def load(cls, folder: Path, store: Posts | None = None) -> Change:
        return cls(Path(folder), store)

    @classmethod
    def save(
        cls,
        folder: Path,
        calendar: Calendar,
        mix: Mix,
        communities: list[str],
        texts: list[str],
        bars: Sequence[float],
        eras: np.ndarray,
        **tables: np.ndarray,
    ) -> Change:
        """Tables other than `terms` and `counts` must be in order of term, except that expressions are ranked."""
        summary = calendar.summary() | {"communities": communities, "bars": bars, "mix": mix.as_lists()}
        (folder / "change.json").write_text(json.dumps(summary | {"eras": eras.tolist()}))
        (folder / "terms.txt").write_bytes("".join(f"{text}\n" for text in texts).encode())
        np.save(folder / "order.npy", np.array(sorted(range(len(texts)), key=texts.__getitem__), np.int32))
        for name in TABLES:
            np.save(folder / f"{name}.npy", np.asarray(tables[name]))
        return cls(folder)

    @cached_property
    def texts(self) -> list[str]:
        """Each term's words."""
        return (self.folder / "terms.txt").read_bytes().decode().split("\n")[:-1]

    @property
    def dated(self) -> bool:
        return len(self.calendar) > 0

    @property
    def unit(self) -> str:
        return self.calendar.unit

    def number(self, word: str) -> int:
        """The word's row in the table of terms, or NONE."""
        order = self.tables["order"].data
        at = bisect_left(order, word, key=self.texts.__getitem__)
        return order[at] if word and at < len(order) and self.texts[order[at]] == word else NONE

    def count(self, word: str) -> int:
        term = self.number(word)
        return 0 if term == NONE else int(self.tables["terms"]["uses"][term])

    def _untracked(self, word: str) -> Records | None:
        return records_of(Uses.of(self._store, word), self._mix, *self._bars) if self._store else None

    def history_of(self, uses: Uses) -> bytes:
        """When and where these uses were written, packed for `trend_in`, `spread_in` and `narrow`."""
        records = records_of(uses, self._mix, *self._bars)
        return records.packed() if records else b""

    def narrow(self, histories: Mapping[str, bytes]) -> None:
        """Date and place these words by some of their uses alone: *rizz* by the slang, and not by the ballplayer."""
        terms = self.tables["terms"] = np.asarray(np.load(self.folder / "terms.npy", mmap_mode="c"))
        for word, history in histories.items():
            if (term := self.number(word)) != NONE:
                records = self._narrowed[term] = Records.unpacked(history)
                for field in _OF_A_SENSE:
                    terms[field][term] = records.terms[field][0]
                terms["name"][term], terms["listed"][term] = False, True

    def _rows(self, table: str, term: int) -> np.ndarray:
        terms = self.tables[table]["term"]
        return self.tables[table][bisect_left(terms, term) : bisect_left(terms, term + 1)]

    def _words(self, terms: np.ndarray) -> tuple[str, ...]:
        return tuple(self.texts[term] for term in terms.tolist() if term != NONE)

    # When

    def trend(self, word: str) -> Trend | None:
        """None unless the word is in a dated post."""
        return self.trends([word], periods=True)[0]

    def trends(self, words: Sequence[str], periods: bool = False) -> list[Trend | None]:
        terms = np.array([self.number(word) for word in words], np.int64)
        dated = np.flatnonzero(terms != NONE)
        dated = dated[self.tables["terms"]["first_day"][terms[dated]] != NO_DATE]
        found: dict[int, Trend] = {}
        if len(dated):
            counts = by_period(self.tables["terms"], self.tables["counts"], terms[dated], len(self.calendar))
            for row, term in enumerate(terms[dated].tolist()):
                if term in self._narrowed:
                    counts[row] = self._narrowed[term].counts[0]
            trends = self._trends(self.tables["terms"][terms[dated]], counts, periods)
            found.update(zip(dated.tolist(), trends, strict=True))
        for at in np.flatnonzero(terms == NONE).tolist() if self.dated else ():
            if (own := self._untracked(words[at])) and own.terms["first_day"][0] != NO_DATE:
                [found[at]] = self._trends(own.terms, own.counts, periods)
        return [found.get(at) for at in range(len(words))]

    def trend_in(self, history: bytes) -> Trend | None:
        records = Records.unpacked(history)
        return (
            self._trends(records.terms, records.counts, True)[0] if records.terms["first_day"][0] != NO_DATE else None
        )

    def _trends(self, terms: np.ndarray, counts: np.ndarray, periods: bool) -> list[Trend]:
        """From TERM records, and their COUNT records by period."""
        calendar = self.calendar
        records = terms[["first_day", "takeoff", "status", "growth"]].tolist()
        rates = counts["uses"].sum(axis=1) * _MILLION / calendar.words.sum()
        recent = counts["uses"][:, calendar.recent :].sum(axis=1) * _MILLION / calendar.words[calendar.recent :].sum()
        # A word that only ever came in a burst has no damped counts to draw.
        drawn = np.where(counts["damped"].any(axis=1, keepdims=True), counts["damped"], counts["uses"])
        lines, levels = calendar.sparklines(drawn), Levels.of(drawn, calendar.words)
        heights = levels.rates
        peaks = np.where(terms["status"] == TOO_LITTLE_DATA, NONE, heights.argmax(axis=1)).tolist()
        trends = []
        for row, (first_day, takeoff_period, status_number, growth) in enumerate(records):
            first_seen, status, growth = date_of(first_day), STATUSES[status_number], round(growth, 1) or None
            earliest = datetime.combine(first_seen, time()) if calendar.unit == HOUR else first_seen
            takeoff, peak = (
                None if at == NONE else max(calendar.dates[at], earliest) for at in (takeoff_period, peaks[row])
            )
            summary = summaries.of_trend(first_seen, takeoff, peak, status, growth, calendar)
            history = self._periods(counts[row], heights[row], *levels.interval(row)) if periods else ()
            numbers = _rounded(rates[row]), _rounded(recent[row]), growth
            trends.append(Trend(first_seen, takeoff, peak, status, *numbers, self.unit, lines[row], summary, history))
        return trends

    def _periods(self, counts: np.ndarray, *level: np.ndarray) -> tuple[Period, ...]:
        """The interval is Byar's, for as many independent events as there are damped posts."""
        per_use, uses = _MILLION / self.calendar.words, counts["uses"]
        events = np.maximum(counts["damped"].astype(np.float64), uses > 0)
        per_event = per_use * np.maximum(uses, 1) / np.maximum(events, 1)
        low, high = (per_event * end for end in poisson_interval(events))
        rates = (map(_rounded, column) for column in (uses * per_use, low, high, counts["damped"] * per_use))
        levels = (map(_rounded, column) for column in level)
        return tuple(map(Period, self.calendar.dates, uses.tolist(), *rates, counts["communities"].tolist(), *levels))

    def takeoff_days(self) -> np.ndarray:
        """Each term's takeoff, or NO_DATE."""
        terms = self.tables["terms"]
        starts = np.append(self.calendar.starts, NO_DATE)[terms["takeoff"]]
        return np.where(terms["takeoff"] == NONE, NO_DATE, np.maximum(starts, terms["first_day"]))

    def since(self, when: date | str | int) -> list[str]:
        """The words and expressions that took off then or later, strongest first; then those first seen since."""
        day, terms = self.day_in_corpus(when), self.tables["terms"]
        found = np.flatnonzero((self.takeoff_days() >= day) | (terms["first_day"] >= day))
        found = found[np.lexsort((-terms["posts"][found], -terms["rise"][found]))]
        listed = terms["listed"][found].tolist()
        return [text for text, kept in zip(self._words(found), listed, strict=True) if kept or " " not in text]

    def day_in_corpus(self, when: date | str | int) -> int:
        day = day_of(when)
        if not self.dated:
            raise InputError(UNDATED)
        return day

    # Where

    def communities(self, word: str) -> Spread | None:
        """None unless the corpus has two communities or more, and one of them uses the word."""
        term = self.number(word)
        if term != NONE and term not in self._narrowed:
            return self._spread(word, self.tables["terms"][term], self._rows("usages", term))
        own = self._narrowed.get(term) or self._untracked(word)
        return self._spread(word, own.terms[0], own.usages) if own else None

    def spread_in(self, history: bytes, word: str) -> Spread | None:
        records = Records.unpacked(history)
        return self._spread(word, records.terms[0], records.usages)

    def _spread(self, word: str, record: Any, local: np.ndarray) -> Spread | None:
        if len(self.community_names) < 2 or not record["communities"]:
            return None
        local = local[np.argsort(-local["score"], kind="stable")]
        first = None if record["first_community"] == NONE else self.community_names[record["first_community"]]
        usages = tuple(self._usages(local[:_SHOWN_COMMUNITIES], word))
        facts = first, int(record["communities"]), round(float(record["dissemination"]), 2), usages
        return Spread(*facts, summaries.of_spread(*facts, len(self.community_names)))

    def characteristic(self, community: str) -> list[Usage]:
        """What the community uses clearly more than all the others do, most characteristic first."""
        usages = self.tables["usages"]
        number = self.community_number(community)
        usages = usages[usages["community"] == number]
        kept = [usages[~np.isin(usages["term"], list(self._narrowed))]]
        for term, records in self._narrowed.items():
            kept.append(records.usages[records.usages["community"] == number])
            kept[-1]["term"] = term
        usages = np.concatenate(kept)
        return self._usages(usages[np.argsort(-usages["score"], kind="stable")])

    def _usages(self, records: np.ndarray, word: str | None = None) -> list[Usage]:
        return [
            Usage(word or self.texts[term], self.community_names[community], posts, *(round(x, 2) for x in scores))
            for term, community, posts, *scores in records.tolist()
        ]

    def community_number(self, name: str) -> int:
        if len(self.community_names) < 2:
            raise InputError(summaries.ONE_COMMUNITY)
        return self._named.number(name)

    # Expressions and senses

    def expressions(self) -> list[str]:
        """The new expressions of several words, strongest rise first."""
        return list(self._words(self.tables["expressions"]["term"]))

    def senses(self, word: str) -> tuple[ContextGroup, ...]:
        """The groups into which the word's uses fall, largest first; none unless there are two or more."""
        records = self._rows("senses", self.number(word))
        totals = records["eras"].sum(axis=0).tolist()
        dates: dict[int, date] = {}
        for era, start in zip(self.eras.tolist(), self.calendar.dates, strict=True):
            if totals[era]:
                dates.setdefault(era, start)
        return tuple(
            ContextGroup(
                round(float(record["uses"] / records["uses"].sum()), 3),
                self._words(record["related"]),
                _posts(record["posts"]),
                tuple(
                    Share(dates[era], round(int(record["eras"][era]) / totals[era], 3), totals[era]) for era in dates
                ),
            )
            for record in records
        )

    def shifts(self, word: str) -> tuple[Shift, ...]:
        """The ways in which a dictionary word's use differs from what might be expected."""
        records = self._rows("shifts", self.number(word))
        return tuple(map(self.shift, records[records["doubt"] <= MOST_DOUBT]))

    def shift(self, record: Any) -> Shift:
        against = COMPARISONS[record["against"]]
        since = self.calendar.dates[record["where"]] if against == "time" else None
        community = self.community_names[record["where"]] if against == "community" else None
        facts = since, community, self._words(record["related"]), tuple(filter(None, record["usual"].tolist()))
        summary = summaries.of_shift(against, *facts, self.unit)
        score, doubt = round(float(record["score"]), 2), round(float(record["doubt"]), 3) if since else None
        return Shift(self.texts[record["term"]], against, score, *facts, summary, _posts(record["posts"]), doubt)


def _posts(numbers: np.ndarray) -> tuple[int, ...]:
    return tuple(numbers[numbers != NONE].tolist())


def _rounded(rate: float) -> float:
    return float(f"{rate:.4g}")
