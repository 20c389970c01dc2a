"""The detector's training rows: each labelled word with plenty of evidence, with little and with none."""

from dataclasses import dataclass, replace

import numpy as np

from neolex.detect.classifier import matrix
from neolex.detect.detector import COMPACT_WORDS, Detector
from neolex.detect.evidence import GROUPS, Evidence, keys_of
from neolex.detect.exclusions import Exclusions
from neolex.detect.signals import all_signals, joint_signals, zipf_of
from neolex.detect.usage import sighted_evidence
from neolex.english.wordlists import wordlists
from neolex.labels import CATEGORIES, LISTED, Category
from neolex.spelling.speller import speller

SMALLER_CORPUS = (0.003, 0.3)  # the least and most of the corpus that a thinned view keeps
WINDOW = 10  # about how many tokens an `among_` signal is a share of
ESTABLISHED = 10  # uses; a rarer word is no model of one that has caught on
CONSISTENT = 0.7  # a share of uses
CONSTRUCTED = 700  # rows drawn for each case
WITHOUT_MEANINGS = 0.05  # a word that is mostly in foreign posts has none
WELL_KNOWN = 0.3  # the share of a thinned view's rows that keep the meanings inferred from all their uses


@dataclass(frozen=True)
class Source:
    """What one corpus shows of its labelled words."""

    evidence: Evidence
    sightings: dict  # one post for each word


@dataclass(frozen=True)
class Meanings:
    """Each word's meanings as inferred from all its uses, and from none."""

    seen: dict
    unseen: dict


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


def sighted(words, sightings):
    """The evidence of one real post for each word."""
    evidence = Evidence.blank(keys_of(words))
    for row, word in enumerate(words):
        if word in sightings and word in sightings[word].keys:
            one = sighted_evidence(word, sightings[word])
            evidence.counts[row], evidence.weights[row], evidence.shares[row] = one.counts, one.weights, one.shares
    return evidence


def views_of(evidence, once, base, random):
    def with_base(thin):
        return thin.take(thin.keys.argsort()).pooled(base).of(thin.keys)

    return {
        "full": evidence,
        "plain": replace(evidence, weights=evidence.weights * (np.array(list(GROUPS)) != "embedded")),
        "pooled": with_base(thinned(evidence, random)),
        "thin": thinned(evidence, random),
        "new": thinned(evidence, random),
        "once": once,
        "new once": once,
        "unseen": Evidence.blank(evidence.keys),
    }


def as_if_new(signals, base_tokens, random):
    """The signals of words that arose after the word lists, the frequencies and the built-in model were made."""
    zero = np.zeros(len(signals["zipf"]))
    rate = np.where(
        (random.random(len(zero)) < 0.5) & (signals["uses"] > 1), zipf_of(signals["uses"], base_tokens), np.nan
    )
    changed = dict.fromkeys(("zipf", "plural_zipf", "possessive_zipf", "foreign_zipf", "foreign_lead"), zero)
    changed |= {"lookalike_lead": signals["lookalike_lead"] + signals["zipf"], "rate": rate, "excess": rate}
    return signals | changed | joint_signals(signals | changed)


def doubtful_rows(labelled, corpus):
    """The corpus's labelled words that the dictionary doesn't settle."""
    rows = [row for row in labelled if row["corpus"] == corpus]
    return [row for row in rows if not wordlists().is_standard(row["word"].removeprefix("#"))]


def constructed(words, labels, whole, base, meanings, random):
    """Cases that labelled words hardly cover, each one word's spelling with another's uses.

    Whatever it looks like, a new word that is kept capitalized is a name, and one in foreign posts is foreign. A
    dropped g among English words is dialect, and no error.
    """
    uses = whole.columns()
    coined = [word for word, label in zip(words, labels, strict=True) if label == Category.COINAGE and word.isalpha()]
    coined = [word for word in coined if not wordlists().level(word) and not wordlists().name_level(word)]
    cases = [
        (coined, Category.NAME, uses["title"] >= CONSISTENT),
        (coined, Category.FOREIGN, uses["foreign_post"] >= CONSISTENT),
        (dropped_g(), Category.VARIANT, (uses["title"] < 1 - CONSISTENT) & (uses["foreign_post"] == 0)),
    ]
    for spellings, label, shows_it in cases:
        spellings = random.choice(spellings, CONSTRUCTED).tolist()
        lenders = np.flatnonzero(np.equal(labels, label) & shows_it & (whole.counts.sum(axis=1) >= ESTABLISHED))
        evidence = thinned(whole.take(random.choice(lenders, CONSTRUCTED)), random)
        found = [meanings.unseen.get(word, ()) if random.random() < 0.5 else () for word in spellings]
        signals = all_signals(spellings, [speller().kin(word) for word in spellings], evidence, found)
        if label != Category.VARIANT:
            signals = as_if_new(signals, base.tokens, random)
        shown = signals["cased"] > 2 if label == Category.NAME else signals["uses"] > 1
        yield np.array(spellings)[shown], {name: column[shown] for name, column in signals.items()}, label


def dropped_g():
    """Common words in -ing without their g, where that makes no other word or name."""
    lists = wordlists()
    forms = [word[:-1] for word in lists.by_frequency[:30_000] if word.endswith("ing") and len(word) > 5]
    return [form for form in forms if not lists.level(form) and not lists.name_level(form)]


def gather(labelled, sources, meanings):
    random, parts = np.random.default_rng(0), []
    first = next(iter(sources.values())).evidence
    base = first.commonest(first.keys, COMPACT_WORDS)
    for corpus, source in sources.items():
        rows = doubtful_rows(labelled, corpus)
        words, labels, gold, weights = ([row[name] for row in rows] for name in ("word", "label", "gold", "weight"))
        kin, numbers = [speller().kin(word.removeprefix("#")) for word in words], list(map(CATEGORIES.index, labels))
        whole = Detector(source.evidence, Exclusions.of([])).evidence_for(words)
        could_be_new = np.isin(labels, (*LISTED, Category.NAME)) & (whole.counts.sum(axis=1) >= ESTABLISHED)
        for view, evidence in views_of(whole, sighted(words, source.sightings), base, random).items():
            share = {"full": 1, "plain": 1, "pooled": 1, "thin": WELL_KNOWN, "new": WELL_KNOWN}.get(view, 0)
            found = [(meanings.seen if random.random() < share else meanings.unseen).get(word, ()) for word in words]
            found = [() if random.random() < WITHOUT_MEANINGS else its for its in found]
            signals, chosen = all_signals(words, kin, evidence, found), slice(None)
            if view.startswith("new"):
                chosen = could_be_new & (signals["level"] + signals["name_level"] + signals["abbreviation_level"] == 0)
                chosen &= signals["uses"] > (2 if view == "new" else 0)
                # Frequency is what tells an old variant (dat) or a name that is often in lower case from a new word.
                told_by_form = (signals["means_respelling"] >= 0.5) | (signals["interjection"] > 0)
                chosen &= np.where(np.equal(labels, Category.VARIANT), told_by_form, True)
                chosen &= ~np.equal(labels, Category.NAME) | (whole.columns()["title"] >= 0.5)
                signals = as_if_new(signals, base.tokens, random)
            names, tags = sorted(signals), ([tag] * len(words) for tag in (view, corpus))
            columns = (matrix(signals, names), numbers, words, *tags, gold, list(map(float, weights)))
            parts.append([np.asarray(column)[chosen] for column in columns])
        if source.evidence is first:
            for spellings, signals, label in constructed(words, labels, whole, base, meanings, random):
                same = [np.full(len(spellings), value) for value in (CATEGORIES.index(label), "constructed", corpus)]
                not_drawn = np.zeros(len(spellings), bool), np.zeros(len(spellings))
                parts.append([matrix(signals, names), same[0], spellings, *same[1:], *not_drawn])
    return Examples(names, *map(np.concatenate, zip(*parts, strict=True)))
