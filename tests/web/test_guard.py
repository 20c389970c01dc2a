"""Who may use the server."""

import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from neolex import InputError
from neolex.web.guard import LARGEST_REQUEST
from neolex.web.server import token_for

TOKEN = "a-token-for-the-tests"
REJECTION = {"word": "rizz", "action": "reject"}


def test_only_loopback_names_are_answered(client):
    for host in ("localhost:8000", "127.0.0.1", "[::1]:9"):
        assert client.get("/api/model", headers={"host": host}).status_code == 200
    for host in ("site.test:8000", "localhost.site.test", "127.0.0.1.site.test", "localhost@site.test", ""):
        for path in ("/", "/api/model", "/openapi.json"):
            assert client.get(path, headers={"host": host}).status_code == 403


def test_other_sites_are_refused(client):
    origins = ["http://site.test", "http://127.0.0.1:8001", "null"]
    foreign = [{"origin": origin} for origin in origins] + [{"sec-fetch-site": s} for s in ("cross-site", "same-site")]
    for headers in foreign:
        assert client.post("/api/reviews", json=REJECTION, headers=headers).status_code == 403
        assert (
            client.post("/review", data=REJECTION, headers=headers | {"sec-fetch-dest": "document"}).status_code == 403
        )
        for method in ("GET", "OPTIONS"):
            response = client.request(method, "/api/words", headers=headers | {"sec-fetch-dest": "document"})
            assert response.status_code == 403
            assert "access-control-allow-origin" not in response.headers
    assert client.get("/api/reviews").json() == []
    assert client.post("/api/reviews", json=REJECTION, headers={"origin": "http://127.0.0.1:8000"}).status_code == 200


def test_a_form_leads_only_to_our_own_pages(client):
    for address in ("//site.test", "/\\site.test", "http://site.test", "/\t/site.test"):
        assert client.post("/name", data={"next": address}, follow_redirects=False).headers["location"] == "/"


def test_a_token_is_needed_everywhere_once_set(connect, folder):
    client = connect(folder, token=TOKEN)
    for path in ("/", "/api/words", "/openapi.json", "/?token=wrong", "/?token=%C3%A9", f"/api/words?token={TOKEN}"):
        assert client.get(path).status_code == 401
    assert client.post("/api/reviews", json=REJECTION, headers={"authorization": "Bearer wrong"}).status_code == 401
    assert client.get("/api/words", headers={"authorization": f"Bearer {TOKEN}", "host": "lab.test"}).status_code == 200

    entered = client.get(f"/word?w=rizz&token={TOKEN}")
    assert (entered.status_code, entered.url.query) == (200, b"w=rizz")
    assert client.get("/api/words").status_code == 200
    assert client.post("/api/reviews", json=REJECTION, headers={"origin": "http://site.test"}).status_code == 403


def test_beyond_loopback_there_is_always_a_strong_token(connect, folder):
    assert [token_for(host, None) for host in ("127.0.0.1", "localhost", "::1")] == [None] * 3
    assert len({token_for(host, None) for host in ("0.0.0.0", "::", "", "lab.test")} - {None, ""}) == 4
    with pytest.raises(InputError, match="at least 16"):
        connect(folder, token="short")


def test_a_proxy_that_drops_the_host_is_named_as_the_cause(client):
    headers = {"origin": "https://lab.test", "sec-fetch-site": "same-origin"}
    response = client.post("/api/reviews", json=REJECTION, headers=headers)
    assert response.status_code == 403 and "must pass the Host header on" in response.json()["detail"]


def test_a_large_request_is_refused_unread(site):
    host, port = site.removeprefix("http://").split(":")
    with socket.create_connection((host, int(port)), timeout=30) as connection:
        connection.sendall(b"POST /api/normalize HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_large_request_of_unstated_size_is_refused(client):
    response = client.post("/api/normalize", content=iter([b" " * LARGEST_REQUEST, b"{}"]))
    assert response.status_code == 413
    assert f"{LARGEST_REQUEST:,} bytes" in response.json()["detail"]


def test_the_command_serves_until_interrupted(folder, cli):
    command = [sys.executable, "-m", "neolex", "serve", str(folder), "--port", "0", "--token", TOKEN]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address, port = re.search(r"(http://127\.0\.0\.1:(\d+)/\S*)", server.stderr.readline()).groups()
            assert "rizz" in httpx.get(address, follow_redirects=True, trust_env=False, timeout=30).text
            second = cli("serve", folder, "--port", port)
            assert second.code == 1
            assert "choose another" in second.err
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()
