"""Three years of made-up posts on a dozen topics, with known changes planted in them."""

import random

import pytest

from neolex.change.build import track_change
from neolex.change.store import Change
from neolex.corpus.build import corpus_of
from neolex.corpus.indexing import write_posts
from neolex.corpus.phrases import find_phrases
from neolex.corpus.pieces import learn_pieces
from neolex.settings import Settings
from neolex.vectors.build import train_space

TOPICS = [
    line.split()
    for line in """\
soup onion butter garlic oven bread pepper rice noodle cheese sauce flour kettle honey
guitar piano drum chorus melody album singer violin concert rhythm lyric trumpet flute harmony
engine brake tire clutch wheel garage diesel bumper piston sedan highway fuel truck mirror
rose tulip soil seed weed hedge compost shovel blossom lawn fern daisy orchard mulch
goalie referee stadium league coach tackle season trophy penalty striker pitch whistle rookie playoff
loan tax budget wage rent invoice debt pension salary profit deposit mortgage audit refund
fever cough nurse clinic dose bandage surgeon rash vaccine injury tablet therapy ward pulse
cloud thunder breeze frost drizzle storm rainbow fog hail sunshine blizzard humid gale mist
puppy kitten leash collar hamster kennel parrot rabbit paw whisker pony ferret tail groom
novel poem chapter author library essay plot preface sonnet editor fable memoir verse rhyme
shirt jacket sleeve scarf denim button trouser sock blouse zipper wool sweater boot glove
planet comet orbit rocket galaxy lunar meteor nebula telescope eclipse crater solar gravity cosmos""".splitlines()
]
FILLERS = ["the", "a", "and", "with", "of", "is", "was", "my", "that", "it", "for", "some", "very", "on"]
MONTHS = [f"{year}-{month:02}" for year in (2019, 2020, 2021) for month in range(1, 13)]
MISSING = ("2019-06", "2020-09", "2020-10")


@pytest.fixture(scope="session")
def posts():
    rng, posts = random.Random(0), []

    def post(month, *planted, topic=None, community=None):
        words = TOPICS[rng.randrange(len(TOPICS)) if topic is None else topic]
        text = [rng.choice(words if rng.random() < 0.65 else FILLERS) for _ in range(rng.randint(8, 14))]
        if month >= "2020-07":  # "lawn" takes over the uses of "trumpet"
            text = ["lawn" if word == "trumpet" else word for word in text]
        if community == "Chess":
            text = ["kettle" if word == "comet" else word for word in text]
        text.insert(rng.randint(1, len(text) - 1), " ".join(planted))
        community = community or f"town{rng.randrange(60)}"
        posts.append({"text": " ".join(" ".join(text).split()), "created": f"{month}-01", "community": community})

    for month in (month for month in MONTHS if month not in MISSING):
        volume = 3 if month.startswith("2021") else 1
        for _ in range(120 * volume):
            post(month)
        for _ in range(volume):
            for _ in range(3):
                post(month, "steadyword")
                post(month, "zugzwang", topic=11, community="Chess")
                post(month, "touch")
                post(month, "grass")
                post(month, "let")
                post(month, "him")
                post(month, "cook")
            for _ in range(3 * (month >= "2020-04")):
                post(month, "glorpy")
                post(month, "touch grass")
                post(month, "let him cook")
                post(month, "Marla Quenby")
                post(month, "very glorpy")
                bot = f"Your entry number {len(posts)} has been zorbotted and will be checked by a moderator"
                posts.append({"text": bot, "created": f"{month}-01", "community": f"town{rng.randrange(60)}"})
            for _ in range(2 * (month >= "2021-03")):
                post(month, "rizzle")
            for _ in range(6 * (month < "2020-01")):
                post(month, "oldhat")
    for _ in range(12):
        post("2020-02", "threadword threadword", community="gameday")
        post("2020-12", "rizzle", community="baseball")
    post("2019-03", "rareword", community="town7")
    return posts


@pytest.fixture(scope="session")
def music():
    return set(TOPICS[1])


@pytest.fixture(scope="session")
def stages(tmp_path_factory):
    """Runs the stages up to this one, and gives the corpus, phrases, space and change."""

    def run(source, space=None, base=None, **given):
        folder, settings = tmp_path_factory.mktemp("change"), Settings(**{"workers": 2, "dimensions": 32} | given)
        corpus = corpus_of(source, folder / "corpus", settings)
        phrases = find_phrases(corpus, settings, folder / "phrases")
        if space is None:
            pieces = learn_pieces(corpus, settings, folder / "pieces")
            space = train_space(corpus, phrases, pieces, settings, folder / "vectors")
        track_change(corpus, phrases, space, settings, folder / "change", base)
        store = write_posts(corpus, settings, folder / "posts") if settings.examples else None
        return corpus, phrases, space, Change.load(folder / "change", store)

    return run


@pytest.fixture(scope="session")
def built(stages, posts):
    return stages(posts)


@pytest.fixture(scope="session")
def change(built):
    return built[-1]


@pytest.fixture(scope="session")
def rebuild(stages, built):
    """The change part for other posts, with the vectors already trained."""
    return lambda source, **given: stages(source, built[2], **given)[-1]
