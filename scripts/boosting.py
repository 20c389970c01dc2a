"""Training forests with CatBoost, and turning them into the arrays that the package ships."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from catboost import CatBoostClassifier

from neolex.learning.forests import Forest

DEFAULTS = {"depth": 6, "border_count": 48, "rsm": 0.25, "l2_leaf_reg": 10}


def fit(rows, answers, names, weights=None, baseline=None, **options) -> Forest:
    """With a `baseline`, the forest's scores are to be added to it."""
    model = CatBoostClassifier(verbose=False, allow_writing_files=False, thread_count=2, **DEFAULTS | options)
    return to_forest(model.fit(rows, np.asarray(answers, int), sample_weight=weights, baseline=baseline), names)


def to_forest(model, names) -> Forest:
    """For a model with symmetric trees of depth 8 or less, and the default handling of NaN."""
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(f"{folder}/model.json", format="json")
        stored = json.loads(Path(folder, "model.json").read_text())
    scale, bias = stored["scale_and_bias"]
    trees = [(tree["splits"] or [], np.array(tree["leaf_values"]) * scale) for tree in stored["oblivious_trees"]]
    depth = model.get_param("depth")
    features = np.zeros((depth, len(trees)), np.int16)
    borders = np.full((depth, len(trees)), np.inf, np.float32)
    leaves = np.zeros((len(trees), 2**depth, len(bias)), np.float32)
    for tree, (splits, values) in enumerate(trees):
        for level, split in enumerate(splits):
            features[level, tree], borders[level, tree] = split["float_feature_index"], split["border"]
        leaves[tree, : 2 ** len(splits)] = values.reshape(2 ** len(splits), -1)
    leaves[0] += bias
    return Forest(tuple(names), features, borders, leaves.astype(np.float16).astype(np.float32))  # halves the file


def mean_of(forests) -> Forest:
    return replace(
        forests[0],
        features=np.hstack([forest.features for forest in forests]),
        borders=np.hstack([forest.borders for forest in forests]),
        leaves=np.vstack([forest.leaves for forest in forests]) / len(forests),
    )
