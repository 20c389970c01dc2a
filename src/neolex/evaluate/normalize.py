"""Scoring `normalize` against annotated text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from neolex.english.offensive import allowed, is_slur, mask
from neolex.metrics.normalization import TokenScores
from neolex.normalize.annotations import Annotated, read_annotations
from neolex.normalize.edits import Edit
from neolex.text.tokens import key_of

if TYPE_CHECKING:
    from neolex.model import Model


class Outcome(NamedTuple):
    """One gold token, in lower case."""

    raw: str
    gold: str
    predicted: str

    @property
    def is_slur_row(self) -> bool:
        """The gold writes a slur that the writer didn't, which neolex never does."""
        return self.gold != self.raw and is_slur(self.gold) and not allowed(self.raw, self.gold)


@dataclass(frozen=True)
class NormalizationScores:
    """The scores of normalization.

    Attributes:
        all_rows: `err`, `precision`, `recall` and `f1` over all tokens.
        without_slurs: The same without the tokens whose annotation writes out a slur, which neolex never does.
        bleu: BLEU over all tokens.
        bleu_without_slurs: BLEU without those tokens.
        errors: The errors, commonest first, with slurs masked.
    """

    all_rows: TokenScores
    without_slurs: TokenScores
    bleu: float
    bleu_without_slurs: float
    errors: list[dict[str, Any]]

    def rows(self) -> list[dict[str, Any]]:
        """The scores as percentages."""
        both = ("without slur rows", self.without_slurs, self.bleu_without_slurs), ("all", self.all_rows, self.bleu)
        return [
            {"rows": name, "tokens": scores.tokens, "needed": scores.needed, "changed": scores.changed}
            | {measure: _percent(getattr(scores, measure)) for measure in ("err", "precision", "recall", "f1")}
            | {"bleu": round(bleu, 1)}
            for name, scores, bleu in both
        ]


def evaluate_normalize(
    model: Model,
    gold: Any,
    keep: Sequence[str] = (),
    *,
    paraphrase: bool = False,
    scheduler: str | None = None,
    gloss: bool = False,
    min_confidence: float | None = None,
    community: str | Iterable[str | None] | None = None,
) -> NormalizationScores:
    """Normalize each post of `gold` as a whole, and compare the result with the annotation token by token.

    `gold` is anything that `Model.tune` reads. Letter case is ignored. The keywords from `keep` on are those of
    `Model.normalize_many`.
    """
    posts = read_annotations(gold)
    texts = [post.text for post in posts]
    results = model.normalize_many(
        texts, keep, paraphrase, scheduler, gloss=gloss, min_confidence=min_confidence, community=community
    )
    outcomes = [list(_outcomes(post, result.edits)) for post, result in zip(posts, results, strict=True)]
    clean = [[outcome for outcome in post if not outcome.is_slur_row] for post in outcomes]
    all_rows, without_slurs = TokenScores.of(chain(*outcomes)), TokenScores.of(chain(*clean))
    return NormalizationScores(all_rows, without_slurs, _bleu(outcomes), _bleu(clean), _errors(posts, clean))


def _outcomes(post: Annotated, edits: Iterable[Edit]) -> Iterator[Outcome]:
    """An edit belongs to the token that it starts in, and empties any others that it covers."""
    waiting, done = list(edits)[::-1], 0
    for start, end, normal in post.rows:
        pieces, done = list[str](), max(done, start)
        while waiting and waiting[-1].start < end:
            edit = waiting.pop()
            pieces += post.text[done : edit.start], edit.replacement
            done = edit.end
        yield Outcome(*map(key_of, (post.text[start:end], normal, "".join(pieces) + post.text[done:end])))


def _bleu(posts: list[list[Outcome]]) -> float:
    from sacrebleu import BLEU

    predicted = [" ".join(outcome.predicted for outcome in post) for post in posts]
    gold = [" ".join(outcome.gold for outcome in post) for post in posts]
    return BLEU(force=True, effective_order=True).corpus_score(predicted, [gold]).score


def _errors(posts: list[Annotated], outcomes: list[list[Outcome]]) -> list[dict[str, Any]]:
    counts: Counter[Outcome] = Counter()
    examples = {}
    for post, its in zip(posts, outcomes, strict=True):
        wrong = [outcome for outcome in its if outcome.predicted != outcome.gold]
        counts.update(wrong)
        examples.update(dict.fromkeys(wrong, post.text))
    return [
        {"error": "missed" if error.predicted == error.raw else "needless" if error.gold == error.raw else "wrong"}
        | {name: mask(text) for name, text in error._asdict().items()}
        | {"count": count, "example": mask(examples[error])}
        for error, count in counts.most_common()
    ]


def _percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 1)
