"""The detector's training rows: each labelled word with plenty of evidence, with little and with none."""

from dataclasses import dataclass, replace

import numpy as np

from neolex.detect.classifier import matrix
from neolex.detect.detector import COMPACT_WORDS
from neolex.detect.evidence import GROUPS, Evidence
from neolex.detect.signals import all_signals, zipf_of
from neolex.english.wordlists import wordlists
from neolex.labels import CATEGORIES, LISTED
from neolex.spelling.speller import speller

SMALLER_CORPUS = (0.003, 0.3)  # the least and most of the corpus that a thinned view keeps
WINDOW = 10  # about how many tokens an `among_` signal is a share of
ESTABLISHED = 10  # uses; a rarer word is no model of one that has caught on
WITH_MEANINGS = {"full": 1, "plain": 0.5, "pooled": 0.95, "thin": 0.6, "new": 0.6, "unseen": 0.6}
"""The share of each view's rows that keep their meanings. Those inferred from few uses are poorer than these."""


@dataclass(frozen=True)
class Examples:
    """A row for each labelled word in each view."""

    names: list[str]
    rows: np.ndarray
    labels: np.ndarray
    words: np.ndarray
    views: np.ndarray
    corpora: np.ndarray
    gold: np.ndarray
    stands_for: np.ndarray  # how many of the corpus's words; 0 if it wasn't drawn at random


def thinned(evidence, random):
    """The evidence that a part of the corpus would have given, one too small for rates and vectors."""
    known, everyone = {name: np.nan_to_num(column) for name, column in evidence.columns().items()}, slice(None)
    kept = np.geomspace(*SMALLER_CORPUS, 100)[random.integers(100, size=len(evidence.keys))]
    uses = np.minimum(1 + random.binomial(evidence.counts.sum(axis=1), kept), known["uses"].astype(int))
    thin = Evidence.blank(evidence.keys)
    thin.counts[:, 0] = uses

    def part(trials, of, whole):
        return random.binomial(trials, np.clip(of / np.maximum(whole, 1e-9), 0, 1))

    def redraw(group, weights, trials):
        sizes = {
            s: trials * (WINDOW if s.startswith("among_") and s != "among_lower_case" else 1) for s in GROUPS[group]
        }
        thin.record(group, everyone, weights, {s: part(n, known[s], 1) / np.maximum(n, 1) for s, n in sizes.items()})

    redraw("uses", uses, uses)
    redraw("repeated", np.maximum(uses - 1, 0), uses * (uses - 1) // 2)
    placed = uses * (known["placed"] > 0) * (random.random(len(uses)) < 0.4)
    redraw("placed", np.maximum(placed - 1, 0), placed * (placed - 1) // 2)

    cased = part(uses, known["cased"], known["uses"]) * (random.random(len(uses)) > 0.15)  # some corpora have no case
    title = part(cased, known["title"], 1)
    upper = part(cased - title, known["upper"], 1 - known["title"])
    mixed = part(cased - title - upper, known["mixed"], 1 - known["title"] - known["upper"])
    counts = {"title": title, "upper": upper, "mixed": mixed}
    thin.record("cased", everyone, cased, {name: count / np.maximum(cased, 1) for name, count in counts.items()})
    careful = known["careful"] / np.maximum(known["cased"], 1)
    careful_lower = 1 - known["careful_title"] - known["careful_upper"]
    lower = part(cased - title - upper - mixed, careful * careful_lower, 1 - sum(known[name] for name in counts))
    title = part(title, careful * known["careful_title"], known["title"])
    upper = part(upper + mixed, careful * known["careful_upper"], known["upper"] + known["mixed"])
    careful = lower + title + upper
    shares = {"careful_title": title / np.maximum(careful, 1), "careful_upper": upper / np.maximum(careful, 1)}
    thin.record("careful", everyone, careful, shares)
    return thin


def views_of(evidence, base, random):
    def with_base(thin):
        return thin.take(thin.keys.argsort()).pooled(base).of(thin.keys)

    return {
        "full": evidence,
        "plain": replace(evidence, weights=evidence.weights * (np.array(list(GROUPS)) != "embedded")),
        "pooled": with_base(thinned(evidence, random)),
        "thin": thinned(evidence, random),
        "new": thinned(evidence, random),
        "unseen": Evidence.blank(evidence.keys),
    }


def as_if_new(signals, base_tokens, random):
    """The signals of words that arose after the word lists, the frequencies and the built-in model were made."""
    zero = np.zeros(len(signals["zipf"]))
    rate = np.where(random.random(len(zero)) < 0.5, zipf_of(signals["uses"], base_tokens), np.nan)
    return (
        signals
        | dict.fromkeys(("zipf", "plural_zipf", "possessive_zipf", "foreign_zipf", "foreign_lead"), zero)
        | {
            "lookalike_lead": signals["lookalike_lead"] + signals["zipf"],
            "rate": rate,
            "excess": rate,
        }
    )


def gather(labelled, sources):
    """`sources` gives, for each corpus, its Detector and a function from words to their meanings."""
    random, parts = np.random.default_rng(0), []
    first = next(iter(sources.values()))[0].evidence
    base = first.commonest(first.keys, COMPACT_WORDS)
    doubtful = [row for row in labelled if not wordlists().is_standard(row["word"].removeprefix("#"))]
    for corpus, (detector, meanings_of) in sources.items():
        rows = [row for row in doubtful if row["corpus"] == corpus]
        words, labels, gold, weights = ([row[name] for row in rows] for name in ("word", "label", "gold", "weight"))
        kin, found = [speller().kin(word.removeprefix("#")) for word in words], meanings_of(words)
        whole, numbers = detector.evidence_for(words), list(map(CATEGORIES.index, labels))
        could_be_new = np.isin(labels, (*LISTED, "name")) & (whole.counts.sum(axis=1) >= ESTABLISHED)
        for view, evidence in views_of(whole, base, random).items():
            meanings = [found.get(word, ()) if random.random() < WITH_MEANINGS[view] else () for word in words]
            signals, chosen = all_signals(words, kin, evidence, meanings), slice(None)
            if view == "new":
                chosen = could_be_new & (signals["level"] + signals["name_level"] + signals["abbreviation_level"] == 0)
                chosen &= signals["uses"] > 2
                signals = as_if_new(signals, base.tokens, random)
            names, tags = sorted(signals), ([tag] * len(words) for tag in (view, corpus))
            columns = (matrix(signals, names), numbers, words, *tags, gold, list(map(float, weights)))
            parts.append([np.asarray(column)[chosen] for column in columns])
    return Examples(names, *map(np.concatenate, zip(*parts, strict=True)))
