"""`neolex evaluate clusters`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

import neolex
from neolex.cli.cluster import KOption, LinkageOption, WordsOption, report_gaps, word_list
from neolex.cli.output import Format, FormatOption, ModelOption, Replace, say, show
from neolex.errors import InputError

ConceptNetOption = Annotated[Path | None, typer.Option(help="Your copy of ConceptNet's assertions dump.")]

_SCORES = ("method", "resource", "level", "precision", "chance_precision", "recall", "chance_recall")


def clusters(
    source: Annotated[
        Path | None, typer.Argument(help="A model, or a file of clusters: Brown paths, or `neolex cluster` output.")
    ] = None,
    model: ModelOption = None,
    method: Annotated[
        list[str] | None, typer.Option(help="kmeans (the default), agglomerative or brown; repeat it to compare.")
    ] = None,
    k: KOption = None,
    words: WordsOption = None,
    linkage: LinkageOption = None,
    conceptnet: ConceptNetOption = None,
    figure: Annotated[Path | None, typer.Option(help="Draw the clusters' sizes in this SVG or PNG file.")] = None,
    format: FormatOption = Format.table,
    replace: Replace = False,
) -> None:
    """Precision and recall of clusters against WordNet and ConceptNet, beside chance, and the words each lacks."""
    from neolex.clusters.methods import check_method
    from neolex.evaluate.clusters import read_clusters, score_clusters

    check_extras(conceptnet, figure, replace)
    groups: dict[str, list[Sequence[str]]] = {}
    rows: list[dict[str, Any]] = []
    if source and not source.is_dir():
        if model or method or k or words or linkage:
            raise InputError("a file's clusters are scored as they are, with no model, --method, -k or --words", source)
        groups[source.name] = read_clusters(source)
        rows = [{"method": source.name} | row for row in score_clusters(groups[source.name], (), conceptnet)]
    else:
        if source and model:
            raise InputError("give the model once")
        loaded, wanted = neolex.load(source or model), word_list(words)
        names = method or ["kmeans"]
        linkages = {
            name: linkage if name == "agglomerative" or "agglomerative" not in names else None for name in names
        }
        for name in linkages:
            check_method(name, linkages[name])
        for name in linkages:
            found = loaded.cluster(wanted, name, k, linkages[name])
            report_gaps(found)
            groups[name] = [cluster.words for cluster in found]
            gaps = {"missing_from_vectors": None if name == "brown" else len(found.missing) + len(found.guessed)}
            rows += [{"method": name} | row | gaps for row in score_clusters(groups[name], found.missing, conceptnet)]

    show(rows, format, _SCORES)
    if format == Format.table:
        print()
        show(_coverage(rows), format, title="Coverage")
    if figure:
        from neolex.report.figures import plot_sizes

        plot_sizes({name: list(map(len, found)) for name, found in groups.items()}, figure, replace)


def check_extras(conceptnet: Path | None, figure: Path | None, replace: bool) -> None:
    """Fail before the slow work, not after it."""
    if figure:
        from neolex.research.figures import figure_format
        from neolex.storage.outputs import check_output

        figure_format(figure)
        check_output(figure, "figure", replace)
    if conceptnet:
        from neolex.evaluate.conceptnet import index_path, related_words

        if not (index := index_path(conceptnet)).exists():
            say(f"Indexing {conceptnet}, once, in {index}")
            related_words(conceptnet, ())


def _coverage(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    table: dict[str, dict[str, Any]] = {}
    for row in rows:
        lacking = {
            "not in vectors": row.get("missing_from_vectors"),
            f"not in {row['resource']}": row["missing_from_resource"],
            f"no relative in {row['resource']}": row["with_no_relative"],
        }
        cells = table.setdefault(row["method"], {})
        cells |= {name: row[name] for name in ("method", "clusters", "largest", "words", "unclustered")}
        cells |= {name: n if n is None else f"{n:,} ({n / row['words']:.1%})" for name, n in lacking.items()}
    return list(table.values())
