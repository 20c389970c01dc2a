"""Candidates that the word runs together: compounds and hashtags."""

from neolex.english.inflection import uninflect
from neolex.meanings.candidates import Search
from neolex.spelling.similarity import sound

_WORD_COST = 9  # a word's Zipf frequency less this is its log10 probability
_BEAM = 3


def compounds(search: Search) -> None:
    word, targets = search.form, search.targets
    for rank, parts in enumerate(_splits(search), 1):
        search.add(" ".join(parts), "split", rank)
    if not word.isalpha():
        return
    for place in range(3, len(word) - 2):
        head, tail = word[:place], word[place:]
        if head not in targets.index or targets.zipfs[targets.index[head]] < 3:
            continue
        if tail not in targets.index and (bases := [base for base, _ in uninflect(tail) if base in targets.index]):
            search.add(f"{head} {tail}", "loose_split", 1, core=(head, bases[0]))
        if len(tail) > 3 and (code := sound(tail)):  # clickbate
            for other in search.best_texts(targets.sounding(code), 12):
                if other != tail and f"{head} {other}" in targets.index:
                    search.add(f"{head} {other}", "loose_split", 2)


def _splits(search: Search) -> list[tuple[str, ...]]:
    """The likeliest ways to cut the word into known words, by their frequencies."""
    word, index, zipfs = search.form, search.targets.index, search.targets.zipfs
    hashtag = search.word != word
    best: list[list[tuple[float, tuple[str, ...]]]] = [[(0.0, ())]]
    for end in range(1, len(word) + 1):
        ways = []
        for start in range(max(0, end - 20), end):
            part = word[start:end]
            if not best[start] or part == word and not hashtag:
                continue
            if (target := index.get(part)) is not None and (len(part) > 2 or zipfs[target] > 4.5 or start == 0):
                zipf = zipfs[target]
            elif part.isdigit() and not word[end : end + 1].isdigit() and not word[start - 1 : start].isdigit():
                zipf = 4.0
            elif hashtag and (target := index.get(spelt := f"{part[:-1]}'{part[-1]}")) and zipfs[target] > 5:
                part, zipf = spelt, zipfs[target]
            else:
                continue
            ways += [(score + zipf - _WORD_COST, (*parts, part)) for score, parts in best[start]]
        best.append(sorted(ways, reverse=True)[:_BEAM])
    return [parts for _, parts in best[-1] if hashtag or len(parts) <= 1 + len(word) // 4 + (len(word) < 4)]
