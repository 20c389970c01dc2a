"""The steps of Zalmout et al.'s filter (2019, sections 3 and 5.2), each as a rule that excludes words."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from neolex.corpus.store import Corpus
from neolex.detect.build import save_detector
from neolex.detect.detector import Detector, Meanings
from neolex.detect.exclusions import Rule
from neolex.detect.rules import chosen, list_rule, own_lists
from neolex.detect.usage import candidates, usage_evidence
from neolex.english.wordlists import wordlists
from neolex.english.wordnet import wordnet
from neolex.labels import Category
from neolex.ngrams.model import LanguageModel
from neolex.paper.filter import Filter
from neolex.settings import Settings
from neolex.vectors.space import Space


def filter_words(
    corpus: Corpus,
    space: Space | None,
    language_model: LanguageModel | None,
    meanings: Meanings,
    settings: Settings,
    folder: Path,
    base: Detector | None = None,
) -> Detector:
    """The detection stage, with the arguments of `detect_words`. The filter has no use for vectors or a base."""
    ids = candidates(corpus.vocabulary)
    words = [corpus.vocabulary.words[i] for i in ids.tolist()]
    rules = [*english_lists(language_model, settings), *own_lists(settings), *too_rare(corpus, words, settings)]
    evidence = usage_evidence(corpus, ids, settings.seed, settings.workers)
    return save_detector(Filter, evidence, rules, corpus, meanings, settings, folder)


def english_lists(language_model: LanguageModel | None, settings: Settings) -> list[Rule]:
    """The dictionary stands in for NLTK's word list, and the reference text for Gigaword."""
    lemmas = {lemma for synset in range(len(wordnet())) for lemma in wordnet().lemmas(synset) if " " not in lemma}
    names = [lemma.lower() for lemma in lemmas if not lemma.islower()]
    rules = [
        list_rule("the dictionary", wordlists().by_frequency),
        list_rule("WordNet", [lemma for lemma in lemmas if lemma.islower()]),
        Rule(Category.NAME, "It or its stem is a name in WordNet.", names, by_stem=True),
    ]
    if settings.reference and language_model is not None:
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
