import json
import random
from types import SimpleNamespace

import pytest
from scipy.stats import binomtest

import neolex
from neolex import InputError
from neolex.reviews.audits import Audits, Estimate
from neolex.reviews.logbook import Logbook
from neolex.reviews.reviews import Reviews
from neolex.text.tokens import tokenize


def results(model):
    return {estimate.measure: estimate for estimate in model.audits.results()}


@pytest.mark.parametrize(("hits", "total"), [(0, 1), (0, 10), (7, 10), (41, 50), (50, 50)])
def test_intervals_match_scipy(hits, total):
    estimate = Estimate.of("precision", [(int(n < hits), 1) for n in range(total)])
    assert (estimate.low, estimate.high) == pytest.approx(
        binomtest(hits, total).proportion_ci(method="wilson"), abs=1e-6
    )


def test_the_recall_interval_covers_when_words_in_a_post_go_together():
    chance, covered = random.Random(0), 0
    for _ in range(400):
        sizes = chance.choices([1, 2, 6], k=40)
        estimate = Estimate.of("recall", [(size * (chance.random() < 0.7), size) for size in sizes])
        covered += estimate.low <= 0.7 <= estimate.high
    assert covered >= 0.92 * 400


def test_precision_is_of_the_model_before_reviews(model, cli):
    audits, seen = model.audits, []
    assert results(model)["precision"].value is None
    for is_new in True, True, False, None, True:
        seen.append(entry := audits.next_entry())
        audits.judge_entry(entry.word, is_new, entry.meaning and entry.meaning.text, True, "ana")
    assert len({entry.word for entry in seen}) == 5 and not model.reviews.current()
    model.reviews.reject(seen[2].word)
    found = results(model)
    assert (found["precision"].hits, found["precision"].total) == (3, 4)
    assert found["meanings"].total == sum(entry.meaning is not None for entry in seen)

    audits.judge_entry(seen[2].word, True, reviewer="ana")  # she corrects herself
    audits.judge_entry(seen[0].word, False, reviewer="ben")  # a tie
    chosen = next(e.word for e in model.words() if e.word not in {s.word for s in (*seen, audits.next_entry())})
    audits.judge_entry(chosen, True)  # out of turn, so not at random
    row = json.loads(cli("reviews", "audit", model.path, "--format", "jsonl").out.splitlines()[0])
    assert (row["hits"], row["total"]) == (3, 4) and row["low"] < 0.75 < row["high"]


def test_recall_counts_the_marked_words_that_are_listed(model):
    audits, listed = model.audits, {entry.word for entry in model.words()}
    posts, post = 0, audits.next_post()
    while not (new := listed & {token.key for token in tokenize(post)}):
        audits.mark_post(post, [])
        posts, post = posts + 1, audits.next_post()
    missed = next(token.key for token in tokenize(post) if token.key.isalpha() and token.key not in listed)
    with pytest.raises(InputError, match="isn't a word of this post"):
        audits.mark_post(post, ["zzzqx"])
    audits.mark_post(post.replace("\n", "\r\n"), [min(new).upper(), missed])
    found = results(model)
    assert (found["recall"].hits, found["recall"].total, audits.missed()) == (1, 2, [missed])
    assert (found["posts"].hits, found["posts"].total) == (1, posts + 1)
    assert audits.next_post() != post


def test_annotators_share_items_and_make_a_gold_file(model, cli, tmp_path):
    notes = model.annotations
    assert cli("reviews", "gold", model.path).code == 1
    item = notes.next("ana")
    notes.add(item, ["first try"], "ana")
    notes.add(item, ["one", "", "two ", "one"], "ana", "blend")
    assert notes.next("ana") != item == neolex.load(model.path).annotations.next("ben")
    notes.add(item, ["One"], "ben")
    notes.add(item, [], "cy")
    for bad in (item, list("abcdef"), "ana"), (item, ["a"], " "), (item._replace(start=item.start + 1), ["a"], "ana"):
        with pytest.raises(InputError):
            notes.add(*bad)
    assert notes.progress() == {"ana": 1, "ben": 1, "cy": 1}

    assert cli("reviews", "gold", model.path, "-o", gold := tmp_path / "gold.jsonl").code == 0
    assert json.loads(gold.read_text()) == item._asdict() | {
        "kind": "blend",
        "annotations": [["one", "two"], ["One"], []],
    }
    assert item.text[item.start : item.end].lower() == item.word
    assert cli("evaluate", "meanings", gold, "-m", model.path).code == 0


def test_answers_are_undone_only_by_their_giver_and_survive_adoption(model, tmp_path):
    audits, notes = model.audits, model.annotations
    entry, post, item = audits.next_entry(), audits.next_post(), notes.next("Ana")
    audits.judge_entry(entry.word, True, reviewer="Ana")
    audits.mark_post(post, [], "Ana")
    notes.add(item, ["first"], "Ana")
    notes.add(item, ["second"], "ana")
    assert notes.progress() == {"Ana": 1}
    for undo in audits.undo_entry, audits.undo_post, notes.undo:
        with pytest.raises(InputError, match="ben has no answer"):
            undo("ben", 1)
        undo("ANA")
    assert (audits.next_entry(), audits.next_post()) == (entry, post)
    assert [row["annotations"] for row in notes.gold()] == [[["first"]]]
    (copy := Reviews(tmp_path / "copy.sqlite")).adopt(model.reviews)
    assert copy.logbook.answers("annotations", "normalizations") == [('["first"]',)]


def test_an_estimate_says_why_answers_do_not_count(model):
    first, *later = list(model.audits.unjudged_entries())[:4]
    for entry in later:
        model.audits.judge_entry(entry.word, True)
    model.reviews.logbook.add("audited_entries", "nolongerlisted", True, None, None, "ana")
    precision = results(model)["precision"]
    assert precision.value is None
    assert all(part in precision.note for part in ("count yet: 3.", "all count: 1.", "aren't counted: 1."))
    model.audits.judge_entry(first.word, True)
    assert results(model)["precision"].total == 4


def test_a_word_in_a_quotation_can_be_marked(tmp_path):
    post = "> that was so glorpy\n\nwas it"
    audits = Audits(Logbook(tmp_path / "reviews.sqlite"), list, lambda: [SimpleNamespace(text=post)], 0)
    audits.mark_post(post, ["glorpy"])
    assert audits.missed() == ["glorpy"]
