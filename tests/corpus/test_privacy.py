"""Secrets are planted in the input, and sought in every file of the model and of each export."""

import hashlib
import json
import zlib
from pathlib import Path

import pytest

import neolex
from neolex.corpus.search import search
from neolex.export import FORMATS
from neolex.export.formats import export

POSTS = Path(__file__).parents[2] / "examples" / "posts.jsonl"

PRIVATE = "our landlord qembezzled the pension, the password is zorblat77x tbh"
PUBLIC = [
    r"tbh ask @dash\_qeschandle or u/qredditor about the rizz",
    "tbh https://bsky.app/profile/qjane.bsky.social and https://facebook.com/qjane.roe have rizz",
    "mail qmailer@example.org or call 202-555-0188 for rizz tbh",
    "rizz tbh https://example.org/reset?token=qtoken123",
    "thanks qwriter_99, that is the rizz I wanted tbh",
    "I told Qzebulon about the rizz tbh",
]
WRITERS = ["qwriter_99", "Qzebulon Roe", "qsilent"]
SECRETS = [
    *("qembezzled", "landlord q", "zorblat77x", "qdirect", "qcorrespondent"),
    *("qeschandle", "qredditor", "qjane", "qmailer", "555-0188", "qtoken123", "qwriter", "qzebulon", "qsilent"),
]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")

    def toot(number, text, visibility):
        account = {"acct": "qdirect" if visibility == "direct" else WRITERS[number % 3]}
        fields = {"id": str(number), "created_at": f"2024-0{1 + number % 9}-01T10:00:00Z", "spoiler_text": ""}
        return {"content": f"<p>{text} {number}</p>", "visibility": visibility, "account": account, **fields}

    toots = [toot(n, f"{n} {PRIVATE}", "direct") for n in range(12)]
    toots += [toot(20 + n, f"{n} {PUBLIC[n % len(PUBLIC)]}", "public") for n in range(5 * len(PUBLIC))]
    (folder / "toots.jsonl").write_text("".join(json.dumps(row) + "\n" for row in toots))
    message = {"id": "1", "type": "Default", "timestamp": "2024-03-15T10:00:00+00:00", "content": PRIVATE}
    chat = {"guild": {"name": "G"}, "channel": {"type": "DirectTextChat", "name": "Qcorrespondent"}}
    chat["messages"] = [message | {"author": {"name": "qdirect", "isBot": False}}]
    (folder / "Direct Messages - Qcorrespondent [1].json").write_text(json.dumps(chat))
    return [POSTS, *sorted(folder.iterdir())]


@pytest.mark.parametrize("examples", [True, False])
def test_no_secret_is_in_any_file_or_export(inputs, tmp_path, examples, found_in):
    model = neolex.build(inputs, tmp_path / "model", examples=examples, builtin=False, dimensions=8, workers=1)
    assert model.manifest.left_out["private"] == 13
    for format in FORMATS:
        export(model, tmp_path / f"export.{format}", format, all=format in ("csv", "jsonl", "xlsx"))
    names = [name.encode() for writer in WRITERS for name in (writer, writer.lower())]
    digests = [hashlib.new(kind, name).digest()[:8] for name in names for kind in ("md5", "sha1", "sha256", "blake2b")]
    digests += [zlib.crc32(name).to_bytes(4, "little") for name in names]  # the detector's key for a word
    assert found_in(tmp_path, [secret.encode() for secret in SECRETS]) == set()
    assert not {file for _, file in found_in(model.folder, digests)}
    assert bool(found_in(tmp_path, [b"that is the rizz i wanted"])) == examples  # so the search can see into the store


def test_private_posts_are_read_on_request_and_scrubbed_too(inputs, store_of):
    store = store_of(inputs, private=True)
    assert len(search(store, "qembezzled")) == 13 and not search(store, "qwriter*")


def test_a_word_that_someone_took_as_a_name_stays_a_word(store_of):
    rows = [{"text": f"so skibidoo and cute {n}", "author": "someone"} for n in range(30)]
    rows += [{"text": "hello", "author": name} for name in ("skibidoo", "cute", "Lord Glorpy", "zorbfan")]
    rows += [{"text": "Glorpy glorpy, said Zorbfan's cat to zorbfan", "author": "someone"}]
    store = store_of(rows)
    assert store.count("skibidoo") == store.count("cute") == 30
    assert store.texts([len(rows) - 1]) == ["Glorpy glorpy, said @user's cat to @user"]
