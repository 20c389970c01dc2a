"""Dictionary words whose contexts differ between earlier and later posts, or between one community and the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neolex.change import vetting
from neolex.change.findings import COMPARISONS
from neolex.change.history import History
from neolex.change.mix import Mix
from neolex.change.profiles import Batch, Profiles
from neolex.change.records import NONE, RELATED, SHIFT
from neolex.change.uses import REACH
from neolex.corpus.periods import FEWEST_PERIODS
from neolex.english.function_words import function_words
from neolex.english.wordlists import wordlists
from neolex.vectors.rows import unit

_MOST_DOUBT = 0.5  # beyond it, a row is likelier false than true
_SPLITS = 26  # places at which a change is tried
_NEARBY = 5  # splits on either side, over which the word must also have become commoner
_FEWEST_USES = 5.0  # weighted, on each side
_LEAST_Z = 2.5  # low, since shuffled dates then show how far to trust each score
_LEAST_SCORE = 0.5
_LEAST_WEIGHTED_SCORE = 0.2
_NOVEL_SHARE = 0.25  # of the later uses, those most like the new contexts, stand for the new sense
_BASE_SHARE = 0.03  # so that a word which changed without becoming commoner can still rank, on strong evidence
_HIDDEN_SHARE = 0.1  # dilution misses about this much, since even unrelated senses have some contexts in common
_HALF_TRUSTED = 15.0  # uses on the smaller side; a few uses may share a thread or a writer
_FAINT = 0.02  # the squared length of a mean context that says next to nothing
_MORE_CAPITALS = 0.15  # a rise this large in the capitalized share is a new name, not a new sense
_AFTER_ARTICLE = 0.1  # of its later uses: a name has become a common noun ("a Karen")

_COMMUNITIES = 3  # tried for each word
_FEWEST_LOCAL_USES = 10
_LEAST_LOCAL_Z = 8.0  # high, since nothing here measures the false ones
_LEAST_LOCAL_SCORE = 1.8
_MOST_LOCAL_COSINE = 0.45  # a community's topic alone moves a word's contexts less than this
_LEAST_NOVELTY = 0.4  # of the word's more varied uses, or the community's are mostly one formula

_MEANING = 0.3  # the weight of a like vector, beside like contexts, in naming what a word is used like
_SHARED = 0.9  # of what new contexts have in common with the usual ones, taken out to leave the new sense
_TOTAL, _SQUARES, _CAPITALS = -3, -2, -1


def _sums(batch: Batch, weights: np.ndarray) -> np.ndarray:
    """For weights (words, sets, uses), each set's summed contexts, then the columns _TOTAL, _SQUARES and _CAPITALS."""
    capitals = np.vecdot(weights, batch.uses.capitalized().astype(np.float32)[:, None])
    return np.dstack([weights @ batch.contexts, weights.sum(axis=2), np.vecdot(weights, weights), capitals])


@dataclass(frozen=True)
class Contrast:
    """Two sets of each word's uses, for each of several ways to split them. Arrays start with (words, splits).

    The products are unbiased: no use is multiplied by itself, so a small sample doesn't look like a large difference.
    """

    usual: np.ndarray  # mean contexts
    other: np.ndarray
    usual_squared: np.ndarray
    other_squared: np.ndarray
    product: np.ndarray
    z: np.ndarray  # the squared distance between the means over its standard error; 0 if a side has too few uses
    more_capitals: np.ndarray
    fewest: np.ndarray  # the smaller side's weighted uses

    @classmethod
    def of(cls, usual: np.ndarray, other: np.ndarray) -> Contrast:
        """The arguments come from `_sums`."""
        means, squares, variances, capitals = [], [], [], []
        for sums in (usual, other):
            total = np.maximum(sums[..., _TOTAL], _FEWEST_USES)
            means.append(sums[..., :_TOTAL] / total[..., None])
            variances.append(sums[..., _SQUARES] / total**2)
            squares.append((np.vecdot(means[-1], means[-1]) - variances[-1]) / (1 - variances[-1]))
            capitals.append(sums[..., _CAPITALS] / total)
        product = np.vecdot(means[0], means[1])
        error = np.maximum(variances[0] + variances[1], 1e-9) * np.sqrt(2 / means[0].shape[2])
        fewest = np.minimum(usual[..., _TOTAL], other[..., _TOTAL]).clip(0)
        z = (fewest >= _FEWEST_USES) * (squares[0] + squares[1] - 2 * product) / error
        return cls(means[0], means[1], squares[0], squares[1], product, z, capitals[1] - capitals[0], fewest)

    def novel(self, row: int, split: int) -> np.ndarray:
        """The other side's context, without most of what it shares with the usual one."""
        kept = np.clip(self.product[row, split] / max(self.usual_squared[row, split], _FAINT), 0, 1)
        return self.other[row, split] - _SHARED * kept * self.usual[row, split]


@dataclass(frozen=True)
class Gains:
    records: np.ndarray  # SHIFT
    weights: np.ndarray  # for each record, how much it looks like a sense
    hints: np.ndarray  # for each word of the batch, the context of its new sense, or zero
    by_chance: np.ndarray  # the scores that came of giving the uses one another's dates


def over_time(profiles: Profiles, batch: Batch, history: History) -> Gains:
    """Words that gained a sense.

    A new sense adds uses, so its share can be estimated twice: from how much commoner the word became, and from how
    much its old contexts were diluted. The score is the smaller estimate times the z of the difference. A change of
    topic rarely does both.
    """
    calendar, hints = profiles.calendar, np.zeros_like(batch.contexts[:, 0])
    ids = profiles.ids[batch.words]
    if len(calendar) < FEWEST_PERIODS:
        return Gains(np.zeros(0, SHIFT), np.zeros(0), hints, np.zeros(0))
    batch = _at_one_mix(batch, history.mix)
    edges = np.unique(np.linspace(0, len(calendar), _SPLITS + 1).round().astype(np.int16))
    gained = _gained_share(history.series_of(ids), history.volumes_of(ids), edges)

    def scores(periods: np.ndarray) -> tuple[np.ndarray, Contrast]:
        later = _sums(batch, (periods[:, None, :] >= edges[:-1, None]) * batch.weights[:, None, :])
        contrast = Contrast.of(later[:, :1] - later[:, 1:], later[:, 1:])
        diluted = (contrast.usual_squared - contrast.product) / (np.maximum(contrast.usual_squared, _FAINT) + _FAINT)
        share = np.minimum(diluted.clip(0) + _HIDDEN_SHARE, gained.clip(0))
        score = contrast.z * (_BASE_SHARE + share) * contrast.fewest / (contrast.fewest + _HALF_TRUSTED)
        return score * (contrast.z >= _LEAST_Z) * (contrast.more_capitals < _MORE_CAPITALS), contrast

    score, contrast = scores(batch.uses.periods)
    standard, has_meaning, records, weights = profiles.vocabulary.standard[ids], _has_meaning(profiles, batch), [], []
    for row in np.flatnonzero(has_meaning & (score.max(axis=1) >= _LEAST_SCORE)).tolist():
        split = int(score[row].argmax())
        hints[row] = contrast.novel(row, split)
        since = _onset(batch, row, contrast.other[row, split] - contrast.usual[row, split], edges[split : split + 3])
        later = batch.uses.periods[row] >= since
        if standard[row] or _became_noun(profiles, batch, row, later):
            place = "time", score[row, split], since
            records.append(_record(profiles, batch, row, place, hints[row], contrast.usual[row, split], later))
            [related] = profiles.nearest(batch.words[[row]], hints[[row]], _MEANING, RELATED)
            novel = _most_like(batch, row, hints[row], later)
            weights.append(vetting.new_sense_weight(profiles, batch, row, novel, ~later, related))
    by_chance, _ = scores(batch.uses.periods[:, ::-1])  # uses are in random order, so reversing shuffles their dates
    return Gains(np.array(records, SHIFT), np.array(weights), hints, by_chance.max(axis=1)[standard & has_meaning])


def _has_meaning(profiles: Profiles, batch: Batch) -> np.ndarray:
    """A function word's contexts change with every change of style or topic."""
    closed = function_words("empty") | function_words("outside_wordnet")
    return np.array([profiles.words[word] not in closed for word in batch.words.tolist()])


def _at_one_mix(batch: Batch, mix: Mix) -> Batch:
    """Moves each large community's uses of a word to the word's mean context, leaving only change within them."""
    members = np.eye(len(mix.totals), dtype=np.float32)[mix.strata(batch.uses.communities)]
    weights = members.transpose(0, 2, 1) * batch.weights[:, None, :]
    sums, sizes = weights @ batch.contexts, weights.sum(axis=2, keepdims=True)
    offsets = sums / np.maximum(sizes, 1e-9) - sums.sum(axis=1, keepdims=True) / sizes.sum(axis=1, keepdims=True)
    return replace(batch, contexts=unit(batch.contexts - members @ offsets))


def _most_like(batch: Batch, row: int, context: np.ndarray, among: np.ndarray) -> np.ndarray:
    at = np.flatnonzero(among)
    return at[np.argsort(-(batch.contexts[row, at] @ context))[: max(_FEWEST_LOCAL_USES, int(_NOVEL_SHARE * len(at)))]]


def with_doubt(gains: Sequence[Gains]) -> np.ndarray:
    """The records with their q-values, up to where shuffled dates yield half as many. Scores are then weighted."""
    records, weights = np.concatenate([g.records for g in gains]), np.concatenate([g.weights for g in gains])
    by_chance = np.concatenate([g.by_chance for g in gains])
    order = np.argsort(-records["score"], kind="stable")
    records, weights = records[order], weights[order]
    false = np.sort(-by_chance).searchsorted(-records["score"], side="right")
    records["doubt"] = np.minimum.accumulate((false / np.arange(1, len(records) + 1))[::-1])[::-1]
    records["score"] *= weights
    return records[(records["doubt"] <= _MOST_DOUBT) & (records["score"] >= _LEAST_WEIGHTED_SCORE)]


def _gained_share(series: np.ndarray, volumes: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """For each split, the share of later posts that the earlier rate doesn't account for, less a standard error."""
    posts = np.pad(np.cumsum(series, axis=1), ((0, 0), (1, 0)))[:, edges]
    words = np.pad(np.cumsum(volumes, axis=1), ((0, 0), (1, 0)))[:, edges]
    at, growths = np.arange(1, len(edges) - 1), []
    for reach in (_NEARBY, len(edges)):
        first, last = np.maximum(at - reach, 0), np.minimum(at + reach, len(edges) - 1)
        before, after = posts[:, at] - posts[:, first] + 1, posts[:, last] - posts[:, at] + 1
        ratio = after / before * (words[:, at] - words[:, first]) / (words[:, last] - words[:, at])
        growths.append(np.log(ratio) - np.sqrt(1 / before + 1 / after))
    return -np.expm1(-np.minimum(*growths))


def _onset(batch: Batch, row: int, change: np.ndarray, edges: np.ndarray) -> int:
    """The period around the best split from which the uses lean most clearly along the change."""
    periods, weights = batch.uses.periods[row], batch.weights[row] * (batch.uses.periods[row] != NONE)
    leaning = batch.contexts[row] @ change
    leaning -= np.average(leaning, weights=weights)
    starts = np.arange(edges[0] + 1, edges[-1])
    later = (periods >= starts[:, None]) * weights
    sizes = later.sum(axis=1)
    return int(starts[(later @ leaning / np.sqrt(np.maximum(sizes * (weights.sum() - sizes), 1))).argmax()])


def _became_noun(profiles: Profiles, batch: Batch, row: int, later: np.ndarray) -> bool:
    articles = [profiles.vocabulary.index.get(article, NONE) for article in ("a", "an")]
    counted = np.isin(batch.uses.windows[row, :, REACH - 1], articles)
    share, earlier = counted[later].sum() / max(later.sum(), 1), counted[~later].sum() / max((~later).sum(), 1)
    return share >= max(_AFTER_ARTICLE, 3 * earlier) and wordlists().name_level(profiles.words[batch.words[row]]) > 0


def by_community(profiles: Profiles, batch: Batch) -> np.ndarray:
    """SHIFT records for words whose contexts in a community have little in common with those elsewhere."""
    tried = np.full((len(batch.words), _COMMUNITIES), NONE - 1)  # matches no use, even one without a community
    ranked = np.sort(batch.uses.communities, axis=1)
    ahead = ranked[:, _FEWEST_LOCAL_USES - 1 :]
    enough = (ahead == ranked[:, : ahead.shape[1]]) & (ahead != NONE)
    examined = profiles.vocabulary.standard[profiles.ids[batch.words]] & _has_meaning(profiles, batch)
    for row in np.flatnonzero(enough.any(axis=1) & examined).tolist():
        names, counts = np.unique(ahead[row, enough[row]], return_counts=True)
        tried[row, : len(names)] = names[np.argsort(-counts, kind="stable")[:_COMMUNITIES]]
    inside = batch.uses.communities[:, None, :] == tried[:, :, None]
    sides = ~inside * batch.weights[:, None, :], inside * batch.novelty[:, None, :]
    usual, local = (_sums(batch, weights) for weights in sides)
    contrast = Contrast.of(usual, local)
    cosine = contrast.product / np.sqrt(contrast.usual_squared.clip(_FAINT) * contrast.other_squared.clip(_FAINT))
    differs = (
        (contrast.z >= _LEAST_LOCAL_Z) & (cosine <= _MOST_LOCAL_COSINE) & (contrast.more_capitals < _MORE_CAPITALS)
    )
    novelty = local[..., _TOTAL] / np.maximum(inside.sum(axis=2), 1)
    novelty = np.minimum(novelty / np.percentile(batch.novelty, 75, axis=1, keepdims=True), 1)
    differs &= novelty >= _LEAST_NOVELTY
    scores = np.sqrt(contrast.z.clip(0)) * (1 - cosine.clip(0)) * novelty**2
    records = []
    for row, at in np.argwhere(differs).tolist():
        here, elsewhere = batch.uses[row][inside[row, at]], batch.uses[row][~inside[row, at]]
        if not vetting.is_running_text(profiles, here) or vetting.is_new_name(here, elsewhere):
            continue
        place = "community", scores[row, at], tried[row, at]
        contexts = contrast.other[row, at], contrast.usual[row, at]
        records.append(_record(profiles, batch, row, place, *contexts, inside[row, at]))
    found = np.array(records, SHIFT)
    return found[found["score"] >= _LEAST_LOCAL_SCORE]


def _record(
    profiles: Profiles,
    batch: Batch,
    row: int,
    place: tuple[str, float, int],
    context: np.ndarray,
    usual: np.ndarray,
    among: np.ndarray,
) -> tuple[object, ...]:
    word, (against, score, where) = batch.words[row], place
    now, before = profiles.nearest(np.array([word, word]), np.stack([context, usual]), _MEANING, RELATED)
    # If both sets of contexts suggest the same substitutes, only the topic differs.
    score *= 1 - max(0, unit(profiles.vectors[now].sum(axis=0)) @ unit(profiles.vectors[before].sum(axis=0)))
    examples = batch.examples(row, batch.contexts[row] @ unit(context), among)
    named = [profiles.words[other] for other in before.tolist()]
    return profiles.ids[word], COMPARISONS.index(against), score, 0, where, profiles.ids[now], named, examples
