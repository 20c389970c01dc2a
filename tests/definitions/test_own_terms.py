import gzip
import json
import shutil

import pytest

import neolex
from neolex import InputError


def test_a_table_gives_meanings_and_definitions(own):
    glorp = own.explain("glorp")
    assert glorp.definition.text == "A spill in the lab that nobody owns up to." and glorp.definition.sure
    assert (glorp.meaning.source, glorp.meaning.pos, glorp.meaning.labels) == ("terms", "noun", ("lab", "joke"))
    assert glorp in own.words()
    assert own.explain("wfq").definition.text == "Short for “weekly forecast query”."
    assert own.explain("snib").definition.text.startswith("A small piece of trim")


def test_a_row_with_only_a_definition_shows_no_blank_meaning(own, cli):
    assert "meaning   as defined above  (novel" in cli("explain", "glorp", "-m", own.path).out


def test_a_row_for_an_inflected_form_reaches_its_headword(own):
    base = own.explain("flerble")
    assert (base.meaning.text, base.meaning.source, base.variants) == ("lab spill", "terms", ("flerbles",))
    assert base.definition.text == "The base form of “flerbles”: spills that glow."
    assert own.explain("flerbles").definition.text == "Spills that glow."


def test_they_come_before_the_glossarys_and_stay_without_it(own):
    assert [m.text for m in own.explain("brb").meanings[:2]] == ["bathroom renovation budget", "be right back"]
    assert neolex.load(own.path, glossary=False).explain("brb").meaning.source == "terms"


def test_a_phrase_or_a_dictionary_word_is_listed_where_the_posts_have_it(own):
    for model in (own, neolex.load(own.path, glossary=False)):
        listed = {entry.word: entry.definition.text for entry in model.words()}
        assert listed["dry run"] == "A day in the lab without coffee."
        assert listed["canary"] == "The newest member of the lab."
        assert ("flexing" in listed) == model.glossary


def test_a_sense_with_only_a_definition_can_be_searched_for(own):
    entry = own.explain("canary")
    assert entry.senses[0].key and len(entry.search(entry.senses[0].key)) == entry.senses[0].count


def test_normalize_spells_out_a_term_but_never_splices_a_definition_in(own):
    assert own.normalize("please run the wfq on the glorp").text == "please run the weekly forecast query on the glorp"
    assert "glorp" in own.normalize("who left a glorp here", paraphrase=True).text


def test_an_update_keeps_them(own, tmp_path):
    shutil.copytree(own.path, tmp_path / "model")
    updated = neolex.build(["one more post about the wfq"], tmp_path / "model", update=True)
    assert updated.explain("wfq").meaning.source == "terms"


def test_a_dump_gives_the_informal_senses_of_the_terms_in_the_posts(cli, tmp_path):
    def word(word, pos, *senses, language="en"):
        return {"word": word, "pos": pos, "lang_code": language, "senses": list(senses)}

    lines = [
        {"title": "Glorps", "redirect": "glorp", "pos": "hard-redirect"},
        word("glorp", "verb", {"glosses": ["To slurp noisily at a drink."], "tags": ["slang", "derogatory"]}),
        word("glorp", "noun", {"glosses": ["A fish."]}, language="sv"),
        word("WFQQ", "noun", {"glosses": ["Initialism of a b."], "tags": ["initialism"], "alt_of": [{"word": "a b"}]}),
        word("bench", "noun", {"glosses": ["A long seat."]}, {"glosses": ["Reserve players."], "tags": ["slang"]}),
        word("tbh", "adv", {"glosses": ["Initialism of to be heard."], "alt_of": [{"word": "to be heard"}]}),
        word("unusedword", "noun", {"glosses": ["Nobody wrote this."]}),
    ]
    dump, posts = tmp_path / "dump.jsonl.gz", tmp_path / "posts.txt"
    dump.write_bytes(gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode()))
    posts.write_text("tbh they glorp on the bench\nthe wfqq is late again\n")
    assert cli("build", posts, "-o", tmp_path / "model", "--terms", dump, "--workers", 1).code == 0
    model = neolex.load(tmp_path / "model")
    glorp = model.explain("glorp").definition
    assert (glorp.text, glorp.pos, glorp.labels) == ("To slurp noisily at a drink.", "verb", ("insult",))
    assert (model.explain("wfqq").meaning.text, model.explain("tbh").meaning.text) == ("a b", "to be honest")
    assert [m.definition for m in model.explain("bench").meanings if m.source == "terms"] == ["Reserve players."]
    assert "unusedword" not in model.lexicon.glossary


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "no terms"),
        ("term,meaning\nok,fine\nglorp,\n", "3.*'glorp' has no meaning"),
        ("term,meaning,pos\nglorp,spill,nown\n", "no part of speech 'nown'"),
        ("term,meaning,usage\nglorp,spill,mostly\n", "no usage 'mostly'"),
        ("term,meaning\nglorp,fucking mess\n", "obscenity"),
    ],
)
def test_a_bad_table_fails_before_the_build_starts(tmp_path, table, message):
    (tmp_path / "terms.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        neolex.build(["a post"], tmp_path / "model", terms=tmp_path / "terms.csv")
    assert not (tmp_path / "model").exists()
