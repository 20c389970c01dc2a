"""Kinds of fault that users have reported against similar tools, tried on the whole product.

Those that one part decides alone are with that part's tests: tokens, readers, vector files, clusters and exports.
"""

import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import neolex
from neolex.clusters.kmeans import kmeans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the cats were ill so we shed tears", None),
        ("u missed the U-turn near the U.K. stall", "you missed the U-turn near the U.K. stall"),
        ("Tmrw, maybe; or TMRW?!", "Tomorrow, maybe; or TOMORROW?!"),
        (
            "gate b12, $4.50, https://example.org/tmrw @tmrw r/tmrw tmrw",
            "gate b12, $4.50, https://example.org/tmrw @tmrw r/tmrw tomorrow",
        ),
        ('ok  ("tmrw"),\r\n\tfine', 'ok  ("tomorrow"),\r\n\tfine'),
        ("pure ragebait in my_notes", "pure rage bait in my_notes"),
        ("dinner:pasta again :p", None),
        ("that was unbeliev…", None),
    ],
)
def test_only_the_informal_words_change(demo, text, expected):
    assert demo.normalize(text).text == (expected or text)


@pytest.mark.parametrize("glossary", [True, False])
@pytest.mark.parametrize(
    ("word", "wrong"), [("unfollow", "follow"), ("normies", "orgies"), ("milsim", "muslim"), ("antivax", "anthrax")]
)
def test_no_guess_reverses_or_insults(demo_path, glossary, word, wrong):
    model = neolex.load(demo_path, glossary=glossary)
    assert wrong not in [meaning.text for meaning in model.explain(word).meanings]
    assert wrong not in [edit.replacement for edit in model.normalize(word, paraphrase=True, min_confidence=0).edits]


def test_one_post_does_not_hang_the_run(demo):
    for text in ("ha." * 5000, "https://example.org/" + "~" * 300, "tmrw " * 5000, "z" * 100_000):
        assert demo.normalize(text).undo() == text


PIECES = [
    "tmrw",
    "TMRW",
    "u",
    "finna",
    "ain’t",
    "ragebait",
    "no cap",
    " ",
    "\r\n",
    "\xa0",
    "İ",
    "e\u0301",
    "\U0001f525",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.just(" ") | st.text(max_size=3), max_size=12).map("".join), st.booleans())
def test_for_any_text_only_the_edits_change_and_can_be_undone(demo, text, gloss):
    result, at, expected = demo.normalize(text, gloss=gloss), 0, ""
    for edit in result.edits:
        assert at <= edit.start < edit.end and text[edit.start : edit.end] == edit.original
        expected, at = expected + text[at : edit.start] + edit.replacement, edit.end
    assert result.text == expected + text[at:] and result.undo() == text


def sentences(word, count, chance):
    """Different posts, since repeated text counts once."""
    things = [
        "house",
        "garden",
        "morning",
        "station",
        "river",
        "kitchen",
        "market",
        "window",
        "teacher",
        "winter",
        "table",
        "letter",
        "road",
        "music",
    ]
    frames = ("we saw that {} {} near the {} and the {}", "i think the {1} is {0} but the {2} needs a {3}")
    return [chance.choice(frames).format(word, *chance.sample(things, 3)) for _ in range(count)]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    chance = random.Random(0)
    uses = {"Zorbton": 20, "zorbton": 3, "glorpy": 20, "Glorpy": 3}
    posts = [post for word, count in uses.items() for post in sentences(word, count, chance)]
    posts += [f"{post} and that was unbeliev…" for post in sentences("good", 5, chance)]
    posts += [f"&gt; old yeet\n\n&amp;#x200B;\n\n{post} &amp; chips" for post in sentences("good", 5, chance)]
    posts += [f"{post} so goated\U0001f44d\U0001f3ff" for post in sentences("good", 5, chance)]
    return neolex.build(posts, tmp_path_factory.mktemp("cases") / "model", workers=1)


def test_a_name_is_judged_from_all_its_uses(model):
    assert (model.explain("zorbton").category, model.explain("glorpy").category) == ("name", "coinage")


def test_markup_quotations_and_cut_words_give_no_entry(model):
    words = {entry.word for entry in model.words(all=True)}
    assert "goated" in words and words.isdisjoint({"unbeliev", "yeet", "amp", "gt", "x200b"})


@pytest.mark.slow
def test_the_report_is_about_the_same_size_for_a_hundred_times_the_posts(tmp_path):
    coined = [
        start + end
        for start in ("glor", "zub", "fren", "skib", "plo", "vren", "quib", "dra", "snu", "bli")
        for end in ("py", "zzo", "nko", "ple", "xer")
    ]

    def size_for_each_word(count):
        chance = random.Random(0)
        posts = [
            {"text": text, "date": f"2024-{chance.randint(1, 12):02}-15", "community": chance.choice("abc")}
            for word in coined
            for text in sentences(word, count // len(coined), chance)
        ]
        model = neolex.build(posts, tmp_path / str(count), workers=2, epochs=1)
        assert set(coined) <= {entry.word for entry in model.words(all=True)}
        return (model.path / "report.html").stat().st_size / len(model.words())

    assert size_for_each_word(100_000) < 1.25 * size_for_each_word(1000)


def test_clustering_two_hundred_thousand_vectors_needs_no_table_of_all_distances():
    """That table would take 16 GB. The width of the vectors doesn't change its size, so they are narrow here."""
    vectors = np.random.default_rng(0).standard_normal((200_000, 4), np.float32)
    tracemalloc.start()
    try:
        labels = kmeans(vectors, 20_000, workers=2)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(np.unique(labels)) == 20_000 and peak < 500e6
