"""Every command, as a whole process. `serving` has the server's start."""

import shutil
import statistics

from benchmarks.bench import LINE, ROOT, SAMPLE, process_seconds
from benchmarks.publishing import small_and_large
from neolex.export import FORMATS

RUNS = 3  # for a command that takes under `QUICK` seconds; the median counts
QUICK = 1
FEW_LINES = 300
ONLY_SMALL = ("`cluster --method agglomerative`", "`cluster --method brown -k 200`")  # `clustering` has them at scale


def table(bench):
    given, scratch = bench.given, bench.scratch
    whole = {"pairs": given.pairs, "splits": given.splits}
    whole |= {name: ROOT / "training" / f"{name}.tsv" for name in ("categories", "meanings")}
    starts = {name: scratch / f"few-{path.name}" for name, path in whole.items()}
    for name, path in whole.items():
        starts[name].write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:FEW_LINES]))
    month = scratch / "month.txt"
    month.write_text(LINE + "\n")

    cold = bench.build(SAMPLE, "first", NUMBA_CACHE_DIR=str(scratch / "kernels"))
    small = {"`build`, the first after installing": cold.seconds}
    small |= _measure(bench, bench.small, SAMPLE, month, **starts)
    large = _measure(bench, bench.large, given.fresh[0], given.fresh[0], **whole, left_out=ONLY_SMALL)
    return small_and_large("Command", small, large)


def _measure(bench, build, posts, later_posts, pairs, splits, categories, meanings, left_out=()):
    model, out = shutil.copytree(build.model, bench.scratch / "copy"), bench.scratch / "out"
    out.mkdir()
    jobs = {
        "`words`": ["words", model],
        "`words --all`": ["words", model, "--all"],
        "`explain`, a word of the corpus": ["explain", "tbh", "-m", model],
        "`explain`, an unseen word": ["explain", "glorpcation", "-m", model],
        "`normalize`, one line": ["normalize", "-m", model],
        "`normalize FILE`": ["normalize", posts, "-m", model, "-o", out / posts.name],
        "`tune`": ["tune", pairs, "-m", model, "-o", out / "tuned"],
        **{f"`cluster --method {name}`": ["cluster", model, "--method", name] for name in ("kmeans", "agglomerative")},
        "`cluster --method brown -k 200`": ["cluster", model, "--method", "brown", "-k", 200],
        "`trends`": ["trends", model],
        "`trends --senses`": ["trends", model, "--senses"],
        "`evaluate words`": ["evaluate", "words", categories, "-m", model],
        "`evaluate meanings`": ["evaluate", "meanings", meanings, "-m", model],
        "`evaluate normalize`": ["evaluate", "normalize", pairs, "-m", model],
        "`evaluate clusters`": ["evaluate", "clusters", model],
        "`evaluate splits`": ["evaluate", "splits", splits],
        **{f"`export --to {name}`": ["export", model, "--to", name, "-o", out / f"export.{name}"] for name in FORMATS},
        "`reviews set`": ["reviews", "set", model, "tbh", "--accept"],
        "`reviews queue`": ["reviews", "queue", model],
        "`reviews export`": ["reviews", "export", model, "-o", out / "sheet.xlsx"],
        "`reviews import`": ["reviews", "import", model, out / "sheet.xlsx"],
    }
    seconds = {job: _seconds(arguments) for job, arguments in jobs.items() if job not in left_out}
    update = bench.build(later_posts, model.name, "--update")
    shutil.rmtree(model)
    shutil.rmtree(out)
    return {"`build`": build.seconds, "`build --update`": update.seconds} | seconds


def _seconds(arguments):
    def once():
        return process_seconds("-m", "neolex", *arguments, text=LINE)

    first = once()
    return first if first > QUICK else statistics.median([first, *(once() for _ in range(RUNS - 1))])
