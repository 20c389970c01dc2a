import csv
import io
import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import neolex
from neolex.research.expand_spellings import spellings
from neolex.spelling.disguises import Finder
from neolex.web.app import create_app

ROOT = Path(__file__).parents[2]
SEEDS = ["scam", "fraud"]


def random_posts():
    """Disguises of *theft* and *idiot* that the tokenizer cuts in every way, among near misses."""
    rng = random.Random(0)
    likes = {"t": "t7+", "h": "hһ", "e": "e3е€*", "f": "fｆ", "i": "i1!|", "d": "d", "o": "o0ο*", "s": "s$5"}
    for _ in range(400):
        word, gap = (
            rng.choice(["theft", "thefts", "idiot"]),
            rng.choice(["", "", "", " ", ".", "-", "\u200b", "/", "\\*"]),
        )
        letters = [rng.choice(likes[letter]) if rng.random() < 0.3 else letter for letter in word]
        before, after = rng.choice(["an ", "so, ", "(", "#", "anti-"]), rng.choice([" again", ".", ")", ""])
        yield before + gap.join(letters) + after
    yield from ["the\\*t of it", "an idi** here", "id\\*\\*t", "*diot", "the ft", "theft\u200bs"]


@pytest.fixture(scope="module")
def market(tmp_path_factory):
    posts = [json.loads(line) for line in (ROOT / "examples" / "marketplace.jsonl").read_text("utf-8").splitlines()]
    posts += [{"text": text} for text in random_posts()]
    posts += [{"text": "he said he would unalive the boss"}, {"text": "sc4m, sc4m and sc4m"}]
    return neolex.build(posts, tmp_path_factory.mktemp("market") / "model", workers=1)


def words(rows, relation):
    return [row["word"] for row in rows if row["relation"] == relation]


def test_every_spelling_is_found_and_counted(market):
    rows = {row["word"]: row for row in market.expand(SEEDS) if row["relation"] == "spelling"}
    assert rows.keys() == {
        *("sc4m", "$cam", "sc*m", "s c a m", "s.c.a.m", "sc@mmer", "sc4mmed", "scaaam", "ѕсаm", "ｓｃａｍ"),
        *("sc\u200bam", "fr@ud", "fr4ud", "f r a u d"),
    }
    assert (rows["sc4m"]["count"], rows["sc4m"]["posts"], rows["sc4m"]["seed"]) == (6, 4, "scam")
    assert (rows["fr4ud"]["count"], rows["fr4ud"]["seed"], rows["fr4ud"]["authors"]) == (2, "fraud", None)


def test_the_index_finds_what_reading_every_post_does(market):
    store, finder = market.posts, Finder(["theft", "thefts", "idiot", "scam"])
    texts = store.texts(range(len(store)))
    read = Counter(text[start:end].lower() for text in texts for start, end, _ in finder.find(text))
    assert len(read) > 100
    indexed = {form: len(found.uses) for form, found in spellings(store, finder).items()}
    assert indexed.items() <= read.items()
    for form in read.keys() - indexed.keys():  # a star that the tokenizer dropped, beside another trick
        assert "*" in form and not re.fullmatch(r"[a-z]*(\\?\*)+[a-z]*", form)
    assert len(indexed) > 0.9 * len(read)


def test_rows_are_terms_of_these_posts_with_citations(market):
    rows = market.expand(SEEDS)
    assert {"scammer", "phishing", "fraudulent"} <= set(words(rows, "related")[:8])
    for row in rows:
        assert row["word"] not in SEEDS and row["reason"] and row["citations"]
        assert all(use["text"][use["start"] : use["end"]].lower() == row["word"] for use in row["citations"])
        assert row["relation"] == "spelling" or row["count"] == len(market.search(row["word"])) > 0
    assert len(rows.to_pandas()) == len(rows.to_polars()) == len(rows)


def test_a_coded_word_is_found_by_its_sense(market):
    [row] = [row for row in market.expand("kill") if row["word"] == "unalive"]
    assert row["reason"] == "the glossary says it can mean “kill”, which fits 1 of 1 posts read"


def test_decisions_sharpen_the_next_round(market):
    def scores(**decisions):
        return Counter({row["word"]: row["score"] for row in market.expand(SEEDS, **decisions)})

    before, rejected, accepted = scores(), scores(reject=["payment", "$cam"]), scores(accept=["fake", "idiot"])
    assert {"payment", "$cam"} <= before.keys() - rejected.keys()
    assert rejected["fees"] < before["fees"] - 0.05 and rejected["scammer"] > before["scammer"] - 0.05
    assert "fake" not in accepted and "*diot" in accepted


def test_a_seed_may_be_a_disguise_or_unknown(market):
    assert "$cam" in words(market.expand("SC4M"), "spelling")
    nothing = market.expand(["qzxvk", "***", "🦩"])
    assert nothing == [] and "qzxvk" in nothing.unknown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seeds": [" "]}, "no seeds"),
        ({"seeds": [3]}, "not int"),
        ({"seeds": None}, "not NoneType"),
        ({"seeds": "x" * 500}, "500 characters"),
        ({"seeds": "scam", "reject": ["Scam"]}, "both wanted and rejected"),
        ({"seeds": "scam", "limit": -1}, "0 or more"),
    ],
)
def test_bad_arguments_are_named(market, arguments, cause):
    with pytest.raises(neolex.InputError, match=cause):
        market.expand(**arguments)


def test_a_model_without_posts_says_so():
    with pytest.raises(neolex.ModelError, match="holds no posts"):
        neolex.load().expand("scam")


def test_new_posts_are_flagged_with_spans(market):
    texts = ["a 5c4m, and #fraud", "scan the code", "ph1shing and $cam"]
    flags = market.expand(SEEDS, reject="$cam", limit=8).flag(texts)
    assert [
        [(text[f["start"] : f["end"]], f["relation"]) for f in its] for text, its in zip(texts, flags, strict=True)
    ] == [
        [("5c4m", "spelling"), ("#fraud", "seed")],
        [],
        [("ph1shing", "related")],
    ]


def test_the_command_gives_the_same_rows(market, cli, tmp_path):
    (tmp_path / "seeds.txt").write_bytes("scam\r\nfraud\r\n".encode("utf-16"))
    done = cli("expand", market.path, "--seeds", tmp_path / "seeds.txt", "--reject", "fees,sc4m", "--format", "csv")
    rows = market.expand(SEEDS, reject=["fees", "sc4m"])
    assert [row["word"] for row in csv.DictReader(io.StringIO(done.out))] == [row["word"] for row in rows]
    assert "no seeds" in cli("expand", market.path).err


def test_the_api_gives_the_same_rows(market):
    client, asked = TestClient(create_app(market.path), "http://127.0.0.1"), {"seeds": SEEDS, "reject": ["fees"]}
    items = client.post("/api/expand", json=asked).json()["items"]
    assert [item["word"] for item in items] == [row["word"] for row in market.expand(**asked)]
    [[flag]] = client.post("/api/expand/flag", json=asked | {"texts": ["so fr4ud"]}).json()["flags"]
    assert (flag["start"], flag["end"], flag["seed"]) == (3, 8, "fraud")
    assert client.post("/api/expand", json={"seeds": []}).status_code == 422


def test_a_word_that_only_looks_like_an_inflection_is_no_seed(demo):
    innocent, flagged = demo.expand(["bet", "odds", "scams"], limit=1).flag(["better, how odd", "he bets on a scam"])
    assert not innocent and len(flagged) == 2
