import pickle
from importlib.metadata import entry_points

import pytest

spacy = pytest.importorskip("spacy")
TEXT = "🔥 We are gonna meet tmrw, in Paris."


@pytest.fixture(scope="module")
def nlp(demo_path):
    nlp = pytest.importorskip("en_core_web_sm").load()
    nlp.add_pipe("neolex", config={"model": str(demo_path)})
    return nlp


def test_spacy_finds_the_component_without_an_import():
    assert "neolex" in entry_points(group="spacy_factories").names


def test_in_the_english_pipeline(nlp, demo):
    doc = nlp(TEXT)
    assert doc.text == TEXT and "Paris" in [entity.text for entity in doc.ents]
    assert doc._.neolex_normalized == demo.normalize(TEXT).text == "🔥 We are going to meet tomorrow, in Paris."
    assert [(span.text, span.label_) for span in doc.spans["neolex"]] == [("gonna", "variant"), ("tmrw", "variant")]
    assert [token._.neolex_norm for token in doc[2:7]] == ["are", "going to", "", "meet", "tomorrow"]
    assert (doc[6]._.neolex_meaning, doc[6]._.neolex_confidence > 0.6, doc[5]._.neolex_category) == (
        "tomorrow",
        True,
        None,
    )
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:7])
    assert doc[3]._.neolex_norm == "going to meet tomorrow"


def test_a_word_that_is_explained_but_not_replaced(nlp, demo):
    (token,) = [token for token in nlp("he has no rizz") if token._.neolex_category]
    assert (token._.neolex_norm, token._.neolex_meaning) == ("rizz", demo.explain("rizz").meaning.text)


def test_docs_serialize_and_batches_agree(nlp):
    texts = [TEXT, "", "I have 2 cats"]
    saved = spacy.tokens.DocBin(docs=nlp.pipe(texts), store_user_data=True).to_bytes()
    for text, doc in zip(texts, spacy.tokens.DocBin().from_bytes(saved).get_docs(nlp.vocab), strict=True):
        assert [(t._.neolex_norm, t._.neolex_category) for t in doc] == [
            (t._.neolex_norm, t._.neolex_category) for t in nlp(text)
        ]
    assert not doc._.neolex_words


def test_a_saved_pipeline_works_from_another_folder(demo_path, tmp_path, monkeypatch):
    monkeypatch.chdir(demo_path.parent)
    nlp = spacy.blank("en")
    nlp.add_pipe("neolex", config={"model": demo_path.name, "keep": ["gonna"]})
    nlp.to_disk(tmp_path / "pipeline")
    monkeypatch.chdir(tmp_path)
    for restored in spacy.load("pipeline"), pickle.loads(pickle.dumps(nlp)):
        assert restored(TEXT)._.neolex_normalized == "🔥 We are gonna meet tomorrow, in Paris."


@pytest.mark.filterwarnings("error")
def test_joined_docs_keep_their_normalization(demo_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("neolex", config={"model": str(demo_path)})
    joined = spacy.tokens.Doc.from_docs([nlp("see you tmrw"), nlp(""), nlp("All is well."), nlp(TEXT)])
    assert joined._.neolex_normalized == "see you tomorrow All is well. 🔥 We are going to meet tomorrow, in Paris."
    assert [joined.text[word["start"] : word["end"]] for word in joined._.neolex_edits] == ["tmrw", "gonna", "tmrw"]
    assert [token._.neolex_norm for token in joined if token.text == "tmrw"] == ["tomorrow"] * 2
    assert joined.to_json(underscore=["neolex_normalized"])["_"]["neolex_normalized"] == joined._.neolex_normalized
    assert nlp.make_doc("see you tmrw")._.neolex_normalized is None
