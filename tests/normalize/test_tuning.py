import json
import random
import shutil

import numpy as np
import pytest

import neolex
from neolex.errors import InputError
from neolex.evaluate.normalize import evaluate_normalize
from neolex.meanings.similarity_scores import as_meanings
from neolex.normalize.annotations import read_annotations
from neolex.paper.weights import fit_weights, with_weights
from neolex.senses.candidates import Term

BRITISH = "colour flavour labour humour neighbour rumour harbour vapour armour odour favour vigour"
FRAMES = ["i like the {} here", "what a {} u have", "bruh that {} is new", "so tmrw the {} goes", "rt @sam : nice {}"]
NORMALS = {"u": "you", "bruh": "brother"}


def house_style(word):
    """A convention of its own: American spelling, "brother", and "tmrw" left alone."""
    return NORMALS.get(word, word.replace("our", "or") if len(word) > 4 else word)


def multilexnorm(posts):
    return "".join("".join(f"{word}\t{house_style(word)}\n" for word in post.split()) + "\n" for post in posts)


@pytest.fixture(scope="module")
def tuned(demo, tmp_path_factory):
    folder, draw = tmp_path_factory.mktemp("tuning"), random.Random(0)
    words = [*BRITISH.split(), "behaviour", "saviour", "splendour", "rigour", "valour", "tumour", "parlour", "clamour"]
    posts = [
        draw.choice(FRAMES).format(word)
        for word in [*words, *["dog", "house", "game", "song"] * 30, "four", "sour", "pour", "your", "our", "dour"]
    ]
    draw.shuffle(posts)
    (folder / "train.norm").write_text(multilexnorm(posts))
    return demo.tune(folder / "train.norm", folder / "model")


def test_conventions_override_ours_and_keep_the_writers_case(tuned, demo):
    assert tuned.normalize("Bruh, see u tmrw").text == "Brother, see you tmrw"
    assert demo.normalize("see u tmrw").text == "see you tomorrow"


def test_a_rule_carries_over_to_unseen_words(tuned):
    [edit] = tuned.normalize("i like the candour here").edits
    assert (edit.replacement, edit.source) == ("candor", "tuned")
    assert not tuned.normalize("i like the tour here").edits


def test_what_the_data_never_showed_is_normalized_as_before(tuned):
    assert tuned.normalize("it is prolly fine").text == "it is probably fine"


def test_a_tuned_model_loads_again_and_leaves_text_whole(tuned):
    text = "\U0001f525 bruh\r\n\n> bruh\n#bruh  u"
    result = neolex.load(tuned.path).normalize(text)
    assert result.text == "\U0001f525 brother\r\n\n> bruh\n#bruh  you" and result.undo() == text
    assert tuned.normalize("").text == ""


def test_a_few_sentence_pairs_are_enough(demo, tmp_path):
    pairs = [
        ("omw, grab the zorp pls", "on my way, grab the projector please"),
        ("the web site is up", "the website is up"),
    ]
    model = demo.tune(iter(pairs), tmp_path / "model")
    assert model.normalize("is the zorp on our web site tmrw").text == "is the projector on our website tomorrow"


def test_word_pairs_always_apply_but_context_still_guards_ordinary_words(demo, tmp_path):
    model = demo.tune({"mum": "mom", "tmrw": "tmrw", "2": "to", "sf": "San Francisco"}, tmp_path / "model")
    assert model.normalize("u need 2 call mum in sf tmrw").text == "you need to call mom in San Francisco tmrw"
    assert model.normalize("I have 2 cats").text == "I have 2 cats"


def test_tuning_cannot_teach_an_insult(demo, tmp_path):
    model = demo.tune([("fork", "fuck"), *[("oh shoot man", "oh shit man")] * 20], tmp_path / "model")
    assert not model.normalize("fork oh shoot man", min_confidence=0).edits
    assert model.manifest.tuning.refused == 2


def test_a_review_outranks_tuning(tuned, tmp_path):
    model = neolex.load(shutil.copytree(tuned.path, tmp_path / "model"))
    model.reviews.define("bruh", "friend", kind="respelling")
    assert model.normalize("bruh that is new").text == "friend that is new"


@pytest.mark.parametrize(
    ("raw", "normal", "expected"),
    [
        ("idk if ur gonna come", "I don't know if you're going to come.", "I don't know|if|you're|going to|come"),
        ("c u l8r", "see you later", "see|you|later"),
        ("go to morrow ok", "go tomorrow ok", "go|tomorrow||ok"),
        ("lol that is fine", "that is fine", "lol|that|is|fine"),
    ],
)
def test_sentences_are_aligned_word_by_word(raw, normal, expected):
    assert "|".join(row.normal for row in read_annotations([(raw, normal)])[0].rows) == expected


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("pairs.csv", "\ufeffnormal,raw\r\nyou,u\r\nare,r\r\n".encode()),
        ("pairs.csv", b"u;you\nr;are\n"),
        ("pairs.txt", "u\tyou\n\nr\tare\n".encode("utf-16")),
        ("pairs.jsonl", b'{"raw": "u", "normal": "you"}\n{"raw": "r", "normal": "are"}\n'),
    ],
)
def test_pair_files_as_people_save_them(name, data, tmp_path):
    (tmp_path / name).write_bytes(data)
    found = [(pair.text, pair.rows[0].normal, pair.in_context) for pair in read_annotations(tmp_path / name)]
    assert found == [("u", "you", False), ("r", "are", False)]


@pytest.mark.parametrize(
    ("text", "message"), [("", "gold.norm"), ("u\nr\n", "no second column"), ("u\tyou\nr\tare\tx\n", "line 2")]
)
def test_a_bad_file_gets_one_line_and_no_model(text, message, cli, demo_path, tmp_path):
    (tmp_path / "gold.norm").write_text(text)
    ran = cli("tune", tmp_path / "gold.norm", "-m", demo_path, "-o", tmp_path / "model")
    assert ran.code == 1 and message in ran.err and ran.err.count("\n") == 1
    assert not (tmp_path / "model").exists()


def test_bad_pairs_from_python(demo, tmp_path):
    with pytest.raises(InputError, match="pair 2"):
        demo.tune([("u", "you"), ("r", None)], tmp_path / "model")


GOLD = 'see\tsee\nu\tyou\nto\ttomorrow\nmorrow\t\n"\t"\n\ntmrw\ttmrw\nzzq\tsleep\nppl\tperson\nthx\tthanks\n'


def test_scores_count_each_outcome(model, tmp_path):
    (tmp_path / "gold.norm").write_text(GOLD)
    scores = evaluate_normalize(model, tmp_path / "gold.norm")
    found = scores.all_rows
    assert (found.err, found.precision, found.recall) == pytest.approx((3 / 6, 4 / 6, 4 / 6))
    assert {error["raw"]: error["error"] for error in scores.errors} == {
        "tmrw": "needless",
        "zzq": "missed",
        "ppl": "wrong",
    }
    assert 0 < scores.bleu < 100


def test_rows_whose_gold_is_a_slur_are_scored_apart(model):
    scores = evaluate_normalize(model, [(["u", "fgt"], ["you", "faggot"])])
    assert (scores.all_rows.err, scores.without_slurs.err) == (0.5, 1.0)


def test_tune_then_evaluate_on_the_command_line(cli, demo_path, tmp_path):
    (tmp_path / "gold.norm").write_text(multilexnorm(["bruh see u tmrw"] * 5))
    assert cli("tune", tmp_path / "gold.norm", "-m", demo_path, "-o", tmp_path / "model").code == 0
    before = cli("evaluate", "normalize", tmp_path / "gold.norm", "-m", demo_path, "--errors")
    assert "needless" in before.out and "tomorrow" in before.out
    after = cli("evaluate", "normalize", tmp_path / "gold.norm", "-m", tmp_path / "model", "--format", "jsonl")
    assert json.loads(after.out.splitlines()[0])["err"] == 100


def test_the_papers_weights_are_tuned_and_applied():
    table = {
        "kat": {"dog": [0.9, 0.2, 0.2], "cat": [0.1, 0.2, 0.8]},
        "dawg": {"cat": [0.9, 0.1, 0.1], "dog": [0.1, 0.1, 0.6]},
    }

    def scored(word, also):
        return {text: np.array(scores) for text, scores in table[word].items()}

    def terms(keys):
        return [Term.of(key, "variant", 1.0, 10, as_meanings(scored(key, ()), np.ones(3), 1)) for key in keys]

    semantic, _, phonetic = weights = fit_weights([("kat", "cat"), ("dawg", "dog")], terms, scored, (1, 1, 1))
    assert phonetic > 1.6 * semantic
    assert terms(["dawg"])[0].meanings[0].text == "cat"
    assert with_weights(terms, scored, weights)(["dawg"])[0].meanings[0].text == "dog"
    assert fit_weights([("kat", "cat")], terms, scored, (1, 1, 0))[2] == 0
