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
from neolex.evaluate.words import evaluate_words


def table(bench):
    corpus, month = bench.corpus, bench.scratch / "month.jsonl"
    last_day = date_of(max(int(shard.days.max()) for shard in corpus.shards))
    first_day = last_day.replace(day=1)
    posts = write_posts(corpus, corpus.shards, month, since=day_of(first_day))
    bench.build(bench.given.posts, "updated", "--until", first_day - timedelta(days=1))
    update, whole = bench.build(month, "updated", "--update", "--until", last_day), bench.large
    columns = [_figures(build, bench.given.labels) for build in (whole, update)]
    shutil.rmtree(update.model)
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    return (
        f"{markdown(['', 'A whole build:', f'An update with {posts:,} posts:'], rows)}\n\n"
        f"The update takes {update.seconds / whole.seconds:.2f} of the whole build's time."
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


def _figures(build, labels):
    model = neolex.load(build.model, glossary=False)
    figures = {
        "Time": duration(build.seconds),
        "Peak memory": f"{build.peak / 1e9:.1f} GB",
        "Words listed": f"{len(model.words()):,}",
    }
    if labels:
        figures["Detection F1"] = f"{evaluate_words(model, labels / 'categories.tsv').f1:.3f}"
        figures["First meaning right"] = f"{evaluate_meanings(model, labels / 'meanings.jsonl').accuracy:.1%}"
    return figures
