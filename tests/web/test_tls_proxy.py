"""`neolex serve` with a token, behind a real nginx that ends TLS on loopback."""

import re
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import httpx
import pytest

import neolex

pytestmark = pytest.mark.slow

TOKEN = "a-token-for-the-tests"
# The `location` is the one that docs/reference/explorer.md gives.
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path cgi; uwsgi_temp_path cgi; scgi_temp_path cgi;
    server {
        listen 127.0.0.1:PORT ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        location / {
            proxy_pass UPSTREAM;
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-Proto $scheme;
            client_max_body_size 30m;
        }
    }
}
"""


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(port, process):
    while process.poll() is None:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    pytest.fail("nginx didn't start")


@pytest.fixture
def proxy(program, folder, tmp_path):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost"
    files = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    subprocess.run([program("openssl"), *request.split(), *files.split()], cwd=tmp_path, check=True)
    nginx = [program("nginx", "/usr/sbin/nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    serve = [sys.executable, "-m", "neolex", "serve", folder, "--port", "0", "--token", TOKEN]
    with running(serve, stderr=subprocess.PIPE, text=True) as server:
        upstream, port = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0], free_port()
        (tmp_path / "nginx.conf").write_text(NGINX.replace("PORT", str(port)).replace("UPSTREAM", upstream))
        with running(nginx) as process:
            wait_for(port, process)
            trust = ssl.create_default_context(cafile=tmp_path / "certificate.pem")
            yield SimpleNamespace(address=f"https://127.0.0.1:{port}", trust=trust)


def test_programs_and_browsers_work_through_it_only_with_the_token(proxy, browser, folder, tmp_path):
    with httpx.Client(base_url=proxy.address, verify=proxy.trust, trust_env=False, timeout=60) as client:
        assert [client.get(path).status_code for path in ("/", "/api/words", "/?token=wrong")] == [401] * 3
        decision, bearer = {"word": "rizz", "action": "reject"}, {"authorization": f"Bearer {TOKEN}"}
        assert client.post("/api/reviews", json=decision, headers=bearer).status_code == 200
        foreign = bearer | {"origin": "https://site.test"}
        assert client.post("/api/reviews", json=decision, headers=foreign).status_code == 403

    page = browser.new_page(ignore_https_errors=True)  # the certificate is this test's own
    page.goto(f"{proxy.address}/review?token={TOKEN}")
    assert page.url == f"{proxy.address}/review"
    assert [(cookie["secure"], cookie["httpOnly"]) for cookie in page.context.cookies()] == [(True, True)]
    page.fill("[name=name]", "Ana")
    page.get_by_role("button", name="Start").click()
    word = page.inner_text("#current h2")
    with page.expect_navigation():
        page.get_by_role("button", name="Not a new word").click()

    page.goto(f"{proxy.address}/sheets")
    (sheet := tmp_path / "mine.csv").write_text("word,meaning,padding\n" + f"glorpy,sticky,{'x' * 30_000}\n" * 100)
    page.set_input_files("[type=file]", sheet)  # over nginx's default limit, and over that of other requests
    page.get_by_role("button", name="Import").click()
    page.get_by_text("mine.csv changed 1 word.").wait_for()
    assert page.url.startswith(f"{proxy.address}/sheets")
    reviewers = {word: review.reviewer for word, review in neolex.load(folder).reviews.current().items()}
    assert reviewers == {"rizz": "anonymous", word: "Ana", "glorpy": "Ana"}
