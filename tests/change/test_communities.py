import json
from math import log

import pytest

from neolex.change.rows import trend_rows
from neolex.errors import InputError


@pytest.mark.parametrize("name", ["Chess", "chess", "r/CHESS", "/r/chess"])
def test_a_community_is_known_by_its_own_words(change, name):
    best = change.characteristic(name)[0]
    assert (best.word, best.community) == ("zugzwang", "Chess")
    assert not {"the", "steadyword"} & {usage.word for usage in change.characteristic(name)}


def test_log_odds_by_hand(built, posts, change):
    def words(text):
        return sum(word.isalpha() for word in text.split())

    inside = [post["text"] for post in posts if post["community"] == "Chess"]
    total, here, n = sum(words(post["text"]) for post in posts), sum(map(words, inside)), len(inside)
    prior = total / n
    expected = log((n + 1) / (here + prior - n - 1)) - log(1 / (total - here + prior - 1))
    assert change.characteristic("chess")[0].log_odds == pytest.approx(expected, abs=0.03)


def test_an_unknown_community_gets_near_names(change):
    with pytest.raises(InputError, match="no community 'ches'; the nearest are Chess"):
        change.characteristic("ches")


def test_spread(change):
    local, general = change.communities("zugzwang"), change.communities("steadyword")
    assert (local.first, local.count) == ("Chess", 1)
    assert local.dissemination < 0.1 < 0.8 < general.dissemination < 1.2
    assert change.communities("rizzle").first == "baseball"
    assert change.communities("neverseen") is None


def test_two_files_are_two_communities(tmp_path, posts, rebuild):
    for name, wanted in (("players", True), ("others", False)):
        texts = [post["text"] for post in posts[:2000] if (post["community"] == "Chess") == wanted]
        (tmp_path / f"{name}.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    change = rebuild([tmp_path / "players.jsonl", tmp_path / "others.jsonl"])
    first = trend_rows(change, community="players")[0]
    assert (first["word"], first["takeoff"]) == ("zugzwang", None)
