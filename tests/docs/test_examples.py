"""The examples in the README and the manual give the output that they show.

A page's blocks run in order, in a fresh folder that has a copy of examples/.

- In a `console` block, a command starts with "$ ", and goes on after a backslash or through a here-document. The lines
  under it are what it prints, on both streams. A line of "..." stands for any lines, and "..." in a line for any text.
  Padding and rules may have any width, so that a table can be shown narrower. A command with nothing under it is only
  run. Each has its own shell, and may fail only if it shows the error.
- A `pycon` block is a doctest with ELLIPSIS. A page's blocks share their names.
- No other block is run.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
CLOSED_PIPE = 141  # as after `| head`
COMMAND = re.compile(
    r"""^\$[ ](?P<command>
        .*<<-?[ ]?['"]?(?P<mark>\w+).*\n (?:.*\n)*? (?P=mark)\n
        | (?:.*\\\n)* .*\n
    )
    (?P<shown>(?:(?!\$[ ]).*\n)*)""",
    re.MULTILINE | re.VERBOSE,
)


def blocks_of(page):
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    return [token for token in tokens if token.type == "fence" and token.info in ("console", "pycon")]


def matches(shown, printed):
    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in lines_of(shown)
    )
    return re.fullmatch(pattern, "".join(line + "\n" for line in lines_of(printed))) is not None


def lines_of(text):
    return [re.sub(r"([ ─])\1+", r"\1", line.rstrip()) for line in text.rstrip().splitlines()]


def console_faults(page, block):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"}  # unbuffered, the two streams keep their order
    if not block.content.startswith("$ "):
        yield f"{page}, line {block.map[0] + 1}: a console block must start with a command"
    for example in COMMAND.finditer(block.content):
        command, shown = example["command"], example["shown"]
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=environment,
            timeout=600,
        )
        has_failed = done.returncode not in (0, CLOSED_PIPE) and "neolex: " not in shown
        if has_failed or shown.strip() and not matches(shown, done.stdout):
            line = block.map[0] + 2 + block.content.count("\n", 0, example.start())
            printed = f"Printed, with status {done.returncode}:\n{done.stdout}"
            yield f"{page}, line {line}:\n$ {command}Shown:\n{shown}{printed}"


def pycon_faults(page, block, names):
    test = doctest.DocTestParser().get_doctest(block.content, names, page.name, str(page), block.map[0] + 1)
    faults = []
    doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(test, out=faults.append, clear_globs=False)
    names.update(test.globs)
    return faults


def faults_of(page):
    """Runs the page in the current folder."""
    names, faults = {"__name__": "__main__"}, []
    for block in blocks_of(page):
        faults += console_faults(page, block) if block.info == "console" else pycon_faults(page, block, names)
    return faults


PAGES = [page for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))] if blocks_of(page)]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_page(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    if faults := faults_of(page):
        pytest.fail("\n".join(faults), pytrace=False)


@pytest.mark.parametrize(
    ("language", "content", "is_true"),
    [
        ("console", "$ seq 5\n1\n...\n5\n", True),
        ("console", "$ seq 2\n1\n...\n2\n", True),
        ("console", "$ seq 5\n1\n2\n", False),
        ("console", "$ echo one two three\none ... three\n", True),
        ("console", "$ echo 'a     b'\na  b\n", True),
        ("console", "$ echo 'a  b'\nab\n", False),
        ("console", "$ seq 3\n1...3\n", False),
        ("console", "$ echo a.c\nabc\n", False),
        ("console", "$ echo a \\\n  b\na b\n\n$ seq 9\n", True),
        ("console", "$ cat > prices <<'END'\n$ 5\nEND\n$ wc -w prices\n2 prices\n", True),
        ("console", "$ false | cat\n", False),
        ("console", "$ echo 'neolex: no' >&2; false\nneolex: no\n", True),
        ("console", "seq 1\n", False),
        ("pycon", ">>> x = 1\n```\n```pycon\n>>> [x, 2, 3]\n[1, ...]\n", True),
        ("pycon", ">>> 1 + 1\n3\n", False),
        ("sh", "$ false\n", True),
    ],
)
def test_only_true_examples_pass(language, content, is_true, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (page := tmp_path / "page.md").write_text(f"# A page\n\n```{language}\n{content}```\n")
    assert (not faults_of(page)) == is_true
