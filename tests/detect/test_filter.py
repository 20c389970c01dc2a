from importlib.util import find_spec

import pytest

import neolex
from neolex.detect import entities
from neolex.labels import LISTED


def judged(detector, *words):
    return dict(zip(words, detector.judge(words, {}), strict=True))


def test_the_filter_gives_each_step_as_the_reason(detect, uses, tmp_path):
    reference = tmp_path / "news.txt"
    reference.write_text("\n".join(uses("playerbase", 30)))
    spanish = [f"pero porque {word} tiene mucho también cuando nosotros" for word in ("hacer", "ahora", "siempre")]
    posts = [post for word in ("glorpy", "tablely", "playerbases", "aardwolf", "nairobi") for post in uses(word, 3)]
    detector = detect(posts + uses("florpy", 2) + spanish, detection="filter", min_count=3, reference=reference)
    expected = {
        "glorpy": ("coinage", "Passes"),
        "tablely": ("standard", "the dictionary"),
        "aardwolf": ("standard", "WordNet"),
        "nairobi": ("name", "WordNet"),
        "playerbases": ("standard", "reference text"),
        "porque": ("foreign", "another language"),
        "florpy": ("typo", "fewer than 3"),
        "zorpy": ("typo", "Not in the corpus"),
    }
    for word, found in judged(detector, *expected).items():
        assert found.category == expected[word][0] and expected[word][1] in found.reason, word


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", "\ufeff# ours\r\nGlorps\r\n"),
        ("paths", '0010\t"\t9\n0010\tglorp\t41\n011\tlol\t800'),
        ("glossary.csv", 'subreddit,term,description\nafl,Glorp ,"a kick, or florping"\n'),
    ],
)
def test_own_lists_exclude_by_stem(detect, uses, tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    detector = detect(uses("glorping", 9) + uses("florping", 9), exclude=tmp_path / name)
    found = judged(detector, "glorping", "florping")
    assert found["glorping"].category == "standard" and name in found["glorping"].reason
    assert found["florping"].category in LISTED


def test_a_bad_list_stops_the_build_before_it_starts(tmp_path):
    (tmp_path / "empty.txt").write_text("\n")
    for name in "empty.txt", "absent.txt":
        with pytest.raises(neolex.InputError, match=name):
            neolex.build(["hello"], tmp_path / "model", exclude=tmp_path / name)
    assert not (tmp_path / "model").exists()


def test_each_community_keeps_its_commonest_words(detect, uses):
    counts = {"big": {"glorpy": 12, "florpy": 8, "snorpy": 6}, "small": {"snorpy": 4, "florpy": 2}}
    posts = [
        {"text": text, "community": community}
        for community, words in counts.items()
        for word, times in words.items()
        for text in uses(word, times)
    ]
    found = judged(detect(posts, top_per_community=1), "glorpy", "florpy", "snorpy")
    assert [word for word in found if found[word].category in LISTED] == ["glorpy", "snorpy"]
    assert "any community" in found["florpy"].reason


@pytest.mark.skipif(not find_spec(entities.SPACY_MODEL), reason="spaCy's English model isn't installed")
def test_spacy_removes_named_entities(detect, uses):
    names = [f"We met President John Zorbton in {place}." for place in ("Paris", "the park", "his office")]
    found = judged(detect(names + uses("glorping", 3), detection="filter", entities=True), "zorbton", "glorping")
    assert found["zorbton"].category == "name" and "spaCy" in found["zorbton"].reason
    assert found["glorping"].category == "coinage"


@pytest.mark.parametrize(("absent", "advice"), [("spacy", "pip install spacy"), ("en_core_web_sm", "spacy download")])
def test_a_missing_extra_says_what_to_install(monkeypatch, tmp_path, absent, advice):
    monkeypatch.setattr(entities, "find_spec", lambda name: None if name == absent else object())
    with pytest.raises(neolex.MissingExtra, match=advice):
        neolex.build(["hello"], tmp_path / "model", preset="paper")
