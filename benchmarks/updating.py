"""An update with the corpus's last month, beside a whole build of the same posts."""

import json
import shutil
from datetime import timedelta

import numpy as np

import neolex
from benchmarks.publishing import duration, markdown
from neolex.corpus.periods import date_of, day_of
from neolex.corpus.store import NO_DATE
from neolex.evaluate.meanings import evaluate_meanings


def table(bench):
    corpus, month = bench.corpus, bench.scratch / "month.jsonl"
    last_day = date_of(max(int(shard.days.max()) for shard in corpus.shards))
    first_day = last_day.replace(day=1)
    posts = write_posts(corpus, corpus.shards, month, since=day_of(first_day))
    whole, gold = bench.large, bench.given.meanings
    listed = _listed(neolex.load(whole.model, glossary=False))
    earlier = bench.build(bench.given.posts, "updated", "--until", first_day - timedelta(days=1))
    columns = [_figures(build, listed, gold) for build in (whole, earlier)]
    update = bench.build(month, "updated", "--update", "--until", last_day)
    columns.append(_figures(update, listed, gold))
    shutil.rmtree(update.model)
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    header = ["", "A whole build:", "A build without the last month:", f"Its update with {posts:,} posts:"]
    return (
        f"{markdown(header, rows)}\n\nThe update takes {update.seconds / whole.seconds:.2f} of the whole build's time."
    )


def write_posts(corpus, shards, path, since=NO_DATE):
    """Write these shards' posts from a day on as JSON Lines, and return how many they are."""
    names, count = [*corpus.communities, None], 0
    with path.open("w", encoding="utf-8") as file:
        for shard in shards:
            chosen = np.flatnonzero(shard.days >= since)
            columns = shard.texts().take(chosen).to_pylist(), shard.days[chosen].tolist(), shard.communities[chosen]
            for text, day, community in zip(*columns, strict=True):
                created = None if day == NO_DATE else date_of(day).isoformat()
                print(json.dumps({"text": text, "created": created, "community": names[community]}), file=file)
            count += len(chosen)
    return count


def _listed(model):
    return {entry.word for entry in model.words()}


def _figures(build, wholly_listed, gold):
    model = neolex.load(build.model, glossary=False)
    listed = _listed(model)
    figures = {
        "Time": duration(build.seconds),
        "Peak memory": f"{build.peak / 1e9:.1f} GB",
        "Words listed": f"{len(listed):,}",
        "Of those, listed by the whole build too": f"{len(listed & wholly_listed) / len(listed):.1%}",
    }
    if gold:
        figures["First meaning right"] = f"{evaluate_meanings(model, gold).accuracy:.1%}"
    return figures
