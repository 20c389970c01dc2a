"""The HTTP API says what the Python interface says."""

import io
from concurrent.futures import ThreadPoolExecutor

import httpx
import msgspec
import openpyxl

import neolex
from neolex.lexicon.listing import ORDERS


def listed(client, **query):
    return [entry["word"] for entry in client.get("/api/words", params={"limit": 1000, **query}).json()["items"]]


def test_listings_follow_reviews_from_any_process(client, folder):
    model = neolex.load(folder)
    changes = [
        lambda: None,
        lambda: model.reviews.reject("rizz"),
        lambda: client.post("/api/reviews", json={"word": "zzyzzy", "action": "define", "meaning": "sleepy"}),
        lambda: model.reviews.define("cheugy", "sticky"),
        lambda: model.reviews.undo("zzyzzy"),
        lambda: client.post("/api/reviews/undo", json={"id": 1}),
    ]
    for change in changes:
        change()
        for sort in ORDERS:
            assert listed(client, sort=sort) == [entry.word for entry in model.words(sort=sort)]
    assert listed(client, category="all") == [entry.word for entry in model.words(all=True)]
    assert listed(client, status="reviewed") == ["cheugy"] == listed(client, q="STICKY")
    assert listed(client, q="u")[0] == "u"
    model.reviews.define("cat", "a cool person")  # a dictionary word, which has had no entry so far
    for since in ("2020", "2022-06", "2023-05-17", "2030"):
        assert listed(client, since=since) == [entry.word for entry in model.words(since=since)]
    assert listed(client, community="pawpals") == [entry.word for entry in model.words(community="pawpals")]
    assert client.post("/api/normalize", json={"text": "so cheugy", "paraphrase": True}).json()["text"] == "so sticky"


def test_an_entry_is_the_models(client, folder):
    expected = neolex.load(folder).explain("rizz").row()
    found = client.get("/api/explain", params={"word": "Rizz"}).json()
    for name in ("word", "count", "meanings", "examples", "related", "trend", "communities"):
        assert found[name] == msgspec.json.decode(msgspec.json.encode(getattr(expected, name)))


def test_a_batch_keeps_its_order_and_counts_code_points(client, folder):
    texts = ["\U0001f525 tmrw", "", "=1+1 <script> '; --", *(f"{n} ppl said so " * 20 for n in range(200))]
    results = client.post("/api/normalize/batch", json={"texts": texts}).json()["results"]
    assert [row["text"] for row in results] == [result.text for result in neolex.load(folder).normalize_many(texts)]
    assert [(edit["start"], edit["end"]) for edit in results[0]["edits"]] == [(2, 6)]
    assert results[2]["text"] == texts[2]
    assert client.post("/api/normalize/batch", json={"texts": []}).json() == {"results": []}


def test_bad_requests_get_one_line(client):
    json = {"content-type": "application/json"}
    responses = [
        *(client.get(f"/api/words?{query}") for query in ("limit=-1", "sort=x", "since=soon", "community=nowhere")),
        *(
            client.post("/api/normalize", content=body, headers=json)
            for body in ("{", "[]", '{"text": 1}', '{"text": "\\ud800"}', '{"text": "", "glos": 1}', '{"\\ud800": 1}')
        ),
        client.post("/api/normalize", content='{"text": "", "min_confidence": NaN}', headers=json),
        client.post("/api/normalize/batch", json={"texts": [""] * 10_001}),
        client.post("/api/reviews", json={"word": "rizz", "action": "define"}),
        client.post("/api/reviews/undo", json={"id": 10**30}),
        client.post("/api/splits", json={"cluster": 10**6, "groups": [], "judge": "one"}),
        client.post("/api/sheet", content=b"not a workbook"),
    ]
    for response in responses:
        assert response.status_code == 422, response.request
        assert len(response.json()["detail"].splitlines()) == 1


def test_every_operation_is_typed_and_every_question_answered(client):
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            json = operation["responses"].get("200", {}).get("content", {}).get("application/json")
            assert json is None or "$ref" in json["schema"].get("items", json["schema"])
            if method == "get":
                required = {each["name"]: "rizz" for each in operation.get("parameters", ()) if each["required"]}
                required |= {"a": "pawpals"} if "a" in required else {}
                assert client.get(path, params=required).status_code == 200, path


def test_a_split_must_hold_each_word_once(client):
    task, *rest = client.get("/api/splits?judge=one").json()
    answer = {"cluster": task["cluster"], "judge": "one"}
    assert client.post("/api/splits", json=answer | {"groups": [task["words"][1:]]}).status_code == 422
    assert client.post("/api/splits", json=answer | {"groups": [task["words"]]}).status_code == 204
    assert client.get("/api/splits?judge=one").json() == rest
    assert client.get("/api/splits?judge=two").json() == [task, *rest]


def test_a_downloaded_workbook_holds_no_formula(client):
    client.post("/api/reviews", json={"word": "cheugy", "action": "define", "meaning": "=1+1"})
    for path in ("/api/sheet", "/api/export?to=xlsx"):
        cells = [cell for row in openpyxl.load_workbook(io.BytesIO(client.get(path).content)).active for cell in row]
        assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}


def test_twenty_clients_at_once_lose_nothing(site, folder):
    def work(number):
        word = "glorp" + "abcdefghijklmnopqrst"[number]
        decision = {"word": word, "action": "define", "meaning": f"thing {number}", "reviewer": word}
        shared.post("/api/reviews", json=decision).raise_for_status()
        for path in ("/", "/review", f"/word?w={word}x"):
            shared.get(path).raise_for_status()
        asked = {"texts": [f"a {word}"], "paraphrase": True}
        return shared.post("/api/normalize/batch", json=asked).json()["results"][0]["text"]

    with httpx.Client(base_url=site, trust_env=False, timeout=120) as shared, ThreadPoolExecutor(20) as pool:
        assert list(pool.map(work, range(20))) == [f"a thing {number}" for number in range(20)]
    assert len(neolex.load(folder).reviews.current()) == 20


def test_search_gives_pages_and_counts(client, folder):
    uses = neolex.load(folder).search("tbh", since="2021")
    asked = {"q": "TBH", "since": "2021"}
    page = client.get("/api/search", params=asked | {"offset": 1, "limit": 2}).json()
    assert page == {"total": len(uses), "items": msgspec.to_builtins(uses[1:3])} and len(page["items"]) == 2
    for by in ("community", "year"):
        assert client.get("/api/search/counts", params=asked | {"by": by}).json()["items"] == uses.by(by)
    for bad in ({"q": "*"}, asked | {"community": "nowhere"}, asked | {"until": "soon"}):
        assert client.get("/api/search", params=bad).status_code == 422
