import random
import time

import pytest

from neolex.spelling.disguises import Finder, unmask

FINDER = Finder(["scam", "fraud", "fuck", "god", "cop", "therapist", "kill", "look", "pump and dump"])

DISGUISES = {
    "scam": [
        *("sc4m", "5C4M", "$cam", "$c@m", "sc*m", "sc\\*m", "s.c.a.m", "s c a m", "s-c-a-m", "s_c_a_m", "s*c*a*m"),
        *("s👏c👏a👏m", "ѕсаm", "ｓｃａｍ", "𝐬𝐜𝐚𝐦", "ⓢⓒⓐⓜ", "ꜱᴄᴀᴍ", "sc\u200bam", "s\xadcam", "s̶c̶a̶m̶", "scaaam"),
    ],
    "fraud": ["phraud", "f r 4 u d", "fr**d", "fráud"],
    "fuck": ["f***", "f-ck", "fxck"],
    "kill": ["k!ll", "ki11"],
    "pump and dump": ["pump 4nd dump", "p u m p and d u m p"],
}
INNOCENT = [
    *("scam", "SCAM", "scam's", "scam!", "**scam**", "scan", "scum", "scampi", "s c a m p i", "s***", "*cam"),
    *("good", "goood", "go d", "the rapist", "это сор и", "100k", "g0", "pump and dump", "*per se sca*"),
]


@pytest.mark.parametrize(("word", "written"), [(word, form) for word, forms in DISGUISES.items() for form in forms])
def test_a_disguise_is_found_with_its_span(word, written):
    text = f"what a {written}, honestly"
    [(start, end, disguise)] = FINDER.find(text)
    assert (text[start:end], disguise.word) == (written, word)
    assert disguise.tricks and 0 < disguise.chance <= 1


@pytest.mark.parametrize("written", INNOCENT)
def test_an_innocent_string_is_no_disguise(written):
    assert FINDER.find(f"well {written} then") == []


@pytest.mark.parametrize("code", ["700k", "14th", "S17", "6in", "Nxe5", "F-16s", "cat5", "1337", "$11K", "file3"])
def test_quantities_and_model_numbers_spell_nothing(code):
    assert unmask(code) == []


def test_stars_are_shared_among_the_words_that_fit():
    found = unmask("sc*m")
    assert [disguise.word for disguise in found[:2]] == ["scam", "scum"]
    assert sum(disguise.chance for disguise in found) == pytest.approx(1)


def test_spans_are_in_order_and_apart_in_any_text():
    rng, found = random.Random(0), 0
    pieces = [
        "sc",
        "4m",
        "am",
        "s",
        "c",
        "*",
        "\\",
        " ",
        " ",
        ".",
        "\u200b",
        "\u0301",
        "İ",
        "ß",
        "\ud800",
        "\n",
        "k!ll",
    ]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 12)))
        edges = [edge for start, end, _ in FINDER.find(text) for edge in (start, end)]
        assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
        found += len(edges)
        unmask(text)
    assert found > 100


@pytest.mark.parametrize("unit", ["s", "s.", "*", "s\u200b", "s c a ", "5"])
def test_long_runs_take_little_time(unit):
    started = time.process_time()
    FINDER.find(unit * 5000)
    assert time.process_time() - started < 3
