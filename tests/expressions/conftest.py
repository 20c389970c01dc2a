"""One made-up chat about a made-up election."""

import random

import pytest

import neolex

SAID = [
    "{name} will speak about the harbour tonight",
    "i think that {name} is wrong about the ferry",
    "nobody believes {name} after the debate",
    "why would anyone vote for {name} this year",
    "my sister met {name} on the bus today",
]
AFTER = ["and it shows", "if you ask me", "as usual", "once more", "for some reason", "or so they say", "", ""]
THINGS = ["bread", "rent", "buses", "schools", "parks", "roads", "taxes", "trains", "shops", "wages", "boats", "books"]
PEOPLE = ["Marjorie Keller", "Marjorie", "Marjorie", "Oscar Lindgren", "Oscar", "Edwin Foster", "Edwin"]


def chat():
    pick = random.Random(1).choice

    def about(name):
        return f"{pick(SAID).format(name=name)} {pick(AFTER)} with {pick(THINGS)} and {pick(THINGS)}"

    yield from (about(pick(PEOPLE)) for _ in range(1500))
    for name in ("Slippery Oscar", "Marjory", "Senator Foster", "Darkjorie"):
        yield from (about(name) for _ in range(12))
    for _ in range(150):
        yield pick(["OtterClap", "OtterClap OtterClap OtterClap", f"nice {pick(THINGS)} OtterClap"])
        yield pick(["LOL", "lol", "Lol"])
    for _ in range(40):
        yield "Wombo"
        yield pick(["butter the moon", "Butter the moon!", f"{pick(THINGS)} again, butter the moon"])
        yield "thank you"
        yield f"the ferry subsidy pays for {pick(THINGS)} and {pick(THINGS)} {pick(AFTER)}"
        yield f"claim your prize https://example.org/{pick(THINGS)}"
        yield pick(["bro", "he is just", "ok stop", "lol they be", "why you"]) + " flexing"
        yield f"my aunt cooked the {pick(THINGS)} for an hour in the oven {pick(AFTER)}"
        yield f"the {pick(THINGS)} plan is based on the {pick(THINGS)} report {pick(AFTER)}"
    yield from (about(team) for team in ["Mighty Madrid"] * 45 + ["Atletico Madrid"] * 6)
    yield from (about(name) for name in ["Dave East"] * 30 + ["Middle East", "the Golden Oscar"] * 8)
    yield from (f"{who} do n't like the {pick(THINGS)} , we are gon na go" for who in ["i", "we", "they", "you"] * 3)
    yield from (f"lol i stayed home cause i just hate {thing}" for thing in THINGS[:8])
    yield from (f"Nobody has found the cause of the trouble with {thing}." for thing in THINGS)


@pytest.fixture(scope="package")
def path(tmp_path_factory):
    posts = [{"text": text, "author": f"writer{number % 97}"} for number, text in enumerate(chat())]
    return neolex.build(posts, tmp_path_factory.mktemp("expressions") / "model", workers=1).path


@pytest.fixture(scope="package")
def model(path):
    return neolex.load(path, glossary=False)


@pytest.fixture(scope="package")
def listed(model):
    return {entry.word: entry for entry in model.words()}
