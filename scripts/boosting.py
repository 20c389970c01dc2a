"""Turns CatBoost models into the arrays that the package ships."""

import json
import tempfile
from pathlib import Path

import numpy as np

from neolex.learning.forests import Forest


def to_forest(models, names) -> Forest:
    """The mean of fitted CatBoost models with symmetric trees of depth 8 or less and the default NaN handling."""
    trees, bias = [], 0.0
    for model in models:
        with tempfile.TemporaryDirectory() as folder:
            model.save_model(f"{folder}/model.json", format="json")
            stored = json.loads(Path(folder, "model.json").read_text())
        scale, offsets = stored["scale_and_bias"]
        bias = bias + np.array(offsets) / len(models)
        trees += [(tree["splits"] or [], np.array(tree["leaf_values"]) * scale) for tree in stored["oblivious_trees"]]
    depth = max(len(splits) for splits, _ in trees)
    features = np.zeros((depth, len(trees)), np.int16)
    borders = np.full((depth, len(trees)), np.inf, np.float32)
    leaves = np.zeros((len(trees), 2**depth, len(trees[0][1]) >> len(trees[0][0])), np.float32)
    for tree, (splits, values) in enumerate(trees):
        for level, split in enumerate(splits):
            features[level, tree], borders[level, tree] = split["float_feature_index"], split["border"]
        leaves[tree, : 2 ** len(splits)] = values.reshape(2 ** len(splits), -1) / len(models)
    leaves[0] += bias
    return Forest(tuple(names), features, borders, leaves)
