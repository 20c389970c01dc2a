"""`expand` beside the plain way: a pattern for leetspeak over the posts in memory, and the nearest vectors."""

import re
import time

import numpy as np

import neolex
from benchmarks.bench import in_new_process, timed
from benchmarks.publishing import small_and_large

SEEDS = ["scam", "fraud", "shit"]
LATER_SEED = "poker"
RELATED = 50
_LEET = {"a": "4@", "e": "3", "i": "1!", "o": "0", "s": "5$", "t": "7"}


def table(bench):
    (small, _), (large, found) = (in_new_process(measure, build.model) for build in (bench.small, bench.large))
    return f"{small_and_large('Job', small, large)}\n\n{found}"


def measure(path):
    """CPU time. The baseline starts from lower-cased texts and unit vectors in memory, and cites no posts."""
    model, seconds = neolex.load(path), {}

    def job(name, function, *arguments, **named):
        seconds[name], result = timed(function, *arguments, clock=time.process_time, **named)
        return result

    rows = job(f"`expand`, {len(SEEDS)} seeds, in a model just opened", model.expand, SEEDS, limit=RELATED)
    job("`expand`, one other seed after that", model.expand, LATER_SEED, limit=RELATED)
    texts = [text.lower() for text in model.posts.texts(range(len(model.posts)))]
    baseline = f"Baseline, {len(SEEDS)} seeds: a pattern for leetspeak, and the nearest vectors"
    theirs, _ = job(baseline, _plainly, texts, model.space.index, model.space.matrix)
    ours = sum(row["relation"] == "spelling" for row in rows)
    return seconds, f"In the large model, `expand` finds {ours:,} disguised spellings and the pattern {len(theirs):,}."


def _plainly(texts, index, vectors):
    forms = ("".join(f"[{letter}*{_LEET.get(letter, '')}]" for letter in seed) for seed in SEEDS)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(forms)})(?!\w)")
    spellings = {form for text in texts for form in pattern.findall(text) if form.strip("*")} - set(SEEDS)
    centre = vectors[[index[seed] for seed in SEEDS if seed in index]].sum(axis=0)
    return spellings, np.argsort(-(vectors @ centre))[:RELATED]
