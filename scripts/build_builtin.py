"""Make the built-in model in src/neolex/builtin: an ordinary model of public corpora, cut down to what may ship.

It keeps no post, date, community, handle or rare name, and nothing from the glossary.
"""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path

from training_inputs import BUILTIN_RECORD, builtin_inputs

import neolex
from neolex.english.wordlists import wordlists
from neolex.labels import LISTED
from neolex.lexicon.store import Store, pack
from neolex.meanings.targets import TITLED
from neolex.model import BUILTIN
from neolex.ngrams import backoff
from neolex.storage.manifest import Manifest
from neolex.storage.staging import building
from neolex.text.tokens import EMOJI, type_of

LIMIT = 30_000_000
NGRAM_BYTES = 8_000_000
WELL_KNOWN = 2.8  # Zipf frequency in general English; a rarer name may be a private person's
WIDELY_USED = 100  # uses; a name, hashtag or foreign word this common is no one person's
WIDELY_SPREAD = 5  # communities
PHRASE_USES, NAME_PHRASE_USES = 30, 60
WORTH_KEEPING, LIKELY = 0.1, 0.5  # confidence in a meaning
MOST_MEANINGS = 3
OFTEN_TITLED = 0.3  # the share of capitalized uses at which a phrase may be a name


def shippable(record, model):
    zipf = wordlists().zipf(record.word)
    if " " in record.word or record.category == "junk":
        return False
    if record.category == "foreign":
        return record.uses >= WIDELY_USED and wordlists().foreign_zipf(record.word) > 0
    if record.word[0] == "#":
        return record.category in LISTED and record.uses >= WIDELY_USED
    if record.category == "name":
        return zipf >= WELL_KNOWN or zipf > 0 and record.uses >= WIDELY_USED
    # A handle typed without its @ can pass for a coinage, but it stays in one place and has no meaning.
    spread = model.change.communities(record.word)
    sure = any(meaning.confidence >= LIKELY for meaning in record.meanings)
    return zipf > 0 or sure or bool(spread and spread.count >= WIDELY_SPREAD)


def words_to_keep(model, records):
    lists, space, targets = wordlists(), model.space, model.parts.interpreter.targets
    keep = {record.word for record in records} | lists.standard
    for word, count in zip(space.words, space.counts.tolist(), strict=False):
        plain = all(map(lists.is_standard, word.split("-"))) or word.isdigit() and len(word) <= 4
        if count >= PHRASE_USES and (plain or type_of(word) == EMOJI):
            keep.add(word)
    for number in range(targets.word_count, len(targets)):
        phrase = targets.texts[number]
        count = space.counts[space.index[phrase]] if phrase in space.index else NAME_PHRASE_USES
        least = NAME_PHRASE_USES if targets.facts[number, TITLED] > OFTEN_TITLED else PHRASE_USES
        if count >= least and keep.issuperset(phrase.split(" ")):
            keep.add(phrase)
    return keep


def trimmed(record, keep):
    """The best few meanings, made of words that ship; only the first keeps its evidence."""
    least = WORTH_KEEPING if record.category in (*LISTED, "typo") else LIKELY
    meanings = [m for m in record.meanings if m.confidence >= least and keep.issuperset(m.text.split(" "))]
    others = (replace(m, evidence=()) for m in meanings[1:MOST_MEANINGS])
    return record._replace(packed_meanings=pack([*meanings[:1], *others]))


def compact(model):
    records = [record for record in model.parts.store.all() if shippable(record, model)]
    keep = words_to_keep(model, records)
    kept = [trimmed(r, keep)._replace(headword=r.headword if r.headword in keep else r.word) for r in records]
    counts = [(word, *uses) for word, uses in model.parts.store.counts(keep).items()]
    shutil.rmtree(BUILTIN, ignore_errors=True)
    with building(BUILTIN, None) as work:
        parts = {"vectors": model.space, "targets": model.parts.interpreter.targets}
        for name, part in (
            parts | {"detect": model.parts.detector, "clusters": model.clusters, "senses": model.parts.senses}
        ).items():
            work.stage(name, lambda folder, part=part: part.save_compact(folder, keep), None)
        ngrams = backoff.compact(model.language_model, keep, NGRAM_BYTES)
        work.stage("ngrams", lambda folder: ngrams.save(folder, packed=True), None)
        work.stage("lexicon", lambda folder: Store.write(folder, kept, counts), None)
        settings = replace(model.settings, glossary=True, examples=False, keep_corpus=False)
        names = ("version", "seed", "posts", "tokens", "repeated_tokens", "foreign_posts", "min_count")
        work.commit(Manifest(settings=settings, **{name: getattr(model.manifest, name) for name in names}), None)
    (BUILTIN / BUILTIN_RECORD).write_text(builtin_inputs() + "\n")
    size = sum(path.stat().st_size for path in BUILTIN.rglob("*") if path.is_file())
    print(f"{len(kept):,} entries and {len(keep):,} words and phrases in {size / 1e6:.1f} MB")
    if size > LIMIT:
        raise SystemExit(f"The built-in model may take {LIMIT / 1e6:.0f} MB at most.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("full", type=Path, help="the full model, which make_data.py builds")
    compact(neolex.load(parser.parse_args().full, glossary=False))


if __name__ == "__main__":
    main()
