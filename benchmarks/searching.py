"""Searching the store beside scanning the same posts in memory."""

import re
import statistics
import time

import neolex
from benchmarks.bench import in_new_process, timed
from benchmarks.publishing import duration, markdown

QUERIES = ("rizz", "no cap", "touch grass", "😂", "yeet*", "*ussy", "lol", "of the", "the")
WARM_UP = "good luck"
PAGE = 25
REPEATS = 3


def table(bench):
    return in_new_process(measure, bench.large.model)


def measure(path):
    """CPU time. The scan is the quickest plain one: it lower-cases beforehand, and tries `in` before its pattern."""
    model = neolex.load(path)
    texts = [text.lower() for text in model.posts.texts(range(len(model.posts)))]

    def seconds(function, *arguments):
        return statistics.median(timed(function, *arguments, clock=time.process_time)[0] for _ in range(REPEATS))

    def afresh(function, query):
        """A model remembers its answers, so each repeat gets a new one, which has answered only another query."""
        times = []
        for _ in range(REPEATS):
            fresh = neolex.load(path)
            first_page(fresh, WARM_UP)
            times.append(timed(function, fresh, query, clock=time.process_time)[0])
        return statistics.median(times)

    def scan(query):
        letters = max(query.split("*"), key=len)
        edge = r"\b" if letters.isascii() else ""
        pattern = re.compile(edge + r"\w*".join(map(re.escape, query.split("*"))) + edge)
        return [number for number, text in enumerate(texts) if letters in text and pattern.search(text)]

    def every_post(model, query):
        return model.search(query).posts

    def first_page(model, query):
        uses = model.search(query)
        return len(uses), uses[:PAGE]

    rows = []
    for query in QUERIES:
        found, scanned = set(model.search(query).posts.tolist()), set(scan(query))
        every, page = afresh(every_post, query), afresh(first_page, query)
        theirs = seconds(scan, query)
        counts = (f"{count:,}" for count in (len(found), len(scanned - found), len(found - scanned)))
        times = duration(theirs), duration(every), f"{theirs / every:,.0f}", duration(page), f"{theirs / page:,.0f}"
        rows.append([f"`{query}`", *counts, *times])
    header = ["Query", "Posts:", "Only the scan's:", "Only search's:", "Scan:", "Every post:", "Times as fast:"]
    passed = seconds(lambda: sum(len(tokens.ids) for tokens in model.posts.tokens()))
    rates = markdown([*header, "Count and first page:", "Times as fast:"], rows)
    return f"{rates}\n\nA pass over all {model.posts.starts[-1]:,} token ids takes {duration(passed)}."
