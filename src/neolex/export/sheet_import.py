"""From an edited sheet to decisions.

Importing compares three things, as a merge does: the row as written, the row as edited, and the word's review now.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from neolex.errors import InputError
from neolex.export.baselines import Baselines
from neolex.export.cells import unchanged
from neolex.export.revisions import Revision
from neolex.labels import CATEGORIES, INFORMAL, KINDS
from neolex.meanings.meaning import guess_kind
from neolex.model import Model
from neolex.reviews.decisions import REMOVED, Decision, Review, add_up, checked_choice, effect, standing
from neolex.reviews.logbook import identity
from neolex.reviews.reviews import History
from neolex.reviews.sampling import digest
from neolex.settings import FilePath
from neolex.tables import Row, read_table

VERDICTS = ("accept", "reject", "clear")
EDITABLE = ("category", "meaning", "kind", "note")
DETAILS = ("definition", "pos", "labels")  # a review sheet holds only those that a reviewer wrote

_ERASABLE = ("meaning", "definition", "labels")  # emptying such a cell removes what it held
_UNREAD = "In an exported lexicon the definition, pos and labels aren't read. Write them in a review sheet."


@dataclass(frozen=True)
class Change:
    """What a sheet would do to one word. With a `conflict`, somebody has to choose between `before` and `after`."""

    word: str
    line: int
    before: str
    after: str
    conflict: str
    decisions: tuple[Decision, ...]


@dataclass(frozen=True)
class Preview:
    rows: int
    changes: tuple[Change, ...]
    note: str = ""  # on cells that weren't read

    @property
    def conflicts(self) -> list[Change]:
        return [change for change in self.changes if change.conflict]

    @property
    def digest(self) -> str:
        """Equal for two previews that show the same."""
        return digest(repr(self.changes))


class Sheet:
    """An edited sheet, read but not yet saved. It no longer needs its file."""

    def __init__(self, path: FilePath, name: str | None = None) -> None:
        """Messages call it `name`, if that is given."""
        self.name = name or str(path)
        try:
            self.rows = read_table(
                path, "word", optional=["verdict|action", *EDITABLE, *DETAILS, "revision", "count", "confidence"]
            )
        except InputError as error:
            raise InputError(str(error).replace(str(path), self.name)) from None
        self.columns = {name for name in _ERASABLE if any(row[name] for row in self.rows) or has_column(path, name)}
        self.has_confidences = any(row["confidence"] for row in self.rows)

    @cached_property
    def edition(self) -> str:
        """Which export it is. Empty if it doesn't say."""
        for row in self.rows:
            try:
                return Revision.unpacked(row["revision"]).edition
            except InputError:
                continue
        return ""

    def preview(self, model: Model, reviewer: str = "") -> Preview:
        """What importing would change. It saves nothing, and raises InputError for the first row that is unusable."""
        return self._preview(model, reviewer, model.reviews.history(), self._own_imports(model, reviewer))

    def save(self, model: Model, reviewer: str, choose: Callable[[Preview], Sequence[Change]]) -> list[Decision]:
        """Save the changes that `choose` picks, all or none, as one import. No review can change meanwhile."""
        own = self._own_imports(model, reviewer)

        def decisions(history: History) -> list[Decision]:
            chosen = choose(self._preview(model, reviewer, history, own))
            return [decision for change in chosen for decision in change.decisions]

        name = Path(self.name).name.encode("utf-8", "replace").decode()
        return model.reviews.save_import(decisions, name, self.edition, reviewer)

    def _own_imports(self, model: Model, reviewer: str) -> set[str]:
        """The times at which this person has imported this sheet before."""
        imports = (each for each in model.reviews.imports() if identity(each.reviewer) == identity(reviewer))
        return {each.time for each in imports if each.edition == self.edition}

    def _preview(self, model: Model, reviewer: str, history: History, own: set[str]) -> Preview:
        history = {word: [decision for decision in its if not decision.sense] for word, its in history.items()}
        baselines = Baselines(model, self.rows, self.has_confidences, history)
        changes: dict[str, Change] = {}
        note = ""
        for row in self.rows:
            try:
                base, doubt = baselines.of(row)
                past = history.get(base.word, ())
                carried = _carried_over(base.review) if base.review and _is_unknown(base, past, own) else ()
                entry = baselines.current.get(base.word)
                said = _decisions(model, row, self.columns, base, reviewer, entry is not None)
                decisions = tuple(decision.checked() for decision in (*carried, *said))
            except InputError as error:
                raise InputError(f"{error}. Nothing was imported", self.name, row.line) from None
            if base.category and not row["revision"] and any(row[name] for name in DETAILS):
                note = _UNREAD
            current = add_up(standing(past))
            if effect(add_up(decisions, current)) == effect(current):
                continue
            conflict = _unseen(base, past, own) if current or base.category else ""
            before = _state(Revision.of(entry), current) if entry else "not in the lexicon"
            after = "; ".join(d.summary + (f", with the note “{d.note}”" if d.note else "") for d in decisions)
            change = Change(
                base.word, row.line, before, after, conflict or ("" if row["verdict"] else doubt), decisions
            )
            earlier = changes.setdefault(base.word, change)
            if earlier.decisions != decisions:
                cause = f"{base.word!r} is decided otherwise on line {earlier.line}; keep one row. Nothing was imported"
                raise InputError(cause, self.name, row.line)
        return Preview(len(self.rows), tuple(changes.values()), note)


def has_column(path: FilePath, name: str) -> bool:
    """A deleted column says nothing, but an emptied cell does."""
    try:
        return bool(read_table(path, name))
    except InputError:
        return False


def _state(revision: Revision, review: Review | None) -> str:
    meaning = f", “{revision.meaning}” ({revision.kind})" if revision.meaning else ""
    return revision.category + meaning + (f", reviewed by {review.reviewer}" if review else "")


def _unseen(base: Revision, past: Sequence[Decision], own: set[str]) -> str:
    """Says what was decided since the row was written, other than by one's own imports of the same sheet."""
    times = [decision.time for decision in past]
    newer = past[len(times) - times[::-1].index(base.since) :] if base.since in times else past
    others = [decision for decision in newer if decision.batch not in own]
    passing = {decision.id for decision in others if not decision.batch}  # if undone, these left nothing to see
    unseen = [*standing(others), *(d for d in others if d.undoes and d.undoes not in passing and not d.batch)]
    unseen += [d for d in others if d.undoes and d.batch and d.undoes not in {other.id for other in newer}]
    if not unseen:
        return ""
    latest = max(unseen, key=lambda decision: decision.time)
    return f"Changed by {latest.reviewer} on {latest.time[:10]}, which the sheet didn't show: {latest.summary}."


def _is_unknown(base: Revision, past: Sequence[Decision], own: set[str]) -> bool:
    """Whether the row's review was made in another model, and isn't here from an import that still stands."""
    assert base.review is not None
    undone = {decision.undoes for decision in past if decision.batch in own}
    times = {decision.time for decision in past if decision.id not in undone}
    is_ours = any(d.time == base.since and (d.batch not in own or base.since != base.review.time) for d in past)
    return not is_ours and base.review.time not in times


def _decisions(
    model: Model, row: Row, columns: set[str], base: Revision, reviewer: str, has_entry: bool
) -> Iterator[Decision]:
    verdict = checked_choice("verdict", row["verdict"], VERDICTS)
    category = checked_choice("category", row["category"], CATEGORIES) or base.category
    meaning = base.meaning if "meaning" not in columns or unchanged(base.meaning, row["meaning"]) else row["meaning"]
    kind = checked_choice("kind", row["kind"], KINDS) or base.kind
    note = "" if unchanged(base.note, row["note"]) else row["note"]
    details = _details(row, base)
    if meaning == base.meaning and base.review and row["revision"]:
        written = (name for name in DETAILS if getattr(base.review, name) not in ("", REMOVED))
        details |= {name: REMOVED for name in written if name in columns and not row[name]}
    redefined = bool(meaning) and ((meaning, kind) != (base.meaning, base.kind) or bool(details))
    recategorized = category != base.category
    said = Decision(base.word, verdict or "", note=note, reviewer=reviewer)

    if verdict == "clear":
        yield said
        return
    if verdict == "reject":
        yield said._replace(category=category if recategorized or category not in INFORMAL else None)
        return
    if details and not meaning and row["revision"]:
        raise InputError(f"a definition, part of speech or label goes with a meaning; give {base.word!r} one too")
    if base.meaning and not meaning:
        yield said._replace(action="reject-meaning", meaning=base.meaning)
    if redefined:
        if kind == base.kind and meaning != base.meaning:  # the cell still speaks of the earlier meaning
            is_known = has_entry or base.word in model.lexicon.glossary  # inferring others would slow a long list
            kind = model.reviews.kind_of(base.word, meaning) if is_known else guess_kind(base.word, meaning)
        kept = category if recategorized or (verdict and category in INFORMAL) else None
        definition, pos, labels = (details.get(name, "") for name in DETAILS)
        said = said._replace(definition=definition, pos=pos, labels=labels)
        yield said._replace(action="define", category=kept, meaning=meaning, kind=kind)
    elif verdict and not base.category:
        entry = model.explain(base.word)
        meaning, kind = (entry.meaning.text, entry.meaning.kind) if entry.meaning else ("", "")
        yield said._replace(category=category or entry.category, meaning=meaning, kind=kind)
    elif verdict:
        yield said._replace(category=category, meaning=meaning, kind=kind)
    elif recategorized:
        yield said._replace(action="recategorize", category=category)
    elif note and base.review:
        yield list(_carried_over(base.review))[-1]._replace(note=note, reviewer=reviewer, time="")
    elif note and meaning == base.meaning:
        raise InputError(f"the note on {base.word!r} goes with no decision; give a verdict too, or remove it")


def _details(row: Row, base: Revision) -> dict[str, str]:
    """Those that were changed. An export's were composed by the model, and nothing records what they said."""
    if base.category and not row["revision"]:
        return {}
    written = {name: getattr(base.review, name) if base.review else "" for name in DETAILS}
    return {name: row[name] for name in DETAILS if row[name] and not unchanged(written[name], row[name])}


def _carried_over(review: Review) -> Iterator[Decision]:
    """The decisions that make this review again, for a model that hasn't seen it."""
    said = Decision(review.word, "reject-meaning", note=review.note, reviewer=review.reviewer, time=review.time)
    yield from (said._replace(meaning=text) for text in review.wrong)
    if review.settled:
        if review.action == "accept":
            action = "accept"
        elif review.meaning:
            action = "define"
        else:
            action = "reject" if review.action == "reject" else "recategorize"
        said = said._replace(definition=review.definition, pos=review.pos, labels=review.labels)
        yield said._replace(action=action, category=review.category, meaning=review.meaning, kind=review.kind)
