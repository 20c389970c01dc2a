"""The steps of Zalmout et al.'s filter (2019, sections 3 and 5.2), each as a rule that excludes words."""

from __future__ import annotations

from collections.abc import Sequence

from neolex.corpus.store import Corpus
from neolex.detect.detector import Detector
from neolex.detect.evidence import Evidence
from neolex.detect.exclusions import Rule
from neolex.detect.rules import chosen, list_rule, own_lists
from neolex.detect.usage import candidates, usage_evidence
from neolex.english.wordlists import wordlists
from neolex.english.wordnet import wordnet
from neolex.labels import Category
from neolex.ngrams.model import LanguageModel
from neolex.settings import Settings
from neolex.vectors.space import Space


def filter_evidence(corpus: Corpus, space: Space, settings: Settings, base: Detector | None) -> Evidence:
    """The filter has no use for vectors or a base."""
    return usage_evidence(corpus, candidates(corpus.vocabulary), settings.seed, settings.workers)


def filter_rules(corpus: Corpus, language_model: LanguageModel, settings: Settings) -> list[Rule]:
    words = [corpus.vocabulary.words[i] for i in candidates(corpus.vocabulary).tolist()]
    return [*english_lists(language_model, settings), *own_lists(settings), *too_rare(corpus, words, settings)]


def english_lists(language_model: LanguageModel, settings: Settings) -> list[Rule]:
    """The dictionary stands in for NLTK's word list, and the reference text for Gigaword."""
    lemmas = {lemma for synset in range(len(wordnet())) for lemma in wordnet().lemmas(synset) if " " not in lemma}
    names = [lemma.lower() for lemma in lemmas if not lemma.islower()]
    rules = [
        list_rule("the dictionary", wordlists().by_frequency),
        list_rule("WordNet", [lemma for lemma in lemmas if lemma.islower()]),
        Rule(Category.NAME, "It or its stem is a name in WordNet.", names, by_stem=True),
    ]
    if settings.reference:
        commonest = language_model.commonest(settings.canonical_words)
        rules.append(list_rule(f"the {len(commonest):,} commonest words of the reference text", commonest))
    return rules


def too_rare(corpus: Corpus, words: Sequence[str], settings: Settings) -> list[Rule]:
    """Foreign posts are set aside by a vote of their words, where the paper runs langdetect."""
    vocabulary, least = corpus.vocabulary, settings.count_threshold(corpus.tokens)
    ids = [vocabulary.index[word] for word in words]
    counts, english = vocabulary.counts[ids], vocabulary.english[ids]
    foreign, rare = 2 * english < counts, english < least
    return [
        Rule(Category.FOREIGN, "Used mostly in posts in another language.", chosen(words, foreign)),
        Rule(
            Category.TYPO,
            f"Used fewer than {least} times in English posts, so taken for a misspelling.",
            chosen(words, rare),
        ),
    ]
