"""Candidates that the word runs together: compounds, and words that lack the space between them."""

from neolex.english.inflection import uninflect
from neolex.meanings.candidates import Candidate, Search
from neolex.meanings.clues import Clue
from neolex.spelling.similarity import sound
from neolex.spelling.splitting import best_splits

_WORD_COST = 9  # a word's Zipf frequency less this is its log10 probability
_BEAM = 3


def compounds(search: Search) -> None:
    word, targets = search.form, search.targets
    if search.word != word:
        return  # a hashtag, which has a splitter of its own
    for rank, parts in enumerate(_splits(search), 1):
        search.add(" ".join(parts), Clue.SPLIT, rank)
    if not word.isalpha():
        return
    for place in range(3, len(word) - 2):
        head, tail = word[:place], word[place:]
        if head not in targets.index or targets.zipfs[targets.index[head]] < 3:
            continue
        if tail not in targets.index and (bases := [base for base, _ in uninflect(tail) if base in targets.index]):
            search.add(f"{head} {tail}", Clue.LOOSE_SPLIT, 1, Candidate(core=(head, bases[0])))
        if len(tail) > 3 and (code := sound(tail)):  # clickbate
            for other in search.best_texts(targets.sounding(code), 12):
                if other != tail and f"{head} {other}" in targets.index:
                    search.add(f"{head} {other}", Clue.LOOSE_SPLIT, 2)


def _splits(search: Search) -> list[tuple[str, ...]]:
    """The likeliest ways to cut the word into known words, by their frequencies."""
    word, index, zipfs = search.form, search.targets.index, search.targets.zipfs

    def read_part(start: int, end: int, _: str) -> tuple[str, float] | None:
        part = word[start:end]
        if part == word:
            return None
        if (target := index.get(part)) is not None and (len(part) > 2 or zipfs[target] > 4.5 or start == 0):
            return part, zipfs[target] - _WORD_COST
        if part.isdigit() and not word[end : end + 1].isdigit() and not word[start - 1 : start].isdigit():
            return part, 4.0 - _WORD_COST
        return None

    splits = best_splits(len(word), read_part, _BEAM)
    return [parts for _, parts in splits if len(parts) <= max(2, 1 + len(word) // 4)]
