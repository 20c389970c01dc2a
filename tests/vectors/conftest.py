"""A made-up language in which we know which words belong together."""

import random

import pytest

from neolex.corpus.build import corpus_of
from neolex.corpus.phrases import find_phrases
from neolex.corpus.pieces import learn_pieces
from neolex.paper.stages import RECIPES
from neolex.settings import Settings
from neolex.vectors.build import train_space

TOPICS = {
    "pets": ("dog cat puppy kitten rabbit hamster", "feed pet groom adopt", "furry playful sleepy tame"),
    "food": ("pizza burger pasta salad noodles soup", "cook eat order taste", "spicy salty crispy fresh"),
    "cars": ("truck sedan van jeep scooter tractor", "drive park repair tow", "rusty fast dented electric"),
    "music": ("guitar piano violin drum flute banjo", "tune strum practice hear", "loud mellow acoustic brassy"),
}
FILLERS = "today again now maybe later often here there soon too anyway really always then still outside"


def _posts(count, seed=0, **extra_nouns):
    draw = random.Random(seed)
    posts = []
    for number in range(count):
        topic = draw.choice(list(TOPICS))
        nouns, verbs, adjectives = map(str.split, TOPICS[topic])
        noun = draw.choice(nouns + extra_nouns.get(topic, "").split())
        before, after = draw.sample(FILLERS.split(), 2)
        subject, article = draw.choice(["we", "they", "you", "i"]), draw.choice(["the", "a", "my", "that"])
        words = [before, subject, draw.choice(verbs), article, draw.choice(adjectives), noun, after]
        posts.append(" ".join(words + ["ice cream"] * (topic == "food" and number % 5 == 0)) + ".")
    return posts


@pytest.fixture(scope="session")
def posts():
    """posts(count, seed, pets="doggo") uses the extra noun wherever that topic's nouns go."""
    return _posts


@pytest.fixture(scope="session")
def nouns():
    return {topic: words[0].split() for topic, words in TOPICS.items()}


@pytest.fixture(scope="session")
def make_space(tmp_path_factory):
    def make(texts, base=None, **given):
        folder, settings = tmp_path_factory.mktemp("space"), Settings.of(**{"workers": 1, "dimensions": 24} | given)
        corpus = corpus_of(texts, folder / "corpus", settings)
        phrases = find_phrases(corpus, settings, folder / "phrases")
        pieces = learn_pieces(corpus, settings, folder / "pieces")
        return train_space(corpus, phrases, pieces, settings, folder / "vectors", base, RECIPES[settings.preset])

    return make


@pytest.fixture(scope="session")
def space(make_space):
    return make_space(_posts(4000, pets="doggo"), phrase_threshold=1.0)


@pytest.fixture(scope="session")
def topic_of(nouns):
    """The topic whose nouns are closest to a vector."""

    def closest(space, vector):
        return max(nouns, key=lambda topic: (space.rows(space.ids(nouns[topic])) @ vector).mean())

    return closest
