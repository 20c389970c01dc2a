"""Fuzz one of neolex's own parsers with atheris (`pip install atheris`), and print a row of a Markdown table.

    python scripts/fuzz.py tokens --seconds 600 --findings FOLDER

Any input must give a sound result or an InputError. The shortest input for each kind of failure is saved, and
`--replay FILE` runs one again.
"""

import argparse
import io
import os
import re
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import atheris
import numpy as np
import pyarrow  # noqa: F401  (loaded first, so that atheris leaves it alone)

with atheris.instrument_imports(include=["neolex"]):
    from neolex.errors import InputError
    from neolex.ngrams.arpa import read_arpa
    from neolex.posts.read import ReadReport, read_posts
    from neolex.posts.rewrite import Rewriter
    from neolex.settings import Settings
    from neolex.tables import read_pairs, read_word_list
    from neolex.tables.files import InputFile
    from neolex.text import markup
    from neolex.text.scrubbing import scrub
    from neolex.text.tokens import tokenize
    from neolex.vectors.files import read_vectors

SLOW_SECONDS = 0.5  # of CPU, on at most 40,000 characters: linear code takes a tenth of that
STRETCH_EVERY = 16


def tokens(data: bytes, folder: Path) -> None:
    text = data.decode("utf-8", "surrogateescape")
    if len(data) % STRETCH_EVERY == 0 and text:  # a short unit repeated shows time that isn't linear
        text = text[:4] + text[4:16] * 3000 + text[16:20]
    masked, end = markup.mask(text), 0
    assert len(masked) == len(text) and all(new in (old, " ") for old, new in zip(text, masked, strict=True))
    for token in tokenize(text):
        assert end <= token.start < token.end <= len(text), "spans overlap or leave the text"
        assert token.key, "a token has no key"
        assert token.key == "\n" or not re.search("[ \t\r\n]", token.key), "a key holds a space"
        token.key.encode("utf-8", "surrogatepass")
        end = token.end
    scrub(text)


def saved(data: bytes, folder: Path, name: str = "input") -> Path:
    (folder / name).write_bytes(data)
    return folder / name


def vectors(data: bytes, folder: Path) -> None:
    words, matrix = read_vectors(saved(data, folder))
    assert matrix.shape[0] == len(words) and np.isfinite(matrix).all()


def arpa(data: bytes, folder: Path) -> None:
    model = read_arpa(saved(data, folder))
    ids = np.arange(len(model.words))[:12]
    assert not np.isnan(model.logprob(ids[:, None, None], ids[:, None], ids)).any()


def paths(data: bytes, folder: Path) -> None:
    from neolex.clusters.paths import read_paths

    read_paths(saved(data, folder))


def posts(data: bytes, folder: Path) -> None:
    name = ("a.txt", "a.csv", "a.json")[len(data) % 3]
    path, out = saved(data, folder, name), io.BytesIO()
    for _ in read_posts(path, Settings(date_order="dmy"), ReadReport()):
        pass
    rewriter = Rewriter(InputFile(io.BytesIO(data), name), lambda lines, texts: texts)
    rewriter.write(out)
    if rewriter.format == "text" and not rewriter.file.packing and rewriter.entry.posts:
        assert out.getvalue() == data, "text outside the edits changed"
    read_word_list(path)
    read_pairs(path, "raw", "normal")


SEEDS = {
    tokens: [
        "&gt; old\n\n&amp;#x200B;\n\nfish &amp; chips [menu](https://example.org/?a=1&amp;copy=2) >!x!< `a` ```b```",
        "she ain’t finna :p @sam r/nba u/me #tbt $4.50 U.K. w/o f*ck a@b.co 👍🏿🧑‍🚀🇯🇲 jalapeño unbeliev…",
        *("abc ha.", "x/y/https://a.b/~", "    a\n\n    b &amp;", "1,2-3:4'in' -_- <3"),
    ],
    vectors: ["bet 0.1 0.2\n\x85 0.3 0.4\n", "2 2\na 1 2 \nb 3 4e-2 \n", b"1 2\na \x00\x00\x80?\x00\x00\x00@\n"],
    arpa: [
        "\\data\\\nngram 1=3\nngram 2=1\nngram 3=1\n\n\\1-grams:\n-1\t<s>\t-0.5\n-1\ta\t-0.5\n-1\t</s>\n\n"
        "\\2-grams:\n-0.5\t<s> a\t-0.1\n\n\\3-grams:\n-0.2\t<s> a </s>\n\n\\end\\\n"
    ],
    paths: ['0010\tlol\t55\n0011\t"\t7\n1\tbrain rot\t3\n'],
    posts: [
        'Title\n\nid;text;date;community\n1;"a\nb";13/02/2024;x\n2;c d;2 Feb 2024 10:00 +0100;y\n',
        '{"body": "a &amp; b", "created_utc": 1300000000, "subreddit": "x"}\n{"title": "t", "selftext": ""}\n',
        '{"data": [{"text": "a", "id_str": "1", "created_at": "2024-03-04T09:15:00Z"}], "meta": {}}',
        '[{"content": "<p>a<br>b</p>", "spoiler_text": "", "reblog": null, "visibility": "direct"}]',
        "raw\tnormal\nu\tyou\n",
        "one\r\ntwo é".encode("utf-16"),
    ],
}


def main() -> None:
    targets = {target.__name__: target for target in SEEDS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=targets)
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time")
    parser.add_argument("--wall-seconds", type=float, default=float("inf"), help="stop then in any case")
    parser.add_argument("--findings", type=Path, default=Path("findings"))
    parser.add_argument("--replay", type=Path)
    options = parser.parse_args()
    target, folder = targets[options.target], options.findings / options.target
    warnings.simplefilter("error")  # a warning on the user's terminal is a fault too
    scratch = tempfile.TemporaryDirectory()
    if options.replay:
        with scratch:
            target(options.replay.read_bytes(), Path(scratch.name))
        return
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]):
        saved(seed if isinstance(seed, bytes) else seed.encode(), folder / "corpus", f"seed{number}")
    found: dict[str, bytes] = {}
    runs, started = 0, time.monotonic()

    def run(data: bytes) -> None:
        nonlocal runs
        runs, before, kind = runs + 1, time.process_time(), None
        try:
            target(data, Path(scratch.name))
        except InputError as error:
            kind = "message-of-several-lines" if "\n" in str(error) else None
        except Exception as error:
            frame = [frame for frame in traceback.extract_tb(error.__traceback__) if "site-" not in frame.filename][-1]
            kind = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.name}"
        if time.process_time() - before > SLOW_SECONDS and runs > 100:  # the first runs import and compile
            kind = f"slow-{runs}"
        if kind and (kind not in found or len(data) < len(found[kind])):
            found[kind] = saved(data, folder, kind).read_bytes()
        if time.process_time() > options.seconds or time.monotonic() - started > options.wall_seconds:
            print(
                f"| {options.target} | {runs:,} inputs | {time.process_time():.0f} s of CPU | {len(found)} findings |"
            )
            sys.stdout.flush()
            scratch.cleanup()
            os._exit(bool(found))  # libFuzzer has no other way out of its loop

    atheris.Setup([sys.argv[0], str(folder / "corpus"), "-max_len=400", "-timeout=600", "-verbosity=0"], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
