"""Scoring meanings against people's normalizations, as Zalmout et al. do in section 5.3."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

from neolex.errors import InputError
from neolex.labels import KINDS
from neolex.meanings.meaning import Meaning
from neolex.metrics.matching import agreed, is_right, relaxed
from neolex.tables import read_table

if TYPE_CHECKING:
    from neolex.model import Model

SURE = 0.8
"""The confidence from which meanings are also scored apart."""
ERROR_FIELDS = ("word", "kind", "accepted", "answer", "confidence", "rank_of_right")


@dataclass(frozen=True)
class Gold:
    word: str
    accepted: tuple[str, ...]  # empty where annotators didn't agree
    kind: str = ""
    text: str = ""
    start: int = 0
    end: int = 0


@dataclass(frozen=True)
class MeaningScores:
    """The scores of meanings.

    Attributes:
        without_agreement: How many words were left out because their annotators didn't agree.
    """

    answers: list[tuple[Gold, Sequence[Meaning]]]
    without_agreement: int

    @property
    def accuracy(self) -> float:
        """The share of words whose first meaning is an accepted one."""
        return sum(_rank(*answer) == 1 for answer in self.answers) / len(self.answers)

    @property
    def errors(self) -> list[dict[str, Any]]:
        """The words whose first meaning is wrong, the surest mistakes first."""
        rows = [
            (gold.word, gold.kind, gold.accepted, *_first(found), _rank(gold, found))
            for gold, found in self.answers
            if _rank(gold, found) != 1
        ]
        return [dict(zip(ERROR_FIELDS, row, strict=True)) for row in sorted(rows, key=lambda row: -row[4])]

    def rows(self) -> list[dict[str, Any]]:
        """The scores for all words, for all but the compounds, and for each kind."""
        groups = {"all": self.answers, "all but compounds": [a for a in self.answers if a[0].kind != "compound"]}
        kinds = dict.fromkeys([*KINDS, *(gold.kind for gold, _ in self.answers if gold.kind)])
        groups |= {kind: [answer for answer in self.answers if answer[0].kind == kind] for kind in kinds}
        return [{"kind": name, **_scores(answers)} for name, answers in groups.items() if answers]


def _first(found: Sequence[Meaning]) -> tuple[str | None, float]:
    return (found[0].text, found[0].confidence) if found else (None, 0.0)


def _rank(gold: Gold, found: Sequence[Meaning]) -> int | None:
    return next((rank for rank, m in enumerate(found, 1) if is_right(gold.word, m.text, gold.accepted)), None)


def _scores(answers: Sequence[tuple[Gold, Sequence[Meaning]]]) -> dict[str, Any]:
    ranks = [_rank(*answer) for answer in answers]
    sure = [rank for rank, (_, found) in zip(ranks, answers, strict=True) if _first(found)[1] >= SURE]
    return {
        "words": len(ranks),
        "accuracy": round(ranks.count(1) / len(ranks), 4),
        "in_top_5": round(sum(rank is not None and rank <= 5 for rank in ranks) / len(ranks), 4),
        "sure_share": round(len(sure) / len(ranks), 4),
        "sure_accuracy": round(sure.count(1) / len(sure), 4) if sure else None,
        "bleu": _bleu([answer for answer in answers if answer[0].text]),
    }


def _bleu(answers: Sequence[tuple[Gold, Sequence[Meaning]]]) -> float | None:
    """Each post with its word replaced, against the post with each accepted normalization, under relaxed matching."""
    from sacrebleu.metrics import BLEU

    if not answers:
        return None

    def post(gold: Gold, replacement: str) -> str:
        return relaxed(f"{gold.text[: gold.start]} {replacement} {gold.text[gold.end :]}")

    ours = [post(gold, _first(found)[0] or gold.word) for gold, found in answers]
    most = max(len(gold.accepted) for gold, _ in answers)
    references = [[post(gold, gold.accepted[n % len(gold.accepted)]) for gold, _ in answers] for n in range(most)]
    return round(BLEU(tokenize="none", force=True).corpus_score(ours, references).score, 1)


def read_meanings(path: str | PathLike[str]) -> list[Gold]:
    """Rows with `word`, and either `normalizations` or one list of `annotations` for each annotator."""
    answers = "normalizations|normalization|meanings|meaning|annotations"
    found = []
    for row in read_table(path, "word|term", answers, optional=["kind", "text", "start", "end"], strip=False):
        word, text, given = row["word"].strip(), row["text"], row["normalizations"].strip()
        try:
            lists = json.loads(given) if given.startswith("[") else given.split("|")
            accepted = (
                agreed(lists) if lists and isinstance(lists[0], list) else [a.strip() for a in lists if a.strip()]
            )
            start = int(row["start"]) if row["start"].strip() else max(text.lower().find(word.lower()), 0)
            end = int(row["end"]) if row["end"].strip() else start + len(word)
        except (ValueError, AttributeError, TypeError):
            cause = "give normalizations as a list or separated by |, and start and end as whole numbers"
            raise InputError(cause, path, row.line) from None
        if not word:
            raise InputError("the word is empty", path, row.line)
        found.append(Gold(word, tuple(accepted), row["kind"].strip().lower(), text, start, end))
    return found


def score_meanings(gold: Iterable[Gold], answer: Callable[[Gold], Sequence[Meaning]]) -> MeaningScores:
    """Score any method. Words on which the annotators didn't agree are left out, and counted."""
    rows = list(gold)
    answers = [(row, answer(row)) for row in rows if row.accepted]
    if not answers:
        raise InputError("no word has a normalization, or one on which two annotators agree")
    return MeaningScores(answers, len(rows) - len(answers))


def evaluate_meanings(model: Model, gold: str | PathLike[str] | Iterable[Gold], context: bool = True) -> MeaningScores:
    """Score the model's meanings against a table of words and their accepted normalizations.

    Each word is asked about in its post, if the table has one, unless `context` is False. Reviews play no part.
    """
    rows = read_meanings(gold) if isinstance(gold, str | PathLike) else gold
    return score_meanings(rows, lambda row: model.unreviewed.entry(row.word, row.text if context else None).meanings)
