import csv
import io
import json
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from datetime import date

import numpy as np
import pytest

import neolex
from neolex import InputError, ModelError
from neolex.corpus.build import stored_corpus
from neolex.corpus.examples import StoredExamples
from neolex.corpus.posts import Posts
from neolex.corpus.search import search

WORDS = ["no", "cap", "rizz", "rizzler", "rizzed", "the", "ha", "#fyp", "🔥", "café", "yeeted", "of", ","]
COPYPASTA = "this is the same long sentence with no cap in it"


@pytest.fixture(scope="module")
def rows():
    draw, rows = random.Random(0), []
    for number in range(3000):
        words = draw.choices(WORDS, [9, 3, 2, 1, 1, 30, 5, 1, 1, 1, 1, 9, 3], k=draw.randint(1, 12))
        text = " ".join(word.upper() if draw.random() < 0.1 else word for word in words)
        text = draw.choice([text] * 8 + [f"> {text}\nha", f"{COPYPASTA}\n{text}"])
        created = f"{2019 + number % 3}-{1 + number % 7:02}-{1 + number % 28:02}T10:00:00Z"
        place = {"community": draw.choice(["nba", "nfl", "pics"]), "author": f"writer{draw.randint(0, 40)}"}
        rows.append({"text": text, "created": created, "id": f"p{number}", **place})
    return rows


@pytest.fixture(scope="module")
def store(rows, store_of):
    """In several shards and segments, with a dictionary for its texts."""
    with pytest.MonkeyPatch.context() as patch:
        cut = lambda batches: (batch[at : at + 700] for batch in batches for at in range(0, len(batch), 700))  # noqa: E731
        patch.setattr("neolex.corpus.build._merged", cut)
        patch.setattr("neolex.corpus.indexing.SEGMENT_TOKENS", 9000)
        patch.setattr("neolex.corpus.indexing._DICTIONARY_SAMPLE", 20)
        return store_of(rows)


def scan(rows, query):
    """The slow twin: each use's row and span, by a regular expression."""
    pattern = " ".join(
        r"[^\s,>]+" if word == "*" else r"[^\s,]*".join(map(re.escape, word.split("*"))) for word in query.split()
    )
    regex = re.compile(rf"(?<!\S)(?=({pattern})(?!\S))", re.I)
    return [(row, *match.span(1)) for row in rows for match in regex.finditer(row["text"])]


QUERIES = ["the", "rizz", "no cap", "ha ha", "of the no", "#fyp", "🔥", "café", "rizz*", "*ed", "r*z*er", "no * cap"]


@pytest.mark.parametrize("query", [*QUERIES, "* rizzler", "cap , no", "unseen", "no unseen", "zz*"])
def test_a_search_finds_what_a_scan_does(store, rows, query):
    uses, expected = search(store, query), scan(rows, query)
    assert len(uses) == len(expected)
    first_page = uses[:20]
    assert [(use.id, use.text, use.start, use.end) for use in uses] == [(r["id"], r["text"], *s) for r, *s in expected]
    assert first_page == list(uses)[:20]
    assert "*" in query or store.count(query) == len(expected)


def test_common_phrases_are_found_by_a_table_of_positions(store, rows, monkeypatch):
    monkeypatch.setattr("neolex.corpus.index._SEARCHED_ONE_BY_ONE", 0)
    for query in ("of the no", "no * cap"):
        assert [use.id for use in search(store, query)] == [row["id"] for row, _, _ in scan(rows, query)]


def test_a_use_has_its_date_and_community(store, rows):
    uses, (row, _, _) = search(store, "RIZZ"), scan(rows, "rizz")[-1]
    assert (uses[-1].date.isoformat(), uses[-1].community) == (row["created"][:10], row["community"])
    assert set(uses.seconds) == {36000}
    assert (np.diff(uses.days[uses.by_time()]) >= 0).all()
    with pytest.raises(IndexError):
        uses[len(uses)]


def test_filters_include_their_own_days(store, rows):
    kept = [r for r in rows if r["community"] != "pics" and "2019-03" <= r["created"][:7] <= "2020-02"]
    for community in (["r/NBA", "nfl"], "nba,nfl"):
        uses = search(store, "no cap", community, since="2019-03", until="2020-02")
        assert [use.id for use in uses] == [row["id"] for row, _, _ in scan(kept, "no cap")]
    assert {use.date.year for use in search(store, "the", since=2021, until=date(2021, 12, 31))} == {2021}


@pytest.mark.parametrize(
    ("grouping", "group"), [("community", lambda row: row["community"]), ("year", lambda row: row["created"][:4])]
)
def test_counts_by_group(store, rows, grouping, group):
    found, counts = [row for row, _, _ in scan(rows, "rizz*")], search(store, "rizz*").by(grouping)
    assert len(counts) == 3
    for count in counts:
        name = count["community" if grouping == "community" else "period"]
        own = [row for row in found if group(row) == name]
        words = sum(len(re.findall(r"\w+", row["text"])) for row in rows if group(row) == name)
        assert (count["uses"], count["words"]) == (len(own), words)
        assert (count["posts"], count["authors"]) == tuple(len({row[key] for row in own}) for key in ("id", "author"))
        assert count["rate"] == pytest.approx(1e6 * len(own) / words, rel=1e-3)


def test_a_pass_over_the_index_gives_every_posts_tokens(store):
    words, passes = store.words.all(), list(store.tokens())
    assert len(passes) > 1
    found = [[words[id] or "\n" for id in ids[:-1]] for part in passes for ids in np.split(part.ids, part.starts[1:-1])]
    assert found == store.keys(range(len(store)))


def test_possessives_stars_and_punctuation(store_of):
    store = store_of(["Crooked Hillary's mails", "crooked *hillary*!", "crooked, hillary", "f*ck", "fuck", "crooked"])
    assert [use.text[use.start : use.end] for use in search(store, '"crooked hillary"')] == [
        "Crooked Hillary's",
        "crooked *hillary",
    ]
    assert (len(search(store, "f*ck")), len(search(store, r"f\*ck")), store.count("f*ck")) == (2, 1, 1)
    assert len(search(store, "fuck crooked")) == len(search(store, "crooked *", None)) - 2 == 0


def test_undated_and_unplaced_uses_have_a_row_of_their_own(store_of):
    store = store_of([{"text": "lol", "created": "2020-01-05", "community": "a"}, {"text": "lol lol"}])
    assert [(row["period"], row["uses"]) for row in search(store, "lol").by("month")] == [("2020-01", 1), (None, 2)]
    assert [(row["community"], row["authors"]) for row in search(store, "lol").by("community")] == [
        (None, None),
        ("a", None),
    ]


def test_examples_are_readable_distinct_and_the_same_each_time(store_of):
    good = [f"number {n} said that the new kid has a lot of rizz" for n in range(5)]
    examples = StoredExamples(store_of(["rizz", "rizz", *good, good[0], f"> {good[1]}\nyes"]), seed=0)
    shown = examples.of("rizz")
    assert sorted(shown[:5]) == good and shown.count("rizz") == shown.count(good[0]) == 1
    assert examples.of("rizz", 3) == shown[:3] and examples.of("unseen") == examples.of("rizz", 0) == []


@pytest.mark.parametrize(
    ("query", "filters", "cause"),
    [
        ("", {}, "nothing to search for"),
        ("* *", {}, "nothing to search for"),
        (None, {}, "as a string"),
        ("a " * 300, {}, "at most 500"),
        ("rizz", {"community": "nbaa"}, "the nearest are nba"),
        ("rizz", {"since": "soon"}, "is not a date"),
        ("rizz", {"since": "2021", "until": "2020"}, "is after"),
    ],
)
def test_bad_searches_are_named(store, query, filters, cause):
    with pytest.raises(InputError, match=cause):
        search(store, query, **filters)


def test_a_damaged_block_is_reported(store, tmp_path):
    folder = shutil.copytree(store.folder, tmp_path / "posts")
    data = bytearray((folder / "texts.zst").read_bytes())
    data[len(data) // 2] ^= 0xFF
    (folder / "texts.zst").write_bytes(data)
    with pytest.raises(ModelError, match="damaged"):
        list(search(Posts(folder), "the"))


def test_every_count_of_a_term_is_the_same(demo):
    for term in [*(entry.word for entry in demo.words(all=True)), "the", "no cap", "of the", "i don't know"]:
        entry, uses = demo.explain(term), demo.search(term)
        assert entry.count == len(uses), term
        if entry.count:
            assert [period.uses for period in entry.trend.periods] == [row["uses"] for row in uses.by("period")]
            assert entry.trend.first_seen == min(use.date for use in uses)
            assert entry.communities.count == len(uses.by("community"))
            assert entry.examples


def test_a_corpus_is_made_again_from_the_store(demo, tmp_path):
    corpus = stored_corpus(demo.folder, tmp_path)
    assert (corpus.posts, corpus.tokens) == (demo.manifest.posts, demo.manifest.tokens)
    assert corpus.text(7) == demo.posts.texts([7])[0]


def test_a_model_without_its_posts_says_that_it_cannot_count(cli):
    assert neolex.load().explain("crooked glorpo").count is None
    said = cli("explain", "crooked glorpo").out
    assert "can't count" in said and "0 uses" not in said
    with pytest.raises(ModelError, match="holds no posts"):
        neolex.load().search("rizz")


def test_the_command(demo, demo_path, cli):
    uses = demo.search("tbh")
    lines = cli("search", demo_path, "tbh", "--limit", 5).out.splitlines()
    assert lines[0].startswith(f"tbh: {len(uses)} uses") and len(lines) == 6
    assert len({line.lower().index("tbh") for line in lines[1:]}) == 1
    rows = [json.loads(line) for line in cli("search", demo_path, "tbh", "--format", "jsonl").out.splitlines()]
    assert [(row["text"], row["date"]) for row in rows] == [(use.text, use.date.isoformat()) for use in uses]
    table = csv.DictReader(io.StringIO(cli("search", demo_path, "tbh", "--by", "community", "--format", "csv").out))
    assert {row["community"]: int(row["uses"]) for row in table} == Counter(use.community for use in uses)
    assert "per million" in cli("search", demo_path, "tbh", "--by", "period").out
    rates = [line.split()[-1] for line in cli("search", demo_path, "rizz", "--by", "period").out.splitlines()]
    assert "0" in rates and "0.000" not in rates
    refused = cli("search", demo_path, "tbh", "--by", "colour")
    assert refused.code == 1 and "choose one of community, period" in refused.err


def test_repeated_and_quoted_text_is_counted_everywhere_but_makes_no_entry(tmp_path):
    bot = "beep boop this is your zorpbot with a glorpy reminder"
    texts = [bot] * 30 + ["so glorpy today", "> so glorpy today\nagreed", "a glorpy day indeed"]
    rows = [
        {"text": text, "created": f"2024-{1 + n % 9:02}-01", "community": "ab"[n % 2]} for n, text in enumerate(texts)
    ]
    model = neolex.build(rows, tmp_path / "model", builtin=False, dimensions=8, workers=1)
    assert {entry.word: entry.count for entry in model.words(all=True)} == {"glorpy": 33}
    assert "The rest of its 33 uses are in repeated or quoted text" in model.explain("glorpy").reason
    for term, count in (("glorpy", 33), ("zorpbot", 30), ("beep boop this", 30)):
        entry = model.explain(term)
        assert entry.count == len(model.search(term)) == sum(period.uses for period in entry.trend.periods) == count
        assert entry.communities.count == 2 and entry.trend.takeoff is None


def test_searching_imports_nothing_heavy(demo_path):
    code = (
        f"import sys, neolex; model = neolex.load({str(demo_path)!r}); uses = model.search('no *', since=2020);"
        "assert list(uses) and uses.by('period') and model.change.trend('of the');"
        "assert not {'numba', 'scipy', 'pyarrow'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
