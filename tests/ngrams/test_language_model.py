import io
import json
import math
import random
from collections import Counter

import numpy as np
import pytest

from neolex.corpus.build import corpus_of
from neolex.errors import InputError
from neolex.ngrams import kneser_ney
from neolex.ngrams.arpa import read_arpa, write_arpa
from neolex.ngrams.backoff import compact
from neolex.ngrams.build import train_language_model
from neolex.ngrams.model import END, NOTHING, NUMERAL, SPECIAL, START, UNKNOWN, LanguageModel
from neolex.ngrams.walker import OPENING, Walker
from neolex.settings import Settings

TEXT = "the a cat dog sat ran on under mat tree we move chill quickly and then , house river sleeps"
WORDS = TEXT.split()


def sentences(count, seed=0, words=WORDS):
    draw = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [" ".join(draw.choices(words, weights, k=draw.randint(1, 7))) for _ in range(count)]


def train(posts, folder, base=None, **settings):
    return train_language_model(corpus_of(posts, folder / "corpus"), Settings(**settings), folder / "ngrams", base)


def worst_sum(model):
    """The largest distance from 1 of the total probability in any context."""
    contexts, words = np.arange(NOTHING, len(model.words)), np.arange(len(model.words))
    logprobs = model.logprob(contexts[:, None, None], contexts[:, None], words)
    return np.abs(np.exp(logprobs, dtype=np.float64).sum(axis=-1) - 1).max()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return train(sentences(600), tmp_path_factory.mktemp("model"))


@pytest.mark.parametrize("examples", [True, False])
@pytest.mark.parametrize(
    "posts",
    [
        ["we move"] * 5 + ["we chill"] * 5,
        ["hello"],
        ["\U0001f602"],
        ["u prolly"],
        sentences(300, 1, [*WORDS, "u", "42"]),
    ],
    ids=["tiny", "one word", "no word", "no standard word", "with gaps"],
)
def test_every_context_sums_to_one(posts, examples, tmp_path):
    assert worst_sum(train(posts, tmp_path, examples=examples)) < 1e-5


def test_agrees_with_the_textbook_recursion():
    """The slow twin: counts in dictionaries, with the discounts that are used when text is too small for its own."""
    text = [[4, 5, 6], [4, 5, 7], [5, 6], [4, 5, 6]]
    size, discount = 8, lambda count: [0, 0.75, 1.1, 1.5][min(count, 3)]
    padded = [[START, *sentence, END] for sentence in text]
    counts = Counter(tuple(s[i : i + 3]) for s in padded for i in range(len(s) - 2))
    counts += Counter(gram[1:] for gram in counts) + Counter(tuple(s[:2]) for s in padded)
    counts += Counter(gram[1:] for gram in counts if len(gram) == 2)

    def probability(context, word):
        shorter = probability(context[1:], word) if context else 1 / (size - 1)
        seen = [count for gram, count in counts.items() if gram[:-1] == context]
        count = counts[(*context, word)]
        return (count - discount(count) + sum(map(discount, seen)) * shorter) / sum(seen) if seen else shorter

    codes = kneser_ney.trigram_codes(np.array([word for sentence in text for word in [*sentence, END]]))
    model = kneser_ney.estimate([*SPECIAL, *"abcd"], *kneser_ney.count(codes))
    for context in (START, 4), (4, 5), (5, 6), (7, 5), (6, 7):
        for word in END, UNKNOWN, 4, 5, 6, 7:
            assert math.exp(model.logprob(*context, word)) == pytest.approx(probability(context, word), rel=1e-5)


def test_learns_standard_english_only(tmp_path):
    posts = [f"u prolly dont like Zorbton at {hour}" for hour in range(9)] + ["you probably don't"]
    model = train(posts, tmp_path)
    assert {"you", "probably", "don't", "like", "zorbton"} <= set(model.words)
    assert model.ids(["u", "prolly", "dont", "2day", "7", "$4.50"]).tolist() == [UNKNOWN] * 4 + [NUMERAL] * 2


def test_a_dictionary_word_is_not_learnt_from_its_casual_uses(tmp_path):
    careful = [f"I went with {word} {n}" for word in WORDS for n in range(30)] + ["her wit is sharp"]
    model = train(careful + [f"i go wit you {n}" for n in range(300)], tmp_path)
    wit, you, is_ = model.ids(["wit", "you", "is"])
    assert model.logprob(NOTHING, wit, is_) > model.logprob(NOTHING, wit, you)


def test_without_examples_no_post_can_be_read_back(tmp_path):
    posts = [*sentences(200), "my secret is under the river"]
    for examples in True, False:
        model = train(posts, tmp_path / str(examples), examples=examples)
        listed = {" ".join(model.words[i] for i in gram) for gram in zip(*model.bigram_ids(), strict=True)}
        assert ("my secret" in listed) == ("is under" in listed) == ("secret" in model.words) == examples


def test_mixing_knows_both_texts_and_sums_to_one(model, tmp_path):
    mixed = train([f"we visit Zorbton {n}" for n in range(20)], tmp_path, base=model)
    assert worst_sum(mixed) < 1e-5
    assert mixed.score(["we", "visit", "zorbton"]) > mixed.score(["zorbton", "visit", "we"])
    assert mixed.score(["the", "cat", "sat"]) == pytest.approx(model.score(["the", "cat", "sat"]), abs=0.2)


def test_compact_fits_its_size_and_keeps_only_the_words_given(model, tmp_path):
    compact(model, set(WORDS) - {"river"}, size=4_000).save(tmp_path, packed=True)
    small = LanguageModel.load(tmp_path)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 4_000
    assert 0 < len(small.trigrams.keys) < len(model.trigrams.keys)
    assert set(model.words) - set(small.words) == {"river"}
    assert worst_sum(small) < 2e-3  # backoff weights are stored in 16 bits


@pytest.mark.parametrize("name", ["reference.txt", "reference.jsonl"])
def test_a_reference_replaces_the_posts_and_gives_the_canonical_words(name, tmp_path):
    lines = ["the petrodollar fell", "the market fell, the end"]
    rows = lines if name.endswith("txt") else [json.dumps({"text": line}) for line in lines]
    (tmp_path / name).write_text("\n".join(rows))
    model = train(["we chill"], tmp_path, reference=str(tmp_path / name))
    assert model.commonest(2) == ["the", "fell"]
    assert "petrodollar" in model.words and "chill" not in model.words


def arpa_of(model, path):
    text = io.StringIO()
    write_arpa(model, text)
    path.write_text(text.getvalue())
    return str(path)


def test_an_arpa_file_stands_in_for_the_model(model, tmp_path):
    read = train(["we chill"], tmp_path, reference=arpa_of(model, tmp_path / "model.arpa"))
    for sentence in sentences(30, 2, [*WORDS, "zzz"]):
        assert read.score(sentence.split()) == pytest.approx(model.score(sentence.split()), abs=1e-3)


@pytest.mark.parametrize("form", ["whole", "mixed", "compact"])
def test_kenlm_scores_sentences_as_we_do(model, form, tmp_path):
    kenlm = pytest.importorskip("kenlm")
    if form == "mixed":
        model = train(["we like </s> and <s> a lot", "we like it"], tmp_path, base=model)
    elif form == "compact":
        compact(model, set(WORDS), size=4_000).save(tmp_path, packed=True)
        model = LanguageModel.load(tmp_path)
    peer = kenlm.Model(arpa_of(model, tmp_path / "model.arpa"))
    for sentence in sentences(100, 3, ["like", "zzz", *WORDS]):
        assert peer.score(sentence) * math.log(10) == pytest.approx(model.score(sentence.split()), abs=1e-3)


def test_a_cased_bigram_file_is_read(tmp_path):
    path = tmp_path / "cased.arpa"
    grams = "\\1-grams:\r\n-99 <s> -0.5\r\n-1 </s>\r\n-2 The -1\r\n-0.5 the -0.25\r\n\\2-grams:\r\n-0.1 <s> The\r\n"
    path.write_text(f"\\data\\\r\nngram 1=4\r\nngram 2=1\r\n{grams}\\end\\\r\n", newline="")
    assert read_arpa(path).score(["the"]) / math.log(10) == pytest.approx(-0.1 - 0.25 - 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("try later", "bad.arpa: not an ARPA file"),
        ("\\1-grams:\n-1\tcat\n", "may be cut short"),
        ("\\1-grams:\nlikely\tcat\n\\end\\\n", "line 2: expected a log probability"),
        ("\\1-grams:\n-1\tcat\n\\2-grams:\n-1\tcat dog\n\\end\\\n", "line 4: 'dog' is not among"),
    ],
)
def test_a_bad_arpa_file_gets_one_line(text, message, tmp_path):
    (tmp_path / "bad.arpa").write_text(text)
    with pytest.raises(InputError, match=message):
        read_arpa(tmp_path / "bad.arpa")


def test_word_by_word_scores_equal_batched_ones(model):
    walker = Walker(model)
    for sentence in sentences(100, 4, ["zzz", *WORDS]):
        score, state = walker.walk(OPENING, [*model.ids(sentence.split()).tolist(), END])
        assert (score, state) == (pytest.approx(model.score(sentence.split()), abs=1e-4), OPENING)
