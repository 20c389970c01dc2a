"""`neolex evaluate`."""

import typer

from neolex.cli.evaluate import clusters, meanings, normalize, splits, words

evaluate = typer.Typer(no_args_is_help=True, help="Score a model against gold files.")
for command in (words.words, meanings.meanings, normalize.normalize, clusters.clusters, splits.splits, splits.batches):
    evaluate.command()(command)
