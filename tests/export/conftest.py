import shutil

import pytest

import neolex

MEANINGS = {
    "tmrw": ("tomorrow", "respelling"),
    "#tbt": ("throwback thursday", "initialism"),
    ":/": ("doubt", "novel"),
    "<3": ("love", "novel"),
    "=1+1": ("=cmd|' /C calc'!A0", "novel"),
    "<script>": ('"a" & <b>\'; --', "novel"),
    "markupy": ("<r><t>a & b</r>", "novel"),
    "escapy": ("a _x0041_ b", "novel"),
    "1e5": ("100000", "novel"),
    "a,b=>c\\d": ("one, two => three", "respelling"),
    "samism": ("what @sam_k and u/samuel say, per sam@example.org", "novel"),
    "ragebait": ("rage bait", "compound"),
    "doggo": ("dog", "novel"),
    "runn": ("run", "respelling"),
    "hyuge": ("huge", "respelling"),
    "arr": ("are", "respelling"),
    "hahaha": ("laughter", "novel"),
    "drumpf": ("trump", "nickname"),
}


@pytest.fixture(scope="session")
def model(demo_path, tmp_path_factory):
    """The sample model, with reviews that are hard to export."""
    model = neolex.load(shutil.copytree(demo_path, tmp_path_factory.mktemp("exports") / "model"))
    for word, (meaning, kind) in MEANINGS.items():
        model.reviews.decide(word, "define", "coinage", meaning, kind, reviewer="Ines Okafor")
    return model
