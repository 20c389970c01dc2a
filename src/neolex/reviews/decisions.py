"""What a reviewer can decide about a word, and what a word's decisions add up to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from neolex.english.offensive import allowed
from neolex.errors import InputError
from neolex.labels import CATEGORIES, INFORMAL, KINDS, LISTED, PARAPHRASES
from neolex.meanings.meaning import NO_DEFINITION, NO_LABELS, Meaning, guess_kind
from neolex.metrics.matching import relaxed
from neolex.reviews.logbook import one_line, person
from neolex.reviews.selections import Selection
from neolex.text.scrubbing import scrub
from neolex.text.tokens import LONGEST_WORD, key_of

ACTIONS = ("accept", "reject", "recategorize", "define", "reject-meaning", "clear")

REMOVED = "none"
"""As a definition or a list of labels, it removes them. An empty one leaves them as they are."""

LONGEST_MEANING = 200
_LONGEST_DEFINITION = 600
_LEFT_AS_WRITTEN = ("established", "noise")  # labels that would keep a reviewer's spelling from being used
_LONGEST_NOTE = 2_000
_CATEGORY_OF_KIND = {"initialism": "initialism", "respelling": "variant", "clipping": "variant"}


class Decision(NamedTuple):
    """A row of the log of reviews. It has the arguments of `Reviews.decide`, and these fields too.

    Attributes:
        id: Its number, which it gets when it is saved.
        time: When it was saved.
        undoes: For an undo, the number of the decision that it takes back.
    """

    word: str
    action: str  # one of ACTIONS, "regroup" or "undo"
    category: str | None = None
    meaning: str | None = None
    kind: str | None = None
    note: str = ""
    reviewer: str = ""
    time: str = ""
    undoes: int | None = None
    id: int = 0
    sense: str = ""  # the key of the one sense that it speaks of; empty for the whole word
    batch: str = ""  # the time of the import that it belongs to
    definition: str = ""  # this and the next two say more about the meaning
    pos: str = ""
    labels: str = ""  # with commas between them
    uses: str = ""  # the saved Selection that a regrouping gives to the sense

    @property
    def summary(self) -> str:
        """What it says of the word, as in: defined as “tomorrow” (respelling)."""
        meaning = f"“{self.meaning}” ({self.kind})" if self.meaning else None
        definition = "no definition" if self.definition == REMOVED else self.definition.removesuffix(".")
        labels = "no labels" if self.labels == REMOVED else self.labels
        if meaning and (details := "; ".join(filter(None, (definition, self.pos, labels)))):
            meaning += f": {details}"
        if self.uses:
            return (f"split off as {meaning}, with " if meaning else "") + Selection.read(self.uses).summary
        return {
            "accept": f"accepted as {meaning or self.category}",
            "reject": "not a new word" + ("" if self.category in (None, "junk") else f" ({self.category})"),
            "recategorize": f"category set to {self.category}",
            "define": f"defined as {meaning}" + (f", category {self.category}" if self.category else ""),
            "reject-meaning": f"doesn't mean “{self.meaning}”",
            "clear": "handed back to the model",
            "undo": "an earlier decision undone",
        }[self.action]

    def checked(self) -> Decision:
        """This decision in the form that is saved, or an InputError that says what is wrong with it."""
        word, action = review_key(self.word), checked_choice("action", self.action or "none", ACTIONS) or ""
        category, kind = checked_choice("category", self.category, CATEGORIES), checked_choice("kind", self.kind, KINDS)
        meaning = checked_meaning(word, self.meaning or "", offered=action in ("accept", "define")) or None
        if category is None and action in ("accept", "recategorize"):
            raise InputError(f"to {action} {word!r}, give its category")
        if meaning is None and action in ("define", "reject-meaning"):
            raise InputError(f"the meaning of {word!r} is empty; write one")
        if action == "reject" and category in LISTED:
            raise InputError(f"a rejected word isn't a {category}; choose one of {', '.join(CATEGORIES[3:])}")
        if action == "define" and category not in (None, *INFORMAL):
            raise InputError(f"{category} words have no meaning; choose one of {', '.join(INFORMAL)} for {word!r}")
        if action in ("reject", "reject-meaning", "clear"):
            category = (category or "junk") if action == "reject" else None
        if action in ("reject", "recategorize", "clear") or action == "accept" and category not in INFORMAL:
            meaning = None
        kind = (kind or guess_kind(word, meaning)) if meaning and action != "reject-meaning" else None
        note = one_line(self.note, "note", _LONGEST_NOTE)
        sense = one_line(self.sense, "sense", LONGEST_MEANING).lower()
        checked = Decision(word, action, category, meaning, kind, note, person(self.reviewer), self.time, sense=sense)
        if not kind:
            if self.definition.strip() or self.pos.strip() or self.labels.strip():
                raise InputError(f"a definition, part of speech or label goes with a meaning; give {word!r} one too")
            return checked
        labels = (
            label.strip() for label in one_line(self.labels, "list of labels", LONGEST_MEANING).lower().split(",")
        )
        removes = self.definition.strip().lower() == REMOVED
        return checked._replace(
            definition=REMOVED if removes else checked_meaning(word, self.definition, longest=_LONGEST_DEFINITION),
            pos=one_line(self.pos, "part of speech", LONGEST_MEANING).lower(),
            labels=", ".join(dict.fromkeys(filter(None, labels))),
        )


class Conflict(InputError):
    """A decision would change others that its maker hasn't seen."""

    def __init__(self, cause: str, unseen: Sequence[Decision] = ()) -> None:
        super().__init__(cause)
        self.unseen = unseen


@dataclass(frozen=True)
class Import:
    """The decisions that came from one sheet, which can be undone together."""

    id: int
    sheet: str
    edition: str
    reviewer: str
    time: str
    words: int
    standing: int  # of those words, the ones whose decisions haven't been undone


@dataclass(frozen=True)
class Review:
    """What stands of the decisions on a word or on one sense. Where a field is None, the model still speaks."""

    word: str
    category: str | None = None
    meaning: str | None = None
    kind: str | None = None
    wrong: tuple[str, ...] = ()  # meanings that were rejected
    note: str = ""
    action: str = ""  # this and the rest are the latest decision's
    reviewer: str = ""
    time: str = ""
    id: int = 0
    sense: str = ""
    definition: str = ""
    pos: str = ""
    labels: str = ""

    @property
    def verdict(self) -> tuple[object, ...]:
        """Equal for two reviews that have the same effect."""
        return self.category, self.meaning, self.kind, frozenset(self.wrong), self.definition, self.pos, self.labels

    @property
    def reason(self) -> str:
        """It names nobody, since it goes into exports."""
        done = {
            "accept": "accepted it",
            "reject": "found that it isn't a new word",
            "recategorize": "set its category",
            "define": "wrote its meaning",
            "reject-meaning": "rejected a meaning",
            "regroup": "split it off",
        }
        return f"A reviewer {done[self.action]} on {self.time[:10]}."

    @property
    def unlists(self) -> bool:
        """Whether it takes the word out of the lexicon proper."""
        return self.category is not None and self.category not in LISTED

    @property
    def settled(self) -> bool:
        """False if all that stands is that some meanings are wrong."""
        return bool(self.category or self.meaning)

    def apply(self, category: str, meanings: Sequence[Meaning]) -> tuple[str, tuple[Meaning, ...]]:
        """The model's category and meanings, overridden."""
        category = self.category or category
        if self.meaning and self.kind:
            category = category if category in INFORMAL else _CATEGORY_OF_KIND.get(self.kind, "coinage")
            same = [meaning for meaning in meanings if meaning.text.lower() == self.meaning.lower()]
            evidence = ("confirmed by a reviewer", *same[0].evidence) if same else ("given by a reviewer",)
            given = Meaning(self.meaning, 1.0, self.kind, evidence, "reviewed")
            known = same[0] if same else given
            settled = () if self.kind in PARAPHRASES else _LEFT_AS_WRITTEN
            labels = self.labels.split(", ") if self.labels else [x for x in known.labels if x not in settled]
            definition, pos = self.definition or known.definition, self.pos or known.pos
            basis = known.basis or known.source if known.definition and not self.definition else ""
            described = replace(given, definition=definition, basis=basis, pos=pos, labels=tuple(labels))
            return category, (self._with_removals(described),)
        if self.category and category not in INFORMAL:
            return category, ()
        wrong = set(map(relaxed, self.wrong))
        return category, tuple(meaning for meaning in meanings if relaxed(meaning.text) not in wrong)

    def _with_removals(self, meaning: Meaning) -> Meaning:
        """A sense's review may write again what the review of the whole word removed."""
        said = {NO_DEFINITION: self.definition, NO_LABELS: self.labels}
        kept = [line for line in meaning.evidence if not said.get(line)]
        return replace(
            meaning,
            evidence=(*kept, *(line for line, text in said.items() if text == REMOVED)),
            definition="" if self.definition == REMOVED else meaning.definition,
            labels=() if self.labels == REMOVED else meaning.labels,
        )


def standing(decisions: Sequence[Decision]) -> list[Decision]:
    """Those that weren't undone."""
    undone = {decision.undoes for decision in decisions}
    return [decision for decision in decisions if decision.action != "undo" and decision.id not in undone]


def add_up(decisions: Iterable[Decision], review: Review | None = None) -> Review | None:
    """One word's decisions, in order. Each changes only what it speaks of, so two reviewers' work combines."""
    for decision in decisions:
        if decision.uses and not decision.meaning:  # it only moves uses
            continue
        review = (
            None
            if decision.action == "clear"
            else _after(review or Review(decision.word, sense=decision.sense), decision)
        )
    return review


def effect(review: Review | None) -> object:
    """Equal before and after decisions that change nothing."""
    return (review.verdict, review.note) if review else None


def _after(review: Review, decision: Decision) -> Review:
    category, meaning, kind, wrong = decision.category or review.category, review.meaning, review.kind, review.wrong
    if decision.meaning:
        wrong = tuple(text for text in wrong if relaxed(text) != relaxed(decision.meaning))
        if decision.action == "reject-meaning":
            wrong += (decision.meaning,)
            meaning = None if meaning and relaxed(meaning) == relaxed(decision.meaning) else meaning
        else:
            meaning, kind = decision.meaning, decision.kind
            category = category if category in INFORMAL else None
    elif decision.category not in (None, *INFORMAL):
        meaning = None
    latest = {name: getattr(decision, name) for name in ("action", "reviewer", "time", "id")}
    for name in ("definition", "pos", "labels"):  # they last as long as the meaning that they describe
        latest[name] = getattr(decision, name) or (getattr(review, name) if meaning == review.meaning else "")
    note = decision.note or review.note
    return replace(review, category=category, meaning=meaning, kind=meaning and kind, wrong=wrong, note=note, **latest)


def review_key(word: str) -> str:
    key = key_of(one_line(word, "word", 2 * LONGEST_WORD))
    if not key:
        raise InputError("the word is empty")
    if scrub(key) != key:
        raise InputError(f"{key!r} is someone's handle or address, which a lexicon doesn't hold")
    return key


def checked_choice(name: str, given: str | None, known: Sequence[str]) -> str | None:
    choice = (given or "").strip().lower()
    if choice and choice not in known:
        raise InputError(f"there is no {name} {choice[:40]!r}; choose one of {', '.join(known)}")
    return choice or None


def checked_meaning(word: str, text: str, offered: bool = True, longest: int = LONGEST_MEANING) -> str:
    """`offered` says that the meaning will be shown, or put into people's text."""
    meaning = one_line(text, "meaning", longest)
    if offered and key_of(meaning) == word:
        raise InputError(f"the meaning of {word!r} is the word itself; to leave it as written, make it standard")
    if offered and not allowed(word, meaning):
        raise InputError(
            f"this meaning has a slur or obscenity that {word!r} doesn't spell; describe it in other words"
        )
    return meaning
