import random
import time

import pyarrow as pa
import pytest

from neolex.corpus.intake import scrubbed
from neolex.text.scrubbing import scrub

SCRUBBED = {
    "> ask u/jane_r\n@Jane or /u/Jane-Roe": "> ask u/user\n@user or /u/user",
    r"ask @dash\_jane or u/\_jane\_r, thanks@jane": "ask @user or u/user, thanks@user",
    "@jane@mastodon.social and <@!123456789012345678> and ＠jane": "@user and <@user> and @user",
    "cc &#64;jane_roe": "cc @user",
    "mail jane.roe+x@example.co.uk or jane [at] example [dot] com": "mail @user or @user",
    "jane99@gmail, jane at gmail dot com or jane @ yahoo.com": "@user, @user or @user",
    r"jane\_roe@example.org.": "@user.",
    "https://bsky.app/profile/jane.bsky.social/post/3k": "https://bsky.app/profile/user/post/3k",
    "see facebook.com/jane.roe, m.facebook.com/profile.php?id=5": "see facebook.com/user, m.facebook.com/profile.php",
    "[me](https://www.reddit.com/user/jane_r/)": "[me](https://www.reddit.com/user/user/)",
    "tiktok.com/@jane.roe/video/1 t.me/janeroe": "tiktok.com/@user/video/1 t.me/user",
    "https://www.linkedin.com/in/jane-roe-12 jane.tumblr.com": "https://www.linkedin.com/in/user user.tumblr.com",
    "at https://jane:hunter2@example.org/a?token=abc&b=1#c=2.": "at https://example.org/a.",
    "example.com/reset?key=abc and example.com?key=abc": "example.com/reset and example.com",
    "call 202-555-0188, (202) 555 0188 or 2025550188!": "call 000-000-0000, 000-000-0000 or 000-000-0000!",
    "+44 20 7946 0958 / +1 (202) 555-0188 / 07700 900123": "000-000-0000 / 000-000-0000 / 000-000-0000",
    "Call-202.555.0188 or tel:+12025550188": "Call-000-000-0000 or tel:000-000-0000",
    "202–555–0188 or 202\u00a0555\u00a00188 or (202) 555 - 0188": "000-000-0000 or 000-000-0000 or 000-000-0000",
    r"_202\-555\-0188_ 202/555-0188 202-555-0188x12": "_000-000-0000_ 000-000-0000 000-000-0000x12",
    "2025550188,2025550189 or 202-555-0188/202-555-0189": "000-000-0000 or 000-000-0000",
    "0044 7700 900123, + 44 7700 900123, +49 30/1234567": "000-000-0000, 000-000-0000, 000-000-0000",
    "030/12345678 or (11) 91234-5678 #call202-555-0188": "000-000-0000 or 000-000-0000 #call000-000-0000",
    "my number is 555-0188, WhatsApp: 447700900123": "my number is 000-000-0000, WhatsApp: 000-000-0000",
    "call me on 98765 43210 or tel. ６１２ ３４ ５６ ７８": "call me on 000-000-0000 or tel. 000-000-0000",
    "jane.o'roe@example.org @\u200bjane @नमस्ते_jane": "@user @user @user",
    "t.me/s/jane instagram.com/p.jane youtube.com/janeroe": "t.me/s/user instagram.com/user youtube.com/user",
    "discord.gg/abc https://signal.me/#p/+12025550188": "discord.gg/user https://signal.me/#p/user",
    r"twitter.com\/jane\/status\/1 or r/u_jane": "twitter.com/user/status/1 or r/u_user",
    "example.de?key=abc a.org/b;session=abc a.org/b?c[]=abc&d=e": "example.de a.org/b a.org/b",
}
UNTOUCHED = [
    "call on 2024-03-14, call at 10.30-11.30, my phone 2019-2020, text 1000000 people, call 911",
    "https://youtube.com/watch https://youtube.com/shorts/abc ISBN 0-306-40615-2",
    "lunch @ noon, you sc@mmer",
    "@_@ see @3:30 or @5pm, in 4096x2160@30Hz, at 21:00:03 31-03-2023",
    "and/or w/o r/nba, menu/settings, ok?no",
    "on 2024-03-14 or 01-02-2024 10:30 it was 1,000,000,000 or $2500000000",
    "pi is 3.14159265358, the score 10-9, at 192.168.100.1000",
    "id 1234567890123456789 at 1700000000",
    "https://x.com/i/status/5 https://en.wikipedia.org/wiki/Slang#History https://instagram.com/p/abc",
]


@pytest.mark.parametrize(("text", "expected"), [*SCRUBBED.items(), *((text, text) for text in UNTOUCHED)])
def test_scrubbing(text, expected):
    assert scrub(text) == expected
    assert scrub(expected) == expected


def test_scrubbing_in_bulk_misses_nothing():
    draw, pieces = random.Random(0), [piece for text in SCRUBBED for piece in (*text.split(), text[:9], text[-9:])]
    texts = [draw.choice(["", " "]).join(draw.choices([*pieces, "é", "\n"], k=draw.randint(1, 3))) for _ in range(3000)]
    assert scrubbed(pa.array(texts)).to_pylist() == list(map(scrub, texts))


@pytest.mark.parametrize("piece", ["a", "a.", "@a", "1", "1 ", "a/", "x.com/", "\\_", "a-", "#", "(", "://"])
def test_scrubbing_takes_linear_time(piece):
    start = time.process_time()
    scrub(piece * 20_000 + " http://" + piece * 20_000)
    assert time.process_time() - start < 2


@pytest.mark.parametrize("before", ["look at this", "wow...", "see-", "2016"])
def test_a_link_is_scrubbed_with_no_space_before_it(before):
    assert scrub(f"{before}https://sam:secret@intranet/page?key=abc") == f"{before}https://intranet/page"
