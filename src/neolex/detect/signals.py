"""Everything that the classifier is told about a word. No signal says which word it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence, Sized
from os.path import commonprefix

import numpy as np
from rapidfuzz.distance import OSA

from neolex.detect.evidence import Evidence
from neolex.english.affixes import prefix_classes, suffix_classes
from neolex.english.interjections import is_interjection
from neolex.english.offensive import is_obscene
from neolex.english.wordlists import ABBREVIATION, FOREIGN_ZIPF, LEVEL, NAME_LEVEL, ZIPF, wordlists
from neolex.labels import KINDS
from neolex.meanings.meaning import Meaning
from neolex.spelling.letters import letter_signals
from neolex.spelling.speller import Kin

Signals = dict[str, np.ndarray]

MEASURABLE_TOKENS = 1_000_000
"""In less text than this, a word that occurs at all seems common, so its rate is left unknown."""

_SURE = 0.9  # any short new word is one letter from some old one
_SHAPES: dict[str, Callable[[str], Sized]] = {
    "vowels": re.compile("[aeiouy]").findall,
    "digits": re.compile(r"\d").findall,
    "accents": re.compile(r"[^\x00-\x7f]").findall,
    "apostrophes": re.compile("'").findall,
    "stretched": re.compile(r"(.)(?=\1\1)").findall,
    "doubled_end": re.compile(r"(.)\1$").findall,
    "echoes": re.compile(r"(..)(?=\1)").findall,
    "vowel_end": re.compile("[aiou]$").findall,
    "aitches": re.compile("(?<![cgpstw])h").findall,
    "distinct_letters": set,
}


def zipf_of(counts: np.ndarray, tokens: int) -> np.ndarray:
    """log10 of uses per billion tokens."""
    return np.log10(np.maximum(counts, 1) * (1e9 / max(tokens, 1)))


def all_signals(
    words: Sequence[str], kin: Sequence[Kin], evidence: Evidence, meanings: Sequence[Sequence[Meaning]]
) -> Signals:
    """A column for each signal. NaN means unknown."""
    bare = [word.removeprefix("#") for word in words]
    signals = _spelling_signals(bare, kin) | {"hashtag": np.array([word.startswith("#") for word in words])}
    signals |= _usage_signals(evidence, signals["zipf"]) | _meaning_signals(bare, meanings)
    return signals | joint_signals(signals)


def joint_signals(signals: Signals) -> Signals:
    """Signals that tell only together, in cases too rare among the labelled words for the trees to find them."""
    listed = signals["level"] + signals["name_level"] + signals["abbreviation_level"] > 0
    unheard_of = ~listed & (signals["zipf"] + signals["foreign_zipf"] + signals["digits"] + signals["hashtag"] == 0)
    sureness = signals["cased"] / (signals["cased"] + 2)
    spelt_as_said = signals["unstretched_zipf"] + signals["unspoken_zipf"] + signals["stretched"] + signals["echoes"]
    respelt = (spelt_as_said + signals["interjection"] > 0) | (signals["means_respelling"] >= _SURE)
    untitled = ~(signals["title"] >= 0.5)
    return {
        "new_and_titled": unheard_of * sureness * np.nan_to_num(signals["title"]),
        "new_and_lower": unheard_of * sureness * np.nan_to_num(signals["lower"]),
        "new_and_no_respelling": unheard_of * ~respelt * sureness * np.nan_to_num(signals["lower"]),
        "only_in_english_posts": untitled * (signals["foreign_post"] == 0) * signals["zipf"],
        "spoken_ending": untitled & ~listed & (signals["dropped_g"] > 0),
    }


def _spelling_signals(words: Sequence[str], kin: Sequence[Kin]) -> Signals:
    """Shape, word lists and general frequencies: all that is known of a word never seen."""
    facts = wordlists().facts
    own, related = facts(words), dict(zip(Kin._fields, zip(*kin, strict=True), strict=True))
    length = np.array([len(word) for word in words])
    signals = {name: np.array([len(find(word)) for word in words]) for name, find in _SHAPES.items()}
    signals |= letter_signals(words) | {
        "length": length,
        "interjection": np.array([is_interjection(word) for word in words]),
        "dropped_g": np.array([one.unspoken == word + "g" for word, one in zip(words, kin, strict=True)]),
        "obscene": np.array([is_obscene(word) for word in words]),
        "vowels": signals["vowels"] / length,
        "distinct_letters": signals["distinct_letters"] / length,
        "level": own[:, LEVEL],
        "name_level": own[:, NAME_LEVEL],
        "abbreviation_level": own[:, ABBREVIATION],
        "zipf": own[:, ZIPF],
        "foreign_zipf": own[:, FOREIGN_ZIPF],
        "foreign_lead": own[:, FOREIGN_ZIPF] - own[:, ZIPF],
        "plural_zipf": facts([word + "s" for word in words])[:, ZIPF],
        "possessive_zipf": facts([word + "'s" for word in words])[:, ZIPF],
    }
    for name in Kin._fields[:-2]:
        known = facts(related[name]) * np.array([bool(word) for word in related[name]])[:, None]
        signals[f"{name}_zipf"] = known[:, ZIPF]
        if name == "stem":
            signals |= {"stem_level": known[:, LEVEL], "stem_name_level": known[:, NAME_LEVEL]}
    for label in sorted({*prefix_classes().values(), *suffix_classes().values()}):
        signals[label] = np.array([label in (one.suffix, one.prefix) for one in kin])
    signals["shorter_half"] = np.array([min(len(one.left), len(one.right)) for one in kin])
    signals["lookalike_lead"] = np.where(
        signals["lookalike_zipf"] > 0, signals["lookalike_zipf"] - own[:, ZIPF], np.nan
    )
    return signals | _differences("lookalike", words, related["lookalike"])


def _usage_signals(evidence: Evidence, general_zipf: np.ndarray) -> Signals:
    signals = evidence.columns()
    count = evidence.counts.sum(axis=1)
    measurable = (count > 0) & (evidence.tokens >= MEASURABLE_TOKENS)
    rate = np.where(measurable, zipf_of(count, evidence.tokens), np.nan)
    lower = 1 - signals["title"] - signals["upper"] - signals["mixed"]
    careful_lower = 1 - signals["careful_title"] - signals["careful_upper"]
    return signals | {"rate": rate, "excess": rate - general_zipf, "lower": lower, "careful_lower": careful_lower}


def _meaning_signals(words: Sequence[str], meanings: Sequence[Sequence[Meaning]]) -> Signals:
    """The best meaning's confidence and likeness to the word, and the confidence in each kind of meaning."""
    by_kind = np.full((len(words), len(KINDS)), np.nan, np.float32)
    for row, found in enumerate(meanings):
        if found:
            by_kind[row] = 0
            for meaning in found[:3]:
                by_kind[row, KINDS.index(meaning.kind)] += meaning.confidence
    best = [found[0].text.lower() if found else "" for found in meanings]
    return {
        "confidence": np.array([found[0].confidence if found else np.nan for found in meanings]),
        **{f"means_{kind}": column for kind, column in zip(KINDS, by_kind.T, strict=True)},
        "stated": np.array([found[0].stated if found else np.nan for found in meanings]),
        "meaning_zipf": wordlists().facts(best)[:, ZIPF],
        **_differences("meaning", words, best),
    }


def _differences(name: str, words: Sequence[str], others: Sequence[str]) -> Signals:
    """Where and how two spellings differ: slips fall inside a word, and deliberate changes at its ends."""
    rows = np.full((len(words), 5), np.nan, np.float32)
    for row, (word, other) in enumerate(zip(words, others, strict=True)):
        if other:
            start, end = len(commonprefix([word, other])), len(commonprefix([word[::-1], other[::-1]]))
            rows[row] = OSA.distance(word, other), len(word) - len(other), start, end, len(set(word) ^ set(other))
    parts = ("edits", "extra_length", "same_start", "same_end", "other_letters")
    return {f"{name}_{part}": column for part, column in zip(parts, rows.T, strict=True)}
