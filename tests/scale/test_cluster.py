import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

import neolex
from neolex.corpus.build import corpus_of
from neolex.parallel.scheduler import connect
from neolex.posts.remote import with_urls

distributed = pytest.importorskip("distributed")
fsspec = pytest.importorskip("fsspec")

QUIET = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler in this process, and two worker processes that nothing restarts."""
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "protocol": "tcp://"}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, **options) as local, ExitStack() as stack:
        workers = []

        def start_worker():
            command = [sys.executable, "-m", "dask", "worker", local.scheduler_address, "--no-nanny", "--nthreads", "1"]
            folder = tmp_path_factory.mktemp("worker")
            workers.append(
                stack.enter_context(subprocess.Popen(command + QUIET, cwd=folder, stderr=subprocess.DEVNULL))
            )
            stack.callback(workers[-1].kill)

        start_worker(), start_worker()
        with distributed.Client(local, set_as_default=False) as client:
            client.wait_for_workers(2, 120)
        yield SimpleNamespace(address=local.scheduler_address, workers=workers, scheduler=local.scheduler)


def differing_parts(*models):
    one, other = ({p.relative_to(m.folder): p.read_bytes() for p in m.folder.rglob("*.*")} for m in models)
    return [name for name in one | other if one.get(name) != other.get(name)]


def tasks_run(cluster):
    return cluster.scheduler.n_tasks


@pytest.fixture(scope="module")
def local(halves, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("neolex.corpus.build.SHARD_BYTES", 1000)
        yield neolex.build(list(halves), tmp_path_factory.mktemp("local") / "model", workers=2)


def test_a_build_equals_the_local_one(cluster, halves, local, tmp_path, cli):
    before, urls = tasks_run(cluster), [file.as_uri() for file in halves]
    assert cli("build", *urls, "-o", tmp_path / "model", "--workers", 2, "--scheduler", cluster.address).code == 0
    model = neolex.load(tmp_path / "model")
    assert tasks_run(cluster) - before >= 2 * 10  # from fetching and reading to meanings and senses
    assert differing_parts(model, local) == []
    assert model.manifest.settings == local.manifest.settings and model.settings.scheduler is None
    assert model.manifest.inputs == local.manifest.inputs


def test_normalizing_equals_the_local_one(cluster, demo, rows, halves, cli, monkeypatch):
    monkeypatch.setattr("neolex.normalize.distributed._TASK_CHARACTERS", 5000)
    texts, before = [row["text"] for row in rows], tasks_run(cluster)
    results = list(demo.normalize_many(iter(texts), gloss=True, scheduler=cluster.address))
    assert results == list(demo.normalize_many(texts, gloss=True)) and any(result.edits for result in results)
    assert tasks_run(cluster) - before > 2
    command = ["normalize", halves[0], "--model", demo.path]
    assert cli(*command, "--scheduler", cluster.address).out == cli(*command).out != ""


def test_workers_must_see_the_folder(cluster, tmp_path):
    with pytest.raises(neolex.InputError, match="can't see"), connect(cluster.address, tmp_path / "elsewhere"):
        pass


def test_a_worker_killed_midway_changes_nothing(cluster, halves, local, tmp_path):
    def kill_a_busy_worker():
        while not finished:
            for worker in list(cluster.scheduler.workers.values()):
                if any(task.key.startswith("shard") for task in list(worker.processing)):
                    return next(each for each in cluster.workers if each.pid == worker.pid).kill() or True
            time.sleep(0.001)
        return False

    finished = False
    with ThreadPoolExecutor(1) as watcher:
        killed = watcher.submit(kill_a_busy_worker)
        try:
            model = neolex.build(list(halves), tmp_path / "model", workers=2, scheduler=cluster.address)
        finally:
            finished = True
    assert killed.result() and len(cluster.scheduler.workers) == 1
    assert differing_parts(model, local) == []


def test_urls_of_files_folders_and_patterns(tmp_path):
    memory = fsspec.filesystem("memory")
    memory.pipe({"/scale/nba.txt": b"so glorpy\n", "/scale/nfl.txt": b"very glorpy\n", "/bad/x.txt": b"%PDF-1.7"})
    for number, source in enumerate(
        ["memory://scale", "memory://scale/*.txt", ["memory://scale/nba.txt", "memory://scale/nfl.txt"]]
    ):
        corpus = corpus_of(source, tmp_path / str(number))
        assert corpus.communities == ["nba", "nfl"] and corpus.vocabulary.count("glorpy") == 2
    causes = {"memory://none.txt": "no such file", "memory://bad/x.txt": "^bad/x.txt: this is a PDF"}
    for url, cause in (causes | {"nope://x": "can't be read"}).items():
        with pytest.raises(neolex.InputError, match=cause):
            corpus_of(url, tmp_path / "bad")


def test_normalize_reads_and_writes_urls(cli, tmp_path):
    memory = fsspec.filesystem("memory")
    memory.pipe({"/bulk/in.csv": b"text\nsee u tmrw\n", "/bulk/bad.csv": b"%PDF-1.7"})
    done = cli("normalize", "memory://bulk/in.csv", "-o", "memory://bulk/out.csv")
    assert "wrote memory://bulk/out.csv" in done.err
    assert memory.cat("/bulk/out.csv") == b"text,normalized\nsee u tmrw,see you tomorrow\n"
    assert "bulk/bad.csv: this is a PDF" in cli("normalize", "memory://bulk/bad.csv", "-o", "memory://bulk/no.csv").err
    assert not memory.exists("/bulk/no.csv")
    assert "more than one file" in cli("normalize", "memory://bulk").err
    (tmp_path / "in.txt").write_text("u\n")
    for file, out in (
        ("memory://bulk/in.csv", "memory:///bulk/in.csv"),
        (tmp_path / "in.txt", f"file://{tmp_path}/in.txt"),
    ):
        assert "never writes over it" in cli("normalize", file, "-o", out).err


def test_a_model_or_an_export_is_not_written_to_a_url(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("so glorpy\n")
    for command in ["build", "in.txt", "-o", "memory://bucket/model"], ["export", "-o", "memory://bucket/words.csv"]:
        assert "can't go to a URL" in cli(*command).err
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]


def test_a_post_that_is_a_link_is_no_input():
    assert with_urls(["http://127.0.0.1/posts.json"]) is None
    assert with_urls(["memory://scale/nba.txt", "so glorpy"]) is None
