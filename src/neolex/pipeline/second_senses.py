"""The stage that finds which second senses and phrases, of the glossary's and the user's own, the posts really have.

A slang sense may be one use of a word in a hundred, so the reader gets each term's most promising posts: those with
the sense's cues close by.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from neolex.change.store import Change
from neolex.change.terms import LONGEST, Terms, table_of
from neolex.corpus.sampling import Draw
from neolex.corpus.store import Corpus
from neolex.english.wordlists import wordlists
from neolex.expressions.second_senses import SecondSense, write_second_senses
from neolex.expressions.shifted import shifted_senses
from neolex.labels import LISTED
from neolex.lexicon.lexicon import Lexicon
from neolex.meanings.glossary import GlossarySense
from neolex.meanings.meaning import Meaning
from neolex.meanings.user_terms import TERMS
from neolex.senses.reader import Reader
from neolex.settings import Settings
from neolex.text.tokens import tokenize

_DRAWN = 3_000  # uses of a term, among which the promising ones are sought
_READ = 16  # posts for each term
_REACH = 4  # tokens
_NO_CUE = 0.5  # of a cue; in a short post, slang is likelier even without one
_SURE = 0.7
_FEWEST_POSTS = 3
_FEWEST_CUED = 2
_LIKELY = 0.3
_FEWEST_EXPECTED = 3.0  # the sum of the likely uses' chances
_MANY_LIKELY = 0.7
_DEBRIS = "as some tokenizers leave it"  # the glossary defines "do n't" and "gon na" so, and has them only to normalize


def find_second_senses(
    corpus: Corpus, change: Change, lexicon: Lexicon, settings: Settings, folder: Path
) -> list[SecondSense]:
    """The glossary's come first. The paper's filter and ranking have no such senses."""
    if settings.detection != "classifier" or settings.ranking != "trained":
        return write_second_senses(folder, [])
    found = [*_read_senses(corpus, lexicon, settings), *shifted_senses(corpus, change)]
    return write_second_senses(folder, found)


def _read_senses(corpus: Corpus, lexicon: Lexicon, settings: Settings) -> Iterator[SecondSense]:
    terms = _ordinary_terms(corpus, lexicon)
    if not terms:
        return
    posts = _promising_posts(corpus, lexicon, terms, settings.seed)
    asked = [(term, post, text) for term, texts in posts.items() for post, text in texts]
    sources = lexicon.sources(explains=False)._replace(guess=lambda words: [None] * len(words))
    reader = Reader(sources, lexicon.parts.language_model, lexicon.parts.space)
    chances: dict[tuple[str, Meaning, str], dict[int, float]] = defaultdict(dict)
    cued: Counter[tuple[str, Meaning]] = Counter()
    for reading in reader.read_posts([text for _, _, text in asked], least=_LIKELY):
        term, post, text = asked[reading.post]
        if reading.term.word == term:
            new = [(sense.source, sense.text) for sense in _new_senses(term, lexicon)]
            for candidate, chance in zip(reading.term.candidates, reading.chances, strict=True):
                meaning = candidate.meaning
                if (meaning.source, meaning.text) in new and chance >= _LIKELY:
                    chances[term, meaning, candidate.category][post] = chance
                    cued[term, meaning] += " " in term or _has_cue(text, candidate.cues)
    for (term, meaning, category), by_post in sorted(chances.items(), key=lambda item: -sum(item[1].values())):
        found = _second_sense(term, meaning, category, by_post, len(posts[term]))
        if found and cued[term, meaning] >= _FEWEST_CUED:
            yield found


def _has_cue(text: str, cues: Sequence[str]) -> bool:
    """Without one, the reader may only be repeating what is usual elsewhere: a chat's *subs* aren't subreddits."""
    return not cues or any(token.key in cues for token in tokenize(text))


def _second_sense(
    term: str, meaning: Meaning, category: str, by_post: dict[int, float], read: int
) -> SecondSense | None:
    """The reader is seldom sure of a rare sense, so many likely uses count too."""
    chances = by_post.values()
    sure = [chance for chance in chances if chance >= _SURE]
    if len(sure) >= _FEWEST_POSTS:
        chance, found = round(sum(sure) / len(sure), 3), f"{len(sure)} of the {read} likeliest posts have it"
    elif sum(chances) >= _FEWEST_EXPECTED:
        chance, found = _MANY_LIKELY, f"{len(chances)} of the {read} likeliest posts may have it"
    else:
        return None
    meaning = replace(meaning, confidence=chance, evidence=(*meaning.evidence, found))
    what = "this phrase" if " " in term else "a second sense of this word"
    lister = "Your own terms list" if meaning.source == TERMS else "The glossary (model-written) lists"
    reason = f"{lister} {what}, and {found}."
    shown = len(sure) if len(sure) >= _FEWEST_POSTS else _FEWEST_POSTS
    surest = tuple(sorted(by_post, key=lambda post: -by_post[post])[:shown])
    return SecondSense(term, category, chance, math.log2(len(chances)), reason, meaning, surest)


def _new_senses(term: str, lexicon: Lexicon) -> list[GlossarySense]:
    """A general dictionary's dump has an informal sense for most common words, so those don't list a word."""
    is_dump = bool(lexicon.parts.terms and lexicon.parts.terms.is_dump)
    return [sense for sense in lexicon.glossary[term] if _is_new(sense) and not (is_dump and sense.source == TERMS)]


def _is_new(sense: GlossarySense) -> bool:
    """A sense that a dictionary word always has is the dictionary's own (*tv*), and *wont* only lacks an apostrophe."""
    if sense.source == TERMS:
        return sense.category in LISTED
    if _DEBRIS in sense.definition:
        return False
    is_usual = sense.usage == "always" and " " not in sense.term or "established" in sense.labels
    return sense.category in LISTED and not is_usual and sense.text.lower().replace("'", "") not in ("", sense.term)


def _ordinary_terms(corpus: Corpus, lexicon: Lexicon) -> list[str]:
    """The glossary's phrases and dictionary words that have a sense worth listing, and that the posts may have."""
    vocabulary, standard = corpus.vocabulary, wordlists().standard
    terms = [
        term
        for term in lexicon.glossary
        if (term in standard and len(term) > 1 or 0 < term.count(" ") < LONGEST)
        and all(vocabulary.count(word) >= _FEWEST_POSTS for word in term.split())
        and _new_senses(term, lexicon)
    ]
    stored = lexicon.parts.store.records(terms)
    return [term for term in terms if term not in stored]


def _promising_posts(
    corpus: Corpus, lexicon: Lexicon, terms: Sequence[str], seed: int
) -> dict[str, list[tuple[int, str]]]:
    """For each term, some different posts that are short and have cues near it."""
    vocabulary = corpus.vocabulary
    runs = [tuple(vocabulary.index[word] for word in term.split()) for term in terms]
    finder = Terms(table_of(runs), len(vocabulary))
    chances = np.array([_DRAWN / vocabulary.counts[run[0]] if len(run) == 1 else 1 for run in runs])
    cues = [
        number << 32 | vocabulary.index[cue]
        for number, term in enumerate(terms)
        for cue in max(_new_senses(term, lexicon), key=lambda sense: sense.category == "coinage").cues
        if cue in vocabulary.index
    ]
    rows = []
    for shard in corpus.shards:
        draw = Draw.of(shard, *finder.find(shard.ids), chances, seed)
        draw = draw[~shard.foreign[draw.posts]]
        cued = np.isin(draw.terms.astype(np.int64)[:, None] << 32 | draw.windows(_REACH), cues).sum(axis=1)
        promise = 1000 * (cued + _NO_CUE) // (draw.lengths + _REACH)
        rows.append(np.column_stack([draw.terms, -promise.astype(np.int64), draw.posts + shard.first_post]))
    table = np.concatenate(rows)
    table = table[np.lexsort(table.T[::-1])]
    table = table[np.arange(len(table)) - table[:, 0].searchsorted(table[:, 0]) < 2 * _READ]

    texts: dict[int, str] = {}
    for shard, local in corpus.locate(table[:, 2]):
        texts.update(zip((local + shard.first_post).tolist(), shard.texts().take(local).to_pylist(), strict=True))
    distinct: dict[str, dict[str, tuple[int, str]]] = defaultdict(dict)
    for number, post in table[:, [0, 2]].tolist():
        distinct[terms[number]].setdefault(texts[post], (post, texts[post]))
    return {term: list(its.values())[:_READ] for term, its in distinct.items() if len(its) >= _FEWEST_POSTS}
