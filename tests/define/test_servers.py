"""Servers differ, fail and answer nonsense."""

import datetime
import threading
import time
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex import InputError, ServerError
from neolex.define.replies import Unusable, read_reply
from neolex.english.offensive import is_slur

SENSE = {"means": "sourdough", "pos": "noun", "definition": "Bread raised with wild yeast.", "label": "none"}
LINE = '"sourd" is short for "sourdough". (noun) Bread raised with wild yeast.'
KEY = "sk-test-0123456789abcdef"


def error(status, message, **headers):
    return status, {"error": {"message": message}}, {name.replace("_", "-"): value for name, value in headers.items()}


def test_a_reasoning_model_gets_its_own_options_and_room_to_think(model, server):
    def answer(body):
        if "max_tokens" in body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in body:
            return error(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        if body["max_completion_tokens"] < 1000:
            return server.completion("<think>Let me see", "length")
        return server.completion(f"<think>Perhaps (verb) To sour.</think>{LINE}")

    server.answer = answer
    [draft] = model.define("sourd", llm=server.url)
    assert draft.meaning.definition == SENSE["definition"]


def test_a_hosted_server_gets_several_requests_at_once(model, server, monkeypatch):
    monkeypatch.setattr("neolex.define.server.Server.is_hosted", True)
    together = threading.Barrier(4, timeout=30)

    def answer(body):
        if len(server.requests) > 1:
            together.wait()
        return server.usual(body)

    server.answer = answer
    words = ["sourd", "tbh", "idk", "starter", "bread"]
    assert [draft.word for draft in model.define(words, llm=server.url) if draft.meaning] == words
    assert [draft.word for draft in model.drafts.all()] == words


def test_it_waits_as_long_as_a_busy_server_asks(model, server, pauses):
    later = format_datetime(datetime.datetime.now(datetime.UTC) + datetime.timedelta(seconds=100), usegmt=True)
    server.first(error(429, "slow down", Retry_After=7), error(429, "", Retry_After=later), error(503, ""), None)
    [draft] = model.define("sourd", llm=server.url)
    assert draft.meaning and pauses[0] == 7 and 60 < pauses[1] <= 100 and pauses[2:] == [4, 8]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (error(429, "quota used up"), "status 429 .*quota used up.*try again later"),
        (error(429, "", Retry_After=7200), "pause of 120 minutes"),
        (error(401, "no"), "wants a key.*NEOLEX_LLM_KEY"),
        (error(404, "no such model"), "no such model.*check the address and the model's name"),
        (error(400, "context too long"), "context too long"),
        ((200, "<html>Sign in</html>"), "isn't a chat completion"),
        ((200, {"choices": []}), "isn't a chat completion"),
        ((200, "x" * (5 << 20)), "far too long"),
        ((307, "", {"Location": "/v2/chat/completions"}), "redirects"),
        (None, "connection failed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_server_that_keeps_failing(model, server, pauses, answer, message):
    server.answer = lambda body: answer
    with pytest.raises(ServerError, match=message):
        model.define(llm=server.url)
    assert all(draft.refused and server.url not in draft.fault for draft in model.drafts.all())
    assert {request.path for request in server.requests} == {"/v1/chat/completions"}


def test_a_slow_server(model, server, pauses):
    server.answer = lambda body: time.sleep(0.5)
    with pytest.raises(ServerError, match="no answer in 0.1 seconds; raise --timeout"):
        model.define("sourd", llm=server.url, llm_model="tiny-1", timeout=0.1)
    assert len(pauses) == 1


def test_a_server_that_has_stopped(model, server, cli):
    server.shutdown()
    server.socket.close()
    ran = cli("define", model.path, "--llm", server.url)
    assert ran.code == 1 and "can't connect" in ran.err and ran.err.count("\n") == 1


def test_one_refused_term_stops_nothing_and_is_tried_next_time(model, server):
    server.answer = lambda body: error(400, "filtered") if server.term_in(body) == "sourd" else server.usual(body)
    drafts = model.define(["tbh", "sourd", "idk"], llm=server.url)
    assert [bool(draft.meaning) for draft in drafts] == [True, False, True] and "filtered" in drafts[1].fault
    server.first()
    assert all(draft.meaning for draft in model.define(["tbh", "sourd", "idk"], llm=server.url))


def test_refused_terms_do_not_block_the_others(model, server):
    server.answer = lambda body: error(400, "filtered")
    with pytest.raises(ServerError, match="filtered"):
        model.define(llm=server.url)
    refused = set(server.asked)
    server.answer = lambda body: error(400, "filtered") if server.term_in(body) in refused else server.usual(body)
    drafts = model.define(llm=server.url, limit=3)
    assert len(drafts) == len(refused) == 3 and refused.isdisjoint(draft.word for draft in drafts)


def test_choosing_the_language_model(model, server):
    server.models = ["small", "large"]
    with pytest.raises(ServerError, match=r"2 models \(small, large\); choose one with --llm-model"):
        model.define("sourd", llm=server.url)
    assert model.define("sourd", llm=server.url, llm_model="org/large")[0].llm == "org/large"
    server.models = ["/home/ann/weights/small.gguf"]
    assert model.define("sourd", llm=server.url)[0].llm == "small.gguf"
    assert [request.body["model"] for request in server.requests] == ["org/large", *server.models]


def test_a_models_name_is_only_text(model, server, cli):
    server.models = ["tiny\x1b[2J\x07\x9b\u200f\u202e\U000e0041-1"]
    alone = cli("define", model.path, "sourd", "--llm", server.url)
    server.models.append("large")
    listed = cli("define", model.path, "sourd", "--llm", server.url)
    assert (alone.code, listed.code) == (0, 1) and "tiny" in alone.err and "tiny" in listed.err
    assert not set(alone.out + alone.err + listed.err + model.drafts.all()[0].llm) & set(
        "\x1b\x07\x9b\u200f\u202e\U000e0041"
    )


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions"])
def test_addresses_as_people_paste_them(model, server, ending):
    assert model.define("sourd", llm=server.url.removesuffix("/v1") + ending)[0].meaning


def test_bad_addresses(model, server):
    for address in ["", None, server.url.removeprefix("http://"), server.url.replace("//", f"//ann:{KEY}@")]:
        with pytest.raises(InputError, match="the language model's address") as raised:
            model.define("sourd", llm=address)
        assert KEY not in str(raised.value)
    assert not server.requests


def test_the_key_is_sent_and_never_kept_or_shown(model, server, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model.define("tbh", llm=server.url)
    assert "Authorization" not in server.requests[0].headers

    monkeypatch.setenv("NEOLEX_LLM_KEY", f"{KEY}\n")
    server.first(server.completion(SENSE | {"definition": f"Your key is {KEY}"}), error(404, f"{KEY} has no access"))
    ran = cli("define", model.path, "sourd", "idk", "--llm", server.url)
    assert server.requests[1].headers["Authorization"] == f"Bearer {KEY}"
    assert ran.code == 1 and "has no access" in ran.err and KEY not in ran.out + ran.err
    assert "sourd" in model.drafts.current()
    assert not any(KEY.encode() in path.read_bytes() for path in model.path.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "reply",
    [
        f"```\n{LINE}\n```",
        f"Sure! Here is the entry (as asked):\n\n{LINE}\n\nHope that helps.",
        "**“Sourd”** is a shortened form of “*Sourdough*.” (Noun; informal): bread raised with wild yeast",
        '"sourd" is short for "sourdough or sour bread".\n(noun) Bread raised with wild yeast.',
        '"sourd" is short for "sourdough". (noun)\nBread raised with wild yeast.',
        '"sourd" (noun) is short for "sourdough". Bread raised with wild yeast.',
    ],
)
def test_untidy_replies(reply):
    read = read_reply("sourd", reply)
    assert (read.text, read.pos, read.definition, read.labels) == ("sourdough", "noun", SENSE["definition"], ())


@pytest.mark.parametrize(
    ("reply", "text", "definition"),
    [
        ('"sourd" is a blend of "sour" and "bread". (noun) A loaf.', "sour bread", "A loaf."),
        ('"sourd" is a blend of "sourdough" and "yeast". (noun) A loaf.', "sourdough", "A loaf."),
        ('"sourd" means "to bake". (verb) Used in various contexts.', "bake", "To bake."),
        ('"sourd" is a sour loaf. (noun) In this context, it is used by bakers.', "", "A sour loaf."),
        ('"sourd" is short for "sourds". (noun) A loaf.', "", "A loaf."),
        ('"sourd" is short for "sourdough". (food, dialect) A loaf.', "sourdough", "A loaf."),
        ('"sourd" is short for "Sourd". (noun) A loaf.', "", "A loaf."),
        ('"sourd" is short for "sourd bread". (noun) A loaf.', "", "A loaf."),
        ('"sourd" is a term used to describe a sour loaf. (noun)', "", "A sour loaf."),
        ('"sourd" is a term used to describe a sour loaf.', "", "A sour loaf."),
    ],
)
def test_replies_without_one_plain_short_form(reply, text, definition):
    read = read_reply("sourd", reply)
    assert (read.text, read.definition) == (text, definition)


@pytest.mark.parametrize(
    "reply",
    [
        "I don't know.",
        None,
        LINE[:28],
        SENSE | {"definition": ""},
        SENSE | {"definition": "word " * 100},
        SENSE | {"definition": "See https://example.org/login"},
        SENSE | {"definition": "See example.org/login"},
        "I can't define this (slang) term as it may be offensive.",
        '"sourd" is a word. (noun) The meaning is unclear from these posts.',
        f"<think>Perhaps {LINE}",
        SENSE | {"definition": "A retard."},
        SENSE | {"means": "fucking bread"},
        SENSE | {"definition": "Two slices of bread with a filling."},
    ],
)
def test_an_unusable_reply_gets_one_more_try(model, server, reply):
    before = model.explain("sourd").meanings
    server.answer = lambda body: server.completion(reply)
    [draft] = model.define("sourd", llm=server.url)
    assert draft.meaning is None and draft.fault.startswith("the reply") and len(server.requests) == 2
    assert model.explain("sourd").meanings == before

    server.first(server.completion(reply))
    assert model.define("sourd", llm=server.url, again=True)[0].meaning


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text() | st.builds('"sourd" means "{}". (noun) {}'.format, st.text(), st.text()))
def test_any_reply_is_refused_or_is_plain_text(reply):
    try:
        read = read_reply("sourd", reply)
    except Unusable:
        return
    assert read.definition and not is_slur(read.definition)
    assert not set(read.text) & set('<>="`$\n') and not set(read.definition) & set("\x1b\r\n\u202e")
