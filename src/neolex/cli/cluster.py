"""`neolex cluster`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, ModelArgument, Replace, say, show, some
from neolex.errors import InputError
from neolex.storage.atomic import real_path

if TYPE_CHECKING:
    from neolex.clusters.cluster import Cluster, Clusters
    from neolex.model import Model

MethodOption = Annotated[str | None, typer.Option(help="The method: kmeans (the default), agglomerative or brown.")]
KOption = Annotated[int | None, typer.Option("-k", min=1, help="How many clusters. Default: a tenth of the words.")]
WordsOption = Annotated[Path | None, typer.Option(help="A file of the words to cluster. Default: all the corpus's.")]
LinkageOption = Annotated[
    str | None, typer.Option(help="For agglomerative: average (the default), complete, single or ward.")
]

_PATHS, _MISSING = "file of paths", "list of missing words"
_TABLE_ROWS = 30
_WORDS_SHOWN = 12
_MANY_WORDS = 30_000


def cluster(
    model: ModelArgument = None,
    method: MethodOption = None,
    k: Annotated[
        list[int] | None,
        typer.Option("-k", min=1, help="How many clusters; repeat it to cut one tree several times. Default: a tenth."),
    ] = None,
    words: WordsOption = None,
    linkage: LinkageOption = None,
    vectors: Annotated[Path | None, typer.Option(help="Cluster a GloVe or word2vec file instead of a model.")] = None,
    from_paths: Annotated[Path | None, typer.Option(help="Label the clusters of a Brown paths file instead.")] = None,
    bits: Annotated[int | None, typer.Option(min=1, help="Cut the paths of --from-paths to this length.")] = None,
    paths: Annotated[Path | None, typer.Option(help="Also write Brown clusters to this file, as paths.")] = None,
    missing: Annotated[Path | None, typer.Option(help="Write the words that can't be clustered to this file.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The most clusters to print.")] = None,
    format: FormatOption = Format.table,
    replace: Replace = False,
) -> None:
    """Group the words that are used alike."""
    from neolex.clusters.methods import cluster_vectors, describe_paths
    from neolex.clusters.paths import read_paths, write_paths
    from neolex.storage.outputs import check_output, writing

    cuts = sorted(set(k or ()), reverse=True)
    if from_paths and (method or cuts or linkage or vectors):
        raise InputError("--from-paths reads finished clusters, so it takes no --method, -k, --linkage or --vectors")
    if bits and not from_paths:
        raise InputError("--bits cuts the paths of --from-paths; to cut a new tree, give -k")
    if vectors and model:
        raise InputError("give a model or --vectors, not both; `neolex build --vectors` makes a model from both")
    if paths and method != "brown" and not from_paths:
        raise InputError("only Brown clusters have paths; add --method brown")
    if len(cuts) > 1 and method in (None, "kmeans"):
        raise InputError("k-means makes no tree to cut; give one -k, or --method agglomerative")
    for output, kind in ((paths, _PATHS), (missing, _MISSING)):
        if output is None:
            continue
        if any(given and real_path(given) == real_path(output) for given in (words, vectors, from_paths)):
            raise InputError("this is also an input; write to another file", output)
        check_output(output, kind, replace)
    if paths and missing and real_path(paths) == real_path(missing):
        raise InputError("--paths and --missing each need a file of their own")

    wanted, finest = word_list(words), max(cuts, default=None)
    if vectors:
        from neolex.vectors.files import read_vectors

        loaded = None
        found = cluster_vectors(*read_vectors(vectors), wanted, method or "kmeans", finest, linkage)
    elif from_paths:
        loaded = neolex.load(model)
        found = describe_paths(loaded.space, read_paths(from_paths, bits), wanted)
    else:
        loaded = neolex.load(model)
        size = len(wanted) if wanted else loaded.clusters.in_corpus.sum()
        if method in ("agglomerative", "brown") and size > _MANY_WORDS:
            say(f"With many words, {method} clustering can take a few minutes")
        found = loaded.cluster(wanted, method or "kmeans", finest, linkage)

    report_gaps(found, "" if missing else "; --missing FILE lists them all")
    if missing:
        with writing(missing, _MISSING, replace) as file:
            file.writelines(f"{word}\n" for word in found.missing)
    if not found:
        raise InputError("none of the words can be clustered")
    if paths:
        with writing(paths, _PATHS, replace) as file:
            write_paths(found, file)
    _print([found, *map(found.cut, cuts[1:])], loaded, format, limit)


def word_list(path: Path | None) -> list[str] | None:
    from neolex.tables import read_word_list

    words = None if path is None else read_word_list(path)
    if words == []:
        raise InputError("there are no words in this file", path)
    return words


def report_gaps(found: Clusters, where_to_look: str = "") -> None:
    if found.missing:
        more = where_to_look if len(found.missing) > _WORDS_SHOWN else ""
        words = some(found.missing, _WORDS_SHOWN)
        say(f"Not clustered, with {found.lacking} ({len(found.missing):,}): {words}{more}")
    if found.guessed:
        words = some(found.guessed, _WORDS_SHOWN)
        say(f"Not in the model, so placed by spelling alone ({len(found.guessed):,}): {words}")


def _print(cuts: list[Clusters], model: Model | None, format: Format, limit: int | None) -> None:
    if format != Format.table:
        show(({"k": len(cut)} | found.as_dict() for cut in cuts for found in cut[:limit]), format)
        return
    for cut in cuts:
        columns = ("id" if cut[0].path is None else "path", "label", "size", "cohesion", "words")
        most = limit or _TABLE_ROWS
        shown = list(cut)
        title = f"{len(cut):,} clusters of {sum(len(found.words) for found in cut):,} words"
        if len(cut) > most:
            shown = _most_telling(cut, model)[:most]
            title += f": the {most} with the most new words"
        show(map(_for_people, shown), format, columns, title)


def _most_telling(cut: Clusters, model: Model | None) -> list[Cluster]:
    """First the tight clusters in which known words can explain words of the lexicon, or without one, unknown words."""
    lexicon = {entry.word for entry in model.words()} if model else None

    def worth(found: Cluster) -> tuple[float, int]:
        shown = set(found.words[:_WORDS_SHOWN])
        new = shown - set(found.known) if lexicon is None else shown & lexicon
        return min(len(new), 2 * len(shown & set(found.known))) * (found.cohesion or 0), len(found.words)

    return sorted(cut, key=worth, reverse=True)


def _for_people(found: Cluster) -> dict[str, object]:
    return found.as_dict() | {"id": str(found.id), "words": some(found.words, _WORDS_SHOWN)}
