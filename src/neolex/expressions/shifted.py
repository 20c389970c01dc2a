"""Dictionary words whose contexts changed so clearly that they must have gained a sense."""

from __future__ import annotations

from collections.abc import Iterator

from neolex.change.findings import COMPARISONS
from neolex.change.store import Change
from neolex.corpus.store import Corpus
from neolex.english.offensive import is_slur
from neolex.english.wordlists import wordlists
from neolex.expressions.people import is_capitalized
from neolex.expressions.second_senses import SecondSense
from neolex.labels import Category, Kind
from neolex.meanings.meaning import Meaning

_MOST_DOUBT = 0.01
_LEAST_SCORE = 2.0  # below it, most are changes of topic ("vaccine"), which are just as far from chance
_FEWEST_DAYS = 365  # within a year, the news changes a word's contexts far more than language does
_SHOWN = 4
_CHANCE = 0.7
_NEAREST_IS_RIGHT = 0.3  # the word that it is used most like is more often a cousin than a synonym


def _is_english(word: str) -> bool:
    return not word.startswith("#") and wordlists().foreign_zipf(word) <= wordlists().zipf(word) + 1


def shifted_senses(corpus: Corpus, change: Change) -> Iterator[SecondSense]:
    starts = change.calendar.dates
    if not starts or (starts[-1] - starts[0]).days < _FEWEST_DAYS:
        return
    vocabulary, records, capitalized = corpus.vocabulary, change.tables["shifts"], is_capitalized(corpus)
    is_sure = (records["doubt"] <= _MOST_DOUBT) & (records["score"] >= _LEAST_SCORE)
    for shift in map(change.shift, records[is_sure & (records["against"] == COMPARISONS.index("time"))]):
        like = [word for word in shift.related if not is_slur(word)][:_SHOWN]
        english = [word for word in like if _is_english(word) and not capitalized[vocabulary.index[word]]]
        if 2 * len(english) <= len(like):  # it has become a name, or is a word of another language too
            continue
        evidence = (f"its newer uses are like those of {', '.join(english)}",)
        meaning = Meaning(english[0], _NEAREST_IS_RIGHT, Kind.NOVEL.value, evidence)
        reason = f"A new sense of an old word. {shift.summary}"
        yield SecondSense(shift.word, Category.COINAGE.value, _CHANCE, shift.score, reason, meaning, shift.posts)
