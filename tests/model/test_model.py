import csv
import datetime
import io
import json
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import neolex
from neolex.model import BUILTIN

ROOT = Path(__file__).parents[2]
POSTS = ROOT / "examples" / "posts.jsonl"


def test_the_lexicon_holds_new_words_and_explains_the_rest(demo):
    listed = {entry.word for entry in demo.words()}
    assert {"edgelord", "doggo", "tbh", "tryna", "lootdesert"} <= listed
    everything = {entry.word: entry for entry in demo.words(all=True)}
    assert everything["zorvath"].category == "name" and "zorvath" not in listed
    assert all(entry.reason for entry in everything.values())
    assert "tidybot" not in listed


def test_what_is_particular_comes_before_what_everyone_says(demo):
    order = [entry.word for entry in demo.words()]
    assert order.index("ragebait") < order.index("tbh") and not {"lol", "tbh"} & set(order[:10])


def test_an_entry_has_examples_related_words_and_a_trend(demo):
    entry = demo.explain("Rizz")
    assert entry.count == 10 and entry.trend.first_seen >= datetime.date(2023, 1, 1)
    assert entry.related and entry.examples
    assert all(example[example.start : example.end].lower() == "rizz" for example in entry.examples)


def test_forms_share_a_headword_and_keep_their_rows(cli, demo, demo_path):
    assert demo.explain("yeeted").headword == demo.explain("yeet").headword == "yeet"
    assert "yeet (yeeted" in cli("words", demo_path, "--limit", 200).out
    rows = [json.loads(line) for line in cli("words", demo_path, "--format", "jsonl").out.splitlines()]
    assert [row["word"] for row in rows] == [entry.word for entry in demo.words()]
    sheet = list(csv.DictReader(io.StringIO(cli("words", demo_path, "--format", "csv").out)))
    assert [row["word"] for row in sheet] == [row["word"] for row in rows]


def test_filters_and_orders(demo):
    assert {entry.category for entry in demo.words(category="name")} == {"name"}
    counts = [entry.count for entry in demo.words(sort="count", limit=10)]
    assert len(counts) == 10 and counts == sorted(counts, reverse=True)
    with pytest.raises(neolex.InputError, match="no category 'slang'"):
        demo.words(category="slang")


def test_explain_prints_evidence_and_json(cli, demo_path):
    assert re.search(
        r"(meaning|maybe) +loot desert .*\n +- splits into loot \+ desert",
        cli("explain", "lootdesert", "-m", demo_path).out,
    )
    row = json.loads(cli("explain", "tmrw", "-m", demo_path, "--format", "jsonl").out)
    assert (row["word"], row["meanings"][0]["text"]) == ("tmrw", "tomorrow")
    assert row["trend"]["first_seen"] and row["examples"] and row["related"] and row["cluster"]["words"]


def test_explain_prints_no_empty_guess_and_no_label_after_a_label(cli, demo, demo_path):
    out = cli("explain", "rizz", *(entry.word for entry in demo.words()[:15]), "-m", demo_path).out
    assert ", 0.00)" not in out and ": from the built-in model:" not in out
    assert "the known ones are from the built-in model: " in out


def test_users_text_cannot_steer_the_terminal(cli):
    out = cli("explain", "[bold]x\x1b[2J").out
    assert "\x1b" not in out and "[bold]x" in out


def test_the_same_settings_give_the_same_model(demo, tmp_path):
    again = neolex.build(POSTS, tmp_path / "again", workers=2)
    assert again.parts.store.all() == demo.parts.store.all()
    assert (again.space.stored == demo.space.stored).all()
    assert [cluster.words for cluster in again.clusters][:200] == [cluster.words for cluster in demo.clusters][:200]


def test_without_examples_no_post_or_handle_is_stored(tmp_path, found_in):
    posts = [f"{start} glorpy thing" for start in ("a", "the", "my", "this")]
    posts.append("@sekrit_handle the glorpy zebra buried marmalade beneath Wexlorth chapel")
    shared = neolex.build(posts, tmp_path / "shared", examples=False)
    assert shared.explain("glorpy").count == 5 and not shared.explain("glorpy").examples
    assert not found_in(shared.path, [b"sekrit_handle", b"wexlorth", b"zebra buried"])
    [example] = [e for e in neolex.build(posts, tmp_path / "own").explain("glorpy").examples if "zebra" in e]
    assert example.startswith("@user the glorpy")


@pytest.mark.parametrize("preset", ["paper", "baseline"])
def test_the_presets_rank_by_the_papers_scores(tmp_path, preset):
    draw = random.Random(0)
    nouns = ["dog", "cat", "team", "teacher", "movie", "game", "song", "car", "house", "friend", "city", "book"]
    frames = ["the {} is {} better than the {}", "my {} will {} beat your {}", "that {} was {} near a {}"]
    posts = [
        draw.choice(frames).format(draw.choice(nouns), draw.choice(["probably", "probly"]), draw.choice(nouns))
        for _ in range(3000)
    ]
    model = neolex.build(posts, tmp_path / "model", preset=preset, entities=False)
    best = model.explain("probly").meanings[0]
    assert best.text == "probably" and "Zalmout" in best.evidence[0]
    assert model.normalize("the dog is probly better").text == "the dog is probably better"


def test_an_unknown_setting_is_named(tmp_path):
    with pytest.raises(TypeError, match="min_cout"):
        neolex.build(["hi"], tmp_path / "model", min_cout=3)


def test_the_built_in_model_answers_and_is_fit_to_ship():
    model = neolex.load(glossary=False)
    assert model.explain("prolly").meanings[0].text == "probably"
    assert [model.explain(word).category for word in ("obama", "porque", "house")] == ["name", "foreign", "standard"]
    assert not model.explain("prolly").examples and model.explain("prolly").trend is None
    assert sum(path.stat().st_size for path in BUILTIN.rglob("*") if path.is_file()) <= 30_000_000
    assert not [key for key in model.space.keys if key.startswith(("@", "u/", "r/"))]


def test_queries_import_nothing_heavy(demo_path):
    script = (
        "import sys, neolex; model = neolex.load(sys.argv[1]); model.explain('blorpish').row(); model.words();"
        "model.normalize('c u tmrw'); print(*{'numba', 'scipy', 'pyarrow', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", script, demo_path], capture_output=True, check=True).stdout == b"\n"
