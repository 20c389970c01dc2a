"""`neolex evaluate batches` and `neolex evaluate splits`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

import neolex
from neolex.cli.cluster import KOption, LinkageOption, MethodOption, WordsOption, report_gaps, word_list
from neolex.cli.evaluate.clusters import ConceptNetOption, check_extras
from neolex.cli.output import Format, FormatOption, ModelArgument, Replace, say, show
from neolex.errors import InputError

_SUMMARY = ("batch", "clusters", "judgments", "mean_score", "intact", "kappa")
_RESOURCES = ("WordNet", "ConceptNet")


def batches(
    out: Annotated[Path, typer.Option("--out", "-o", help="A new folder for the input files and the template.")],
    model: ModelArgument = None,
    method: MethodOption = None,
    k: KOption = None,
    words: WordsOption = None,
    linkage: LinkageOption = None,
    count: Annotated[int, typer.Option("--batches", min=1, help="How many batches.")] = 3,
    size: Annotated[int, typer.Option(min=1, help="Clusters in a batch.")] = 100,
    seed: Annotated[int, typer.Option(help="Another seed draws another sample.")] = 0,
    replace: Replace = False,
) -> None:
    """Sample clusters for people to judge, as Mechanical Turk input files and a task template."""
    from neolex.clusters.judgments import FEWEST_WORDS, sample_batches
    from neolex.evaluate.turk import write_batches

    found = neolex.load(model).cluster(word_list(words), method or "kmeans", k, linkage)
    report_gaps(found)
    sampled = sample_batches(found, count, size, seed)
    if not sampled:
        raise InputError(f"no cluster has {FEWEST_WORDS} words or more; give a smaller -k")
    paths = write_batches(sampled, out, replace)
    drawn = sum(map(len, sampled))
    shortfall = f", which is all that have {FEWEST_WORDS} words or more" if drawn < count * size else ""
    say(f"Sampled {drawn:,} of {len(found):,} clusters{shortfall}. Wrote {', '.join(map(str, paths))}")


def splits(
    files: Annotated[list[Path], typer.Argument(help="Mechanical Turk results, or the explorer's judgments.")],
    batch: Annotated[
        list[Path] | None,
        typer.Option(help="A batch's input file, for results that don't name their batch. Repeat it."),
    ] = None,
    conceptnet: ConceptNetOption = None,
    by_cluster: Annotated[bool, typer.Option("--by-cluster", help="A row for each cluster, not each batch.")] = False,
    figure: Annotated[Path | None, typer.Option(help="Draw score against precision in this SVG or PNG file.")] = None,
    format: FormatOption = Format.table,
    replace: Replace = False,
) -> None:
    """Cluster Split Scores from people's judgments, their agreement, and how the scores relate to precision."""
    from neolex.clusters.judgments import read_judgments
    from neolex.evaluate.splits import batch_rows, cluster_rows, in_batches

    check_extras(conceptnet, figure, replace)
    read = read_judgments(files)
    for cause, places in read.left_out.items():
        say(f"Left out {len(places):,} ({cause}), first at {places[0]}")
    rows = cluster_rows(in_batches(read.judgments, batch or ()), conceptnet)
    names = {name: name.lower() for name in _RESOURCES if f"{name.lower()}_precision" in rows[0]}
    if by_cluster:
        show(rows, format)
    else:
        summaries = batch_rows(rows)
        show(summaries, format, _SUMMARY)
        if format == Format.table:
            columns = ("precision", "correlation", "correlation_at_equal_size")
            relations = [
                {"resource": name} | {c: summaries[-1][f"{key}_{c}"] for c in columns} for name, key in names.items()
            ]
            print()
            show(relations, format, title="Precision, and its rank correlation with the score")
    if figure:
        from neolex.report.figures import plot_splits

        precisions = {name: [row[f"{key}_precision"] for row in rows] for name, key in names.items()}
        plot_splits(precisions, [row["score"] for row in rows], [row["size"] for row in rows], figure, replace)
