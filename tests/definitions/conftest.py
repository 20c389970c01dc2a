import json
from pathlib import Path

import pytest

import neolex

POSTS = Path(__file__).parents[2] / "examples" / "posts.jsonl"

TERMS = """\ufeffTerm;Meaning;Definition;Part of speech;Labels
brb;bathroom renovation budget;;noun;building
Glorp;;A spill in the lab that nobody owns up to.;n.;"lab, joke"
wfq;weekly forecast query;;;
snib;a small piece of trim that is left over after cutting;;;
dry run;;A day in the lab without coffee.;noun;
canary;;The newest member of the lab.;noun;
flerbles;lab spills;Spills that glow.;noun;
"""

OWN_POSTS = [
    "Zibbing is a slang term for drinking coffee or tea with breakfast.",
    *(f"i love zibbing coffee and tea with my {food} at breakfast" for food in ("toast", "eggs", "bacon", "bagel")),
    *(f"we were zibbing a hot {drink} this morning" for drink in ("coffee", "tea", "latte", "espresso")),
    "who left a glorp on the bench",
    "another glorp in the fume hood",
    *(f"{who} left {what} on the floor" for who in ("he", "she", "i", "we") for what in ("a flerble", "flerbles")),
    "can you run the wfq today",
    *(f"we had a dry run on {day}" for day in ("monday", "tuesday", "friday", "sunday")),
    *(f"ask the canary to {chore}" for chore in ("sweep", "lock up", "call", "wait", "come in", "stop", "go", "help")),
    *(f"{who} flexing" for who in ("bro", "he is just", "ok stop", "lol they be", "why you")),
]


@pytest.fixture(scope="package")
def own(tmp_path_factory):
    """A small model with its user's terms, whose file is gone."""
    folder = tmp_path_factory.mktemp("own")
    terms = folder / "terms.csv"
    terms.write_text(TERMS, "utf-8")
    posts = [json.loads(line)["text"] for line in POSTS.read_text("utf-8").splitlines()[:150]]
    model = neolex.build([*posts, *OWN_POSTS], folder / "model", terms=terms, workers=1)
    terms.unlink()
    return model
