import random

import pytest

from neolex.corpus.search import search

CHAT = ["lol", "gg", "Pog", "lol", "no way"]


def rows_of(count, start=0, **fields):
    """Short posts that differ, and shorter ones that many people write. `fields` are functions of the row's number."""
    return [
        {"text": CHAT[n % 5] if n % 3 == 0 else f"post {n}", **{name: of(n) for name, of in fields.items()}}
        for n in range(start, start + count)
    ]


LAYOUTS = {
    "text alone": {},
    "days": {"created": lambda n: f"2024-01-{1 + n // 20:02}"},
    "times": {"created": lambda n: f"2024-01-01T10:{n // 60:02}:{n % 60:02}Z"},
    "ids": {"id": lambda n: f"t1_{n}"},
}


def texts(store):
    return sorted(store.texts(range(len(store))))


@pytest.mark.parametrize("fields", LAYOUTS.values(), ids=LAYOUTS)
def test_an_overlapping_post_counts_once_in_any_order(store_of, fields):
    old, new = rows_of(60, **fields), rows_of(90, **fields)
    earlier = store_of(old)
    for seed in range(3):
        random.Random(seed).shuffle(new)
        assert texts(store_of(new, earlier)) == sorted(row["text"] for row in new)
    assert len(store_of(old[::-1][:7], earlier)) == len(old)


@pytest.mark.parametrize("fields", LAYOUTS.values(), ids=LAYOUTS)
def test_the_same_short_post_written_again_is_new(store_of, fields):
    assert len(store_of(rows_of(50, start=50, **fields), store_of(rows_of(50, **fields)))) == 100


def test_one_long_post_is_known_among_many_new_ones(store_of):
    long = {"text": "a post that is much too long for anyone to have written it again by chance"}
    assert len(store_of([*rows_of(50, start=50), long], store_of([long, *rows_of(50)]))) == 101


def test_an_edited_post_is_known_by_its_id_and_time(store_of):
    post = {"text": "first draft", "id": "k7x2a1", "created": "2024-01-01T10:00:00Z"}
    assert texts(store_of([post | {"text": "second draft"}], store_of([post]))) == ["first draft"]
    numbered = post | {"id": "1"}
    assert len(store_of([numbered | {"text": "another file's first row"}], store_of([numbered]))) == 2


def test_an_author_is_recognized_only_by_a_post_that_the_model_has(store_of):
    def post(number, author):
        return {"text": f"glorpy {number}", "id": str(number), "author": author, "community": "a"}

    earlier = store_of([post(1, "ann"), post(2, "bo")])
    linked = store_of([post(3, "cy"), post(4, "bo"), post(2, "bo")], earlier)
    assert search(linked, "glorpy").authors.tolist() == [0, 1, 2, 1]
    assert search(store_of([post(4, "bo")], earlier), "glorpy").by("community")[0]["authors"] == 3


@pytest.mark.parametrize("fields", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("first_writer", ["zorblat", "quenwick"])
def test_a_post_that_names_a_writer_counts_once(store_of, fields, first_writer):
    """The earlier model holds the name only if it didn't know it for a writer's."""
    rows = rows_of(41, **fields, author=lambda n: first_writer if n < 40 else "zorblat")
    rows[1]["text"] = "thanks zorblat"
    assert len(store_of(rows, store_of(rows[:40]))) == len(rows)
