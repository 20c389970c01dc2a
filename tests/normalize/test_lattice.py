import random
from itertools import product

import numpy as np
import pytest

from neolex.ngrams.model import END, NOTHING, START
from neolex.ngrams.walker import OPENING, Walker
from neolex.normalize.lattice import decode

TEXT = "you your are the to too go going i see it is a dog of"


@pytest.mark.parametrize("seed", range(25))
def test_viterbi_and_posteriors_agree_with_exhaustive_search(model, seed):
    language_model, draw = model.language_model, random.Random(seed)
    words, weight = [*language_model.ids(TEXT.split()).tolist(), NOTHING], draw.choice([0.8, 1.0])
    columns = [
        [(tuple(draw.choices(words, k=draw.randint(1, 3))), draw.uniform(-5, 5)) for _ in range(draw.randint(1, 3))]
        for _ in range(draw.randint(1, 5))
    ] + [[((END,), 0.0)]]

    paths, scores = list(product(*(range(len(arcs)) for arcs in columns))), []
    for path in paths:
        arcs = [column[arc] for column, arc in zip(columns, path, strict=True)]
        ids = np.array([NOTHING, START, *(word for its, _ in arcs for word in its)])
        scores.append(
            sum(score for _, score in arcs) + weight * language_model.logprob(ids[:-2], ids[1:-1], ids[2:]).sum()
        )
    shares = np.exp(np.array(scores, float) - np.logaddexp.reduce(scores))

    best, posteriors = decode(columns, Walker(language_model), OPENING, weight)
    assert scores[paths.index(tuple(best))] == pytest.approx(max(scores), abs=1e-3)
    for at, found in enumerate(posteriors):
        assert found == pytest.approx(np.bincount([path[at] for path in paths], shares), abs=1e-3)
