"""Candidates from WordNet, which has some older slang (telly, spliff) that the dictionary leaves out."""

from neolex.english.inflection import inflect, uninflect
from neolex.english.wordlists import wordlists
from neolex.english.wordnet import wordnet
from neolex.meanings.candidates import Search
from neolex.meanings.clues import Clue

_SENSES = 3
_KEPT = 4


def synonyms(search: Search) -> None:
    for base, ending in [(search.form, ""), *uninflect(search.form)]:
        if not wordlists().level(base) or base in wordlists().standard:
            continue
        lexicon = wordnet()
        senses = lexicon.synsets(base)[:_SENSES]
        broader = [other for sense in senses for other in lexicon.hypernyms(sense)]
        for clue, synsets in ((Clue.SYNONYM, senses), (Clue.HYPERNYM, broader)):
            lemmas = {lemma.lower() for synset in synsets for lemma in lexicon.lemmas(synset)}
            known = search.targets.ids(lemma for lemma in lemmas - {base} if lemma in search.targets.index)
            for rank, text in enumerate(search.best_texts(known, _KEPT), 1):
                if (inflected := inflect(text, ending)) in search.targets.index:
                    search.add(inflected, clue, rank)
        if senses:
            return
