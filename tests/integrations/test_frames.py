import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from neolex import InputError
from neolex.integrations import frames
from neolex.integrations.sklearn import TextNormalizer

TEXTS = ["see you tmrw", None, "", "🔥 Tmrw then"]
NORMAL = ["see you tomorrow", None, "", "🔥 Tomorrow then"]


@pytest.mark.parametrize("dtype", [object, "string", "category", None])
def test_pandas_keeps_its_index_and_missing_values(demo, dtype):
    posts = pd.DataFrame({"text": pd.Series(TEXTS, [7, 7, 3, 1], dtype), "id": 1})
    made = frames.normalize(demo, posts)
    assert [None if pd.isna(text) else text for text in made["normalized"]] == NORMAL
    assert list(made.index) == [7, 7, 3, 1] and list(posts.columns) == ["text", "id"]
    edits = frames.edits(demo, posts)
    assert (list(edits.index), list(edits["row"]), list(edits["start"])) == ([7, 1], [0, 3], [8, 2])


def test_each_row_has_its_own_community_though_a_text_is_missing(demo):
    posts = pd.DataFrame({"text": TEXTS, "community": ["dogs", "dogs", None, None]})
    assert frames.normalize(demo, posts, community=posts["community"])["normalized"][3] == NORMAL[3]
    with pytest.raises(InputError, match="3 communities for 4 rows"):
        frames.edits(demo, posts, community=["dogs"] * 3)


def test_polars(demo):
    posts = pl.DataFrame({"body": TEXTS})
    assert frames.normalize(demo, posts, "body")["normalized"].to_list() == NORMAL
    assert frames.normalize(demo, posts["body"], keep=["tmrw"]).equals(posts["body"])
    assert frames.edits(demo, posts, "body")["replacement"].to_list() == ["tomorrow", "Tomorrow"]
    assert frames.edits(demo, posts.clear(), "body").schema == frames.edits(demo, posts, "body").schema


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pd.DataFrame({"body": ["a"]}), "one of 'body'"),
        (pd.DataFrame({"text": ["a", 5]}), "row 1 holds int"),
        (pd.DataFrame({"text": ["a"], "normalized": ["mine"]}), "already has"),
        (pl.LazyFrame({"text": ["a"]}), "collect"),
        (["a"], "not list"),
    ],
)
def test_a_bad_frame_is_explained(demo, data, cause):
    with pytest.raises(InputError, match=cause):
        frames.normalize(demo, data)


def test_the_lexicon_as_a_frame(demo):
    words = demo.words()
    assert list(words.to_pandas()["word"]) == words.to_polars()["word"].to_list() == [entry.word for entry in words]
    assert words[:0].to_polars().schema == words.to_polars().schema
    assert list(words[:0].to_pandas().dtypes) == list(words.to_pandas().dtypes)
    assert words.to_pandas()["first_seen"].dt.year.min() > 2000


def test_the_transformer_in_a_pipeline(demo_path):
    pipeline = clone(make_pipeline(TextNormalizer(demo_path), CountVectorizer(), LogisticRegression()))
    pipeline.fit(["see you tmrw", "see you today"], ["later", "now"])
    pipeline = pickle.loads(pickle.dumps(pipeline))
    assert list(pipeline.predict(["tomorrow", "today"])) == ["later", "now"]
    assert "tomorrow" in pipeline[:-1].get_feature_names_out()
    pipeline.set_params(textnormalizer__keep=["tmrw"]).fit(["see you tmrw", "see you today"], ["later", "now"])
    assert "tmrw" in pipeline[:-1].get_feature_names_out()


def test_the_transformer_gives_back_the_same_container(demo):
    normalizer = clone(TextNormalizer(demo))
    assert normalizer.transform(iter(TEXTS)) == NORMAL
    assert normalizer.fit_transform(np.array([["tmrw", "ok tmrw"]])).tolist() == [["tomorrow", "ok tomorrow"]]
    assert normalizer.fit_transform(pl.DataFrame({"a": TEXTS, "b": TEXTS})).rows() == [(text, text) for text in NORMAL]
    columns = make_column_transformer((normalizer, ["text"]), remainder="passthrough").set_output(transform="pandas")
    made = columns.fit_transform(pd.DataFrame({"text": ["tmrw"], "id": [4]}, index=[9]))
    assert made.to_dict("index") == {9: {"textnormalizer__text": "tomorrow", "remainder__id": 4}}
    for bad in lambda: normalizer.transform("tmrw"), lambda: TextNormalizer(demo, min_confidence=7).fit(TEXTS):
        with pytest.raises(InputError):
            bad()


@pytest.mark.parametrize("container", [list, pd.Series])
def test_a_pipeline_learns_the_same_words_with_pandas_output(demo, container):
    import sklearn
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    from neolex.integrations.sklearn import TextNormalizer

    with sklearn.config_context(transform_output="pandas"):
        pipeline = make_pipeline(TextNormalizer(demo), TfidfVectorizer()).fit(container(["see you tmrw", "good"]))
    assert set(pipeline[-1].vocabulary_) == {"see", "you", "tomorrow", "good"}
    assert TextNormalizer(demo).set_output(transform="pandas").fit_transform(["see you tmrw"]) == ["see you tomorrow"]


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, dict])
def test_normalize_many_refuses_a_whole_table(demo, table):
    posts = table({"text": ["see you tmrw"]})
    with pytest.raises(InputError, match="give one column"):
        demo.normalize_many(posts)
    assert [result.text for result in demo.normalize_many(posts["text"])] == ["see you tomorrow"]
