import shutil

import pytest

import neolex
from neolex.export.formats import export

wn = pytest.importorskip("wn")
from wn import lmf, validate  # noqa: E402

# Offsets in Princeton's WordNet 3.0. Debian's copy has others for most verbs and many adjectives.
PRINCETON = {"run": "01926311-v", "huge": "01387319-s", "tomorrow": "15155891-n"}


@pytest.fixture(scope="module")
def path(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("wordnet") / "words.xml"
    export(model, path)
    return path


def extension(path):
    (found,) = lmf.load(path, progress_handler=None)["lexicons"]
    return found


def as_own(synset):
    """A synset that the extension points to, as WordNet itself would declare it."""
    return {"id": synset["id"], "ili": "", "partOfSpeech": synset["id"][-1], "meta": None}


def test_wn_finds_no_fault(path):
    """wn's validator passes over extensions, so it is given the same content as one lexicon."""
    whole = extension(path)
    del whole["extends"]
    whole["synsets"] = [as_own(synset) if synset.get("external") else synset for synset in whole["synsets"]]
    report = validate.validate(whole, progress_handler=None)
    assert len(report) > 10 and {code: check["items"] for code, check in report.items() if check["items"]} == {}


def test_wn_adds_it_to_wordnet(path, tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    added = extension(path)
    synsets = [as_own(synset) for synset in added["synsets"] if synset.get("external")]
    base = {"id": "omw-en", "version": "2.0", "label": "stand-in", "language": "en", "email": "", "license": ""}
    wn.add_lexical_resource({"lmf_version": "1.1", "lexicons": [base | {"meta": None, "synsets": synsets}]}, None)
    wn.add(path, progress_handler=None)
    english = wn.Wordnet(f"omw-en:2.0 {added['id']}")

    def offsets(word):
        return [synset.id.removeprefix("omw-en-") for synset in english.synsets(word)]

    assert PRINCETON["tomorrow"] in offsets("tmrw") and PRINCETON["run"] in offsets("runn")
    assert offsets("hyuge") == [PRINCETON["huge"]]
    assert english.senses("tmrw")[0].metadata()["status"] == "reviewed"
    (dog,) = english.senses("doggo")
    assert dog.metadata()["status"] == "guess" and "chosen by the model" in dog.metadata()["note"]
    for word, meaning in ("arr", "are"), ("drumpf", "trump"), ("hahaha", "laughter"), ("<script>", '"a" & <b>\'; --'):
        assert [synset.definition() for synset in english.synsets(word)] == [meaning]


def test_a_word_keeps_the_part_of_speech_that_its_source_gave(demo_path, tmp_path):
    model = neolex.load(shutil.copytree(demo_path, tmp_path / "model"))
    for word, meaning, pos in ("flingo", "throw", "verb"), ("tosso", "throw", "noun"), ("zorp", "zip about", "verb"):
        model.reviews.decide(word, "define", "coinage", meaning, "novel", pos=pos)
    export(model, path := tmp_path / "words.xml", reviewed=True)
    lemmas = {entry["lemma"]["writtenForm"]: entry["lemma"]["partOfSpeech"] for entry in extension(path)["entries"]}
    assert lemmas == {"flingo": "v", "tosso": "n", "zorp": "v"}
