"""Named entities, by spaCy on a few posts for each word."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.util import find_spec

from neolex.corpus.sampling import sample_posts
from neolex.corpus.store import Corpus
from neolex.errors import MissingExtra
from neolex.text.tokens import tokenize

SPACY_MODEL = "en_core_web_sm"

_POSTS = 3  # spaCy reads about 8,000 tokens a second, so it is never run on the whole corpus
_REACH = 8  # tokens on each side of the word
_NOT_NAMES = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}
_NOT_NEEDED = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]


def require_spacy() -> None:
    otherwise = "or build with --no-entities (entities=False)"
    if find_spec("spacy") is None:
        install = f"pip install spacy && python -m spacy download {SPACY_MODEL}"
        raise MissingExtra(f"removing named entities needs spaCy and its English model: run `{install}`, {otherwise}")
    if find_spec(SPACY_MODEL) is None:
        install = f"python -m spacy download {SPACY_MODEL}"
        raise MissingExtra(f"removing named entities needs spaCy's English model: run `{install}`, {otherwise}")


def named_entities(corpus: Corpus, words: Sequence[str], seed: int) -> list[str]:
    """The words that are part of a name in more than half of their sampled posts."""
    require_spacy()
    if not words:
        return []
    import spacy

    lead = dict.fromkeys(words, 0)
    recognizer = spacy.load(SPACY_MODEL, exclude=_NOT_NEEDED)
    for document, (word, at) in recognizer.pipe(_contexts(corpus, words, seed), as_tuples=True, batch_size=256):
        names = (entity for entity in document.ents if entity.label_ not in _NOT_NAMES)
        lead[word] += 1 if any(name.start_char <= at < name.end_char for name in names) else -1
    return [word for word in words if lead[word] > 0]


def _contexts(corpus: Corpus, words: Sequence[str], seed: int) -> Iterator[tuple[str, tuple[str, int]]]:
    """Stretches of text as written, each with its word and the place of the word's last letter."""
    vocabulary, wanted = corpus.vocabulary, defaultdict(list)
    for number, posts in sample_posts(corpus, [vocabulary.index[word] for word in words], _POSTS, seed).items():
        for post in posts:
            wanted[post].append(vocabulary.words[number])
    for shard, local in corpus.locate(list(wanted)):
        for post, text in zip(local.tolist(), shard.texts().take(local).to_pylist(), strict=True):
            tokens = tokenize(text)
            places = {token.key: at for at, token in enumerate(tokens)}
            for word in filter(places.__contains__, wanted[post + shard.first_post]):
                around = tokens[max(places[word] - _REACH, 0) : places[word] + _REACH + 1]
                start = around[0].start
                yield text[start : around[-1].end], (word, tokens[places[word]].end - 1 - start)
