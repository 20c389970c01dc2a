from itertools import permutations

import numpy as np
import pytest

from neolex.evaluate.clusters import score_clusters, share_with_synonym
from neolex.evaluate.splits import rank_correlation
from neolex.metrics.clusters import chance_overlap, cluster_split_score, fleiss_kappa, overlap

RELATED = {"a": {"b", "x", "y"}, "b": {"a"}, "c": set(), "d": {"a", "e"}, "e": {"e"}}


def test_precision_and_recall_count_the_word_itself():
    found = overlap([["a", "b", "c"], ["d", "e"]], RELATED)
    assert found.by_word() == pytest.approx(((2 / 3 + 2 / 3 + 1 / 3 + 1 + 1 / 2) / 5, (2 / 4 + 1 + 1 + 2 / 3 + 1) / 5))
    assert found.by_cluster() == pytest.approx(((5 / 9 + 3 / 4) / 2, (5 / 6 + 5 / 6) / 2))


def test_chance_is_the_mean_over_every_way_to_deal_the_words():
    dealt = [overlap([order[:3], order[3:]], RELATED) for order in permutations(RELATED)]
    chance = chance_overlap([["a", "b", "c"], ["d", "e"]], RELATED)
    assert chance.by_word() == pytest.approx(np.mean([each.by_word() for each in dealt], axis=0))
    assert chance.by_cluster() == pytest.approx(np.mean([each.by_cluster() for each in dealt], axis=0))


def test_wordnet_scores_and_coverage():
    by_word, _ = score_clusters([["Sofa", "couch"], ["glorpy", "tulip"]], unclustered=["zzq"])
    assert by_word["precision"] == 0.75 > by_word["chance_precision"] > 0.5
    assert (by_word["words"], by_word["unclustered"], by_word["missing_from_resource"]) == (5, 1, 2)


def test_an_inflection_is_no_synonym():
    assert share_with_synonym([["sofa", "couch"], ["tulip", "tulips"]]) == 0.5


def test_an_intact_cluster_divides_by_one():
    assert cluster_split_score(3, 1) == pytest.approx(1 / (1 + np.exp(-3)))
    assert cluster_split_score(4, 4) == pytest.approx(0.731, abs=1e-3)


def test_kappa():
    # Observed agreement is (1 + 1 + 1/3) / 3, and chance agreement (5/9)^2 + (4/9)^2.
    answers = [[1, 1, 1], [2, 2, 2], [1, 1, 2]]
    assert fleiss_kappa(answers) == pytest.approx((7 / 9 - 41 / 81) / (1 - 41 / 81))
    assert fleiss_kappa([*answers, [1, 2], [3]]) == fleiss_kappa(answers)
    assert fleiss_kappa([[1], [2]]) is None and fleiss_kappa([[1, 1], [1, 1]]) is None


def test_holding_size_equal_can_reverse_a_correlation():
    precision, score, size = [0.5, 0.6, 0.1, 0.2], [0.8, 0.85, 0.95, 0.99], [3, 3, 9, 9]
    assert rank_correlation(precision, score) == pytest.approx(-0.6)
    assert rank_correlation(precision, score, size) == pytest.approx(1)
    assert rank_correlation([0.5], [0.8]) is None
