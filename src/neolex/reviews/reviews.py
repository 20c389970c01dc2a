"""People's corrections of a lexicon: saved at once, and laid over whatever the model says."""

from __future__ import annotations

import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from threading import Lock
from types import MappingProxyType

from neolex.errors import InputError
from neolex.meanings.meaning import Meaning, guess_kind
from neolex.reviews.decisions import Conflict, Decision, Import, Review, add_up, effect, review_key, standing
from neolex.reviews.logbook import Logbook, Step, add_row, identity, not_before, now, person
from neolex.reviews.sampling import Reviewable
from neolex.reviews.selections import Selection

History = Mapping[str, Sequence[Decision]]
"""Each word's decisions, oldest first, undone ones too."""

_ALL = f"SELECT {', '.join(Decision._fields)} FROM decisions ORDER BY time, id"
_SAVED = [name for name in Decision._fields if name != "id"]
_ADD = f"INSERT INTO decisions ({', '.join(_SAVED)}) VALUES ({', '.join(f':{name}' for name in _SAVED)})"
_IMPORTS = "SELECT id, sheet, edition, reviewer, time FROM imports ORDER BY time"
_LATEST = "SELECT max(time) FROM decisions WHERE word = ?"
_COARSEST_CLOCK = 2.5  # seconds; two writes this close may leave a file with the same time


class Reviews:
    """People's corrections of a model's lexicon, as `model.reviews`.

    Each way of deciding saves at once, and returns the `Decision`, whose `id` is what `undo` takes. `reviewer` is the
    name to save it under, and `note` says why. `sense` limits it to the sense that has this `key`.
    """

    def __init__(
        self,
        path: Path | None,
        guesses: Callable[[str], Sequence[Meaning]] | None = None,
        sense_keys: Callable[[str], Sequence[str]] | None = None,
    ) -> None:
        """The file is made by the first decision. None is for the built-in model, which takes none.

        `guesses` gives a word's meanings before reviews, which help to tell the kind of a reviewer's meaning.
        """
        self.logbook, self._guesses, self._sense_keys = Logbook(path), guesses, sense_keys
        self._lock = Lock()
        self._current: Mapping[str, Review] = MappingProxyType({})
        self._of_senses: Mapping[str, Mapping[str, Review]] = {}
        self._regroupings: Mapping[str, Sequence[Decision]] = {}
        self._log: list[Decision] = []
        self._stamp: tuple[int, ...] | None = None
        self._stamped = self._checked = 0.0

    @property
    def writable(self) -> bool:
        return self.logbook.path is not None

    def current(self) -> Mapping[str, Review]:
        """The reviews by word. It is the same object until someone, in any process, changes one."""
        with self._lock:
            stamp, moment = self.logbook.stamp(), time.monotonic()
            if stamp != self._stamp:
                self._read()
                self._stamp, self._stamped = stamp, moment
            elif stamp and self._checked < self._stamped + _COARSEST_CLOCK and self._has_grown():
                self._read()
            self._checked = moment
            return self._current

    def _has_grown(self) -> bool:
        return bool(self.logbook.rows("SELECT 1 FROM decisions WHERE id > ? LIMIT 1", len(self._log)))

    def of_senses(self) -> Mapping[str, Mapping[str, Review]]:
        """The reviews of single senses, by word and the sense's key. A change to one also renews `current`."""
        self.current()
        return self._of_senses

    def regroupings(self) -> Mapping[str, Sequence[Decision]]:
        """By word, the merges, splits and moves that stand, oldest first. A change to one also renews `current`."""
        self.current()
        return self._regroupings

    def _read(self) -> None:
        self._log = list(map(Decision._make, self.logbook.rows(_ALL)))
        of_words: dict[str, Review] = {}
        of_senses: dict[str, dict[str, Review]] = {}
        for word, history in _by_word(self._log).items():
            decisions = standing(history)
            for sense in dict.fromkeys(decision.sense for decision in decisions):
                review = add_up(decision for decision in decisions if decision.sense == sense)
                if review and sense:
                    of_senses.setdefault(word, {})[sense] = review
                elif review:
                    of_words[word] = review
        regroupings = _by_word(decision for decision in standing(self._log) if decision.uses)
        if (of_words, of_senses, regroupings) != (self._current, self._of_senses, self._regroupings):
            self._current, self._of_senses, self._regroupings = MappingProxyType(of_words), of_senses, regroupings

    def log(self, word: str | None = None) -> list[Decision]:
        """Every decision, or every one on a word, oldest first. An undo is a decision too."""
        self.current()
        key = word and review_key(word)
        return [decision for decision in self._log if key in (None, decision.word)]

    @property
    def latest(self) -> int:
        """The id of the decision that was saved last, or 0. Give it to `decide` as `seen`."""
        self.current()
        return len(self._log)

    def own(self, reviewer: str = "") -> list[Decision]:
        """A person's standing decisions, newest first, without those that came from a sheet."""
        made = (decision for decision in reversed(standing(self.log())) if not decision.batch)
        return [decision for decision in made if identity(decision.reviewer) == identity(reviewer)]

    def accept(self, entry: Reviewable, reviewer: str = "", note: str = "") -> Decision:
        """Fix the entry's category, and its meaning unless that is unsure, whatever a rebuild finds."""
        text, kind = (entry.meaning.text, entry.meaning.kind) if entry.meaning else (None, None)
        return self.decide(entry.word, "accept", entry.category, text, kind, reviewer, note)

    def reject(
        self, word: str, category: str = "junk", reviewer: str = "", note: str = "", sense: str = ""
    ) -> Decision:
        """It isn't a new word, and is to be left as written."""
        return self.decide(word, "reject", category, reviewer=reviewer, note=note, sense=sense)

    def recategorize(self, word: str, category: str, reviewer: str = "", note: str = "", sense: str = "") -> Decision:
        """Give the word another category."""
        return self.decide(word, "recategorize", category, reviewer=reviewer, note=note, sense=sense)

    def define(
        self, word: str, meaning: str, kind: str | None = None, reviewer: str = "", note: str = "", sense: str = ""
    ) -> Decision:
        """Write the meaning. Without a kind, one is guessed from it."""
        return self.decide(word, "define", None, meaning, kind, reviewer, note, sense)

    def reject_meaning(self, word: str, meaning: str, reviewer: str = "", note: str = "", sense: str = "") -> Decision:
        """This meaning is wrong, and is never to be offered for the word."""
        return self.decide(word, "reject-meaning", None, meaning, reviewer=reviewer, note=note, sense=sense)

    def decide(
        self,
        word: str,
        action: str,
        category: str | None = None,
        meaning: str | None = None,
        kind: str | None = None,
        reviewer: str = "",
        note: str = "",
        sense: str = "",
        seen: int | None = None,
        definition: str = "",
        pos: str = "",
        labels: str = "",
    ) -> Decision:
        """Save any decision.

        Args:
            word: The term.
            action: `accept`, `reject`, `recategorize`, `define`, `reject-meaning`, or `clear`, which hands the word
                back to the model.
            category: The category that it is to have.
            meaning: The meaning that is given, accepted or rejected.
            kind: How the term was formed from that meaning. By default this is guessed.
            reviewer: The name to save the decision under.
            note: Why.
            sense: The `key` of the one sense that the decision is about.
            seen: What `latest` was when the reviewer was shown the word. With it, a decision that would change a newer
                one raises `Conflict`.
            definition: A fuller account of the meaning. `"none"` removes the one that it has.
            pos: The meaning's part of speech.
            labels: The meaning's usage labels, with commas between them. `"none"` removes them all.
        """
        decision = Decision(word, action, category, meaning, kind, note, reviewer, sense=sense)
        decision = decision._replace(definition=definition, pos=pos, labels=labels).checked()
        is_clearing = decision.action == "clear" and decision.sense in self.of_senses().get(decision.word, ())
        if decision.sense and not is_clearing:  # a review can be cleared even when its sense is gone
            self._check_sense(decision.word, decision.sense)
        if decision.kind and decision.meaning and not kind:
            decision = decision._replace(kind=self.kind_of(decision.word, decision.meaning, decision.sense))

        def unless_stale(history: History) -> list[Decision]:
            if seen is not None:
                _check_seen(decision, history.get(decision.word, ()), seen)
            return [decision]

        return self._append(unless_stale)[0]

    def regroup(
        self, word: str, uses: Selection, to: str, meaning: str = "", reviewer: str = "", seen: int | None = None
    ) -> Decision:
        """Give these uses to the sense `to`, or to a new one that `meaning` names. lexicon.regrouping checks them.

        With `seen`, a newer decision on any of the word's senses raises Conflict.
        """
        if meaning.strip():
            decision = Decision(word, "define", meaning=meaning, reviewer=reviewer, sense=meaning).checked()
        else:
            decision = Decision(review_key(word), "regroup", reviewer=person(reviewer), sense=to)

        def unless_stale(history: History) -> list[Decision]:
            if seen is not None:
                _refuse_unseen([other for other in history.get(decision.word, ()) if other.sense], seen)
            return [decision._replace(action="regroup", uses=uses.saved())]

        return self._append(unless_stale)[0]

    def _check_sense(self, word: str, sense: str) -> None:
        keys = self._sense_keys(word) if self._sense_keys else [sense]
        if not keys:
            raise InputError(
                f"{word!r} has no senses that can be reviewed apart; review the word itself, without naming a sense"
            )
        if sense not in keys:
            raise InputError(f"{word!r} has no sense {sense[:40]!r}; choose one of {', '.join(keys)}")

    def kind_of(self, word: str, meaning: str, sense: str = "") -> str:
        """The kind that this very meaning already has for the sense or word, or else a guess from the two spellings."""
        known = self._guesses(word) if self._guesses else ()
        for review in (self.current().get(word), self.of_senses().get(word, {}).get(sense)):
            if review:
                known = (*review.apply("coinage", known)[1], *known)
        same = (other.kind for other in known if other.text.lower() == meaning.lower())
        return next(same, None) or guess_kind(word, meaning)

    def undo(self, word: str | None = None, reviewer: str = "", id: int | None = None) -> Decision:
        """Take back the decision with this id, else the latest on this word, else the reviewer's latest.

        Returns the decision that was taken back.
        """
        key, name = None if word is None else review_key(word), person(reviewer)

        def undoing(history: History) -> list[Decision]:
            found = [d for its in history.values() for d in standing(its) if key in (None, d.word)]
            found = [
                d for d in found if (d.id == id if id is not None else key or identity(d.reviewer) == identity(name))
            ]
            if not found:
                which = f"numbered {id}" if id is not None else f"on {key!r}" if key else f"by {name}"
                raise InputError(f"there is no decision {which} to undo")
            latest = max(found, key=lambda decision: (decision.time, decision.id))
            return [Decision(latest.word, "undo", reviewer=name, undoes=latest.id, sense=latest.sense)]

        (saved,) = self._append(undoing)
        return next(decision for decision in self.log(saved.word) if decision.id == saved.undoes)

    def imports(self) -> list[Import]:
        """Every import of a sheet, oldest first."""
        rows, log = self.logbook.rows(_IMPORTS), self.log()
        words, left = defaultdict(set), defaultdict(set)
        for decision in log:
            words[decision.batch].add(decision.word)
        for decision in standing(log):
            left[decision.batch].add(decision.word)
        return [
            Import(id, sheet, edition, reviewer, time, len(words[time]), len(left[time]))
            for id, sheet, edition, reviewer, time in rows
        ]

    def undo_import(self, id: int | None = None, reviewer: str = "") -> Import:
        """Take back what stands of the import with this id, else of the reviewer's latest. Later decisions stay."""
        name, found = person(reviewer), [each for each in self.imports() if each.standing]
        found = [each for each in found if (identity(each.reviewer) == identity(name) if id is None else each.id == id)]
        if not found:
            raise InputError(f"there is no import {f'by {name}' if id is None else f'numbered {id}'} to undo")
        batch = found[-1].time

        def undoing(history: History) -> list[Decision]:
            made = [decision for its in history.values() for decision in standing(its) if decision.batch == batch]
            return [Decision(d.word, "undo", reviewer=name, undoes=d.id, batch=batch) for d in made]

        self._append(undoing)
        return found[-1]

    def skip(self, word: str, reviewer: str = "") -> None:
        """Put a word at the end of this reviewer's queue. Nobody else's changes."""
        self.logbook.add("skips", review_key(word), person(reviewer))

    def skips(self, reviewer: str = "") -> list[Step]:
        """Newest first."""
        rows = self.logbook.answers_by(reviewer, "skips", "id, word, time")
        return [Step(id, word, "skipped", time) for id, word, time in rows]

    def undo_skip(self, reviewer: str = "", id: int | None = None) -> None:
        self.logbook.withdraw("skips", reviewer, id)

    def adopt(self, other: Reviews) -> None:
        """Add another model's decisions, audits and annotations. Where the two disagree, the later stands."""
        self.logbook.adopt(other.logbook)

    def save_import(
        self, choose: Callable[[History], Sequence[Decision]], sheet: str, edition: str, reviewer: str
    ) -> list[Decision]:
        """Save, as one import, all or none of the checked decisions that `choose` makes from the history.

        The history can't change meanwhile.
        """
        with self.logbook.writing() as database:
            if not (decisions := choose(_by_word(map(Decision._make, database.execute(_ALL))))):
                return []
            batch = add_row(database, "imports", sheet, edition, person(reviewer))
            return [_save(database, decision._replace(batch=batch)) for decision in decisions]

    def history(self) -> History:
        return _by_word(self.log())

    def _append(self, choose: Callable[[History], Sequence[Decision]]) -> list[Decision]:
        with self.logbook.writing() as database:
            history = _by_word(map(Decision._make, database.execute(_ALL)))
            return [_save(database, decision) for decision in choose(history)]


def _save(database: sqlite3.Connection, decision: Decision) -> Decision:
    (latest,) = database.execute(_LATEST, [decision.word]).fetchone()
    timed = decision._replace(time=not_before(latest, decision.time or now()))
    return timed._replace(id=database.execute(_ADD, timed._asdict()).lastrowid or 0)


def _check_seen(decision: Decision, past: Sequence[Decision], seen: int) -> None:
    """Agreeing with a newer decision is no conflict. One on the whole word overrides those on its senses."""
    own = [other for other in standing(past) if other.sense == decision.sense]
    if effect(add_up([*own, decision])) == effect(add_up(own)):
        return
    overlapping = [other for other in past if other.sense == decision.sense or not (other.sense and decision.sense)]
    _refuse_unseen(overlapping, seen)


def _refuse_unseen(past: Sequence[Decision], seen: int) -> None:
    """A decision that was made and undone meanwhile left nothing to see."""
    unseen = [other for other in standing(past) if other.id > seen]
    unseen += [other for other in past if other.id > seen and other.undoes and other.undoes <= seen]
    if unseen:
        cause = f"{unseen[0].reviewer} has decided on {unseen[0].word!r} since you saw it ({unseen[0].summary})"
        raise Conflict(f"{cause}; look at it again", unseen)


def _by_word(decisions: Iterable[Decision]) -> History:
    history = defaultdict(list)
    for decision in decisions:
        history[decision.word].append(decision)
    return dict(history)
