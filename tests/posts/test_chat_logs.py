"""Chat logs give their messages, with no time, sender or notice among the words."""

import io
import re
import zipfile

import pytest

from neolex.errors import InputError
from neolex.posts.rewrite import Rewriter
from neolex.tables import InputFile

ONE, TWO = "are u coming: yes or no", "ngl that was goated"
NINE_PM = 21 * 3600 + 5 * 60

# Each has two messages, sent by "u" and "wren" at 21:05 on 14 March 2024, and the channel that it should give.
PUBLIC = {
    "irssi/#rust.log": (
        f"--- Log opened Wed Mar 13 09:00:00 2024\n09:01 -!- u [~u@host] has joined #rust\n"
        f"--- Day changed Thu Mar 14 2024\n21:05 <@u> {ONE}\n21:05 < wren> {TWO}\n"
        "--- Log closed Thu Mar 14 22:00:00 2024\n",
        "#rust",
    ),
    "znc/#rust/2024-03-14.log": (
        f"[21:04:00] *** Joins: u (u@host)\n[21:05:00] <u> {ONE}\n[21:05:00] * wren {TWO}\n"
        "[21:06:00] -ChanServ- hello\n",
        "#rust",
    ),
    "libera_#rust_20240314.log": (f"[21:05:00] <u> {ONE}\r\n[21:05:00] <wren> {TWO}\r\n", "#rust"),
    "2024/03/14/#rust.txt": (f"=== u is now known as v\n[21:05] <u> {ONE}\n[21:05] <wren> {TWO}\n", "#rust"),
    "irc.libera.#rust.weechatlog": (
        "2024-03-14 21:04:00\t-->\tu (u@host) has joined #rust\n2024-03-14 21:04:00\t--\tTopic set by u\n"
        f"2024-03-14 21:05:00\t@u\t{ONE}\n2024-03-14 21:05:00\t *\twren {TWO}\n",
        "#rust",
    ),
    "hexchat/#rust.log": (
        "**** BEGIN LOGGING AT Sun Dec 31 09:00:00 2023\n\nDec 31 09:00:00 *\tNow talking on #rust\n"
        f"Mar 14 21:05:00 <u>\t{ONE}\nMar 14 21:05:00 *\tu (u@host) has joined\nMar 14 21:05:00 <wren>\t{TWO}\n",
        "#rust",
    ),
    "bot.txt": (f"2024-03-14T21:05:00 <u> {ONE}\n2024-03-14T21:05:00 <wren> {TWO}\n", None),
    "socket.log": (
        "2024-03-14_21:04:00 — :tmi.twitch.tv 001 me :Welcome, GLHF!\n\n2024-03-14_21:04:00 — PING :tmi.twitch.tv\n\n"
        f"2024-03-14_21:05:00 — :u!u@u.tmi.twitch.tv PRIVMSG #speedy :{ONE}\n\n"
        f"2024-03-14_21:05:00 — :wren!wren@wren.tmi.twitch.tv PRIVMSG #speedy :\x01ACTION {TWO}\x01\n",
        "#speedy",
    ),
    "tagged.log": (
        f"@badges=;tmi-sent-ts=1710450300000;user-type= :u!u@u.tmi.twitch.tv PRIVMSG #speedy :{ONE}\r\n"
        "@msg-id=sub;tmi-sent-ts=1710450300000 :tmi.twitch.tv USERNOTICE #speedy\r\n"
        f"@tmi-sent-ts=1710450300000 :wren!wren@wren.tmi.twitch.tv PRIVMSG #speedy :{TWO}\r\n",
        "#speedy",
    ),
    "Channels/speedy/speedy-2024-03-14.log": (
        "# Start logging at 2024-03-14 21:00:00 CET\n[21:00:01] connected\n[21:01:00] u subscribed with Prime.\n"
        f"[21:05:00]  u: {ONE}\n[21:05:00] 鷦鷯 wren: {TWO}\n# Stop logging at 2024-03-14 22:00:00CET\n",
        "speedy",
    ),
    "vod.txt": (f"[2024-03-14 21:05:00 UTC] u: {ONE}\n[2024-03-14 21:05:00 UTC] wren: {TWO}\n", None),
    "justlog.txt": (f"[2024-03-14 21:05:00] #speedy u: {ONE}\n[2024-03-14 21:05:00] #speedy wren: {TWO}\n", "#speedy"),
}
WHATSAPP_STAMPS = [
    *("14/03/2024, 21:05 - ", "3/14/24, 9:05\u202fPM - ", "14.03.24, 21:05 - ", "14/3/24, 9:05 p.\xa0m. - "),
    *("14/03/2024 21:05 - ", "14-03-2024 21:05 - ", "14/03/2024 à 21:05 - ", "14.3.2024 klo 21.05 - "),
    *("2024/03/14 21:05 - ", "2024-03-14, 9:05 p.m. - ", "14.03.24, 9:05 abends - ", "2024/3/14 晚上9:05 - "),
    *("[14/03/2024, 21:05:00] ", "[3/14/24, 9:05:00\u202fPM] ", "[14.03.24, 21:05:00] ", "[14/03/24 21.05.00] "),
    *("[2024-03-14 21:05:00] ", "[2024. 3. 14. 오후 9:05:00] ", "14/03/2024, 21:05:00: ", "[21:05, 14/03/2024] "),
]


def rewritten(content, **options):
    out = io.BytesIO()
    change = lambda lines, texts, communities: [re.sub(r"\bu\b", "you", text) for text in texts]  # noqa: E731
    Rewriter(InputFile(io.BytesIO(content.encode()), "chat.txt"), change, **options).write(out)
    return out.getvalue().decode()


@pytest.mark.parametrize("name", PUBLIC)
def test_irc_and_twitch(read, save, tmp_path, name):
    content, channel = PUBLIC[name]
    save(f"logs/{name}", content)
    for source in (tmp_path / "logs", tmp_path / "logs" / name):
        got = read(source)
        assert got.posts == [(ONE, "2024-03-14", channel), (TWO, "2024-03-14", channel)]
        assert (got.authors, got.seconds, got.skipped) == (["u", "wren"], [NINE_PM] * 2, [])
    assert rewritten(content) == content.replace("are u", "are you")


@pytest.mark.parametrize("stamp", WHATSAPP_STAMPS)
def test_whatsapp_in_any_locale(read, save, stamp):
    content = (
        f"{stamp}Messages and calls are end-to-end encrypted.\n{stamp}u Lark: {ONE}\n{stamp}+1 555 010 0142: {TWO}\n"
    )
    path = save("chat.txt", content)
    with pytest.raises(InputError, match="every post is private; add --private"):
        read(path)
    got = read(path, private=True)
    assert got.posts == [(ONE, "2024-03-14", "personal"), (TWO, "2024-03-14", "personal")]
    assert (got.authors, got.seconds) == (["u Lark", "+1 555 010 0142"], [NINE_PM] * 2)
    assert rewritten(content) == content.replace("are u", "are you")


def test_whatsapps_notices_attachments_and_long_messages(read, save):
    android, ios = "14/03/2024, 21:05 - ", "[14/03/2024, 21:05:00] "
    for content in (
        f'{android}Wren changed the subject from "a: b" to "c"\n{android}Wren: first line\n\nu there\n'
        f"{android}Wren: <Medien ausgeschlossen>\n{android}Wren: IMG-20240314-WA0001.jpg (file attached)\nso cute\n"
        f"{android}Wren: This message was deleted\n{android}Wren: hi @15550100142 <This message was edited>\n",
        f"{ios}Family: \u200eWren added you\r\n{ios}Wren: first line\n\nu there\r\n"
        f"\u200e{ios}Wren: \u200eimage omitted\r\n"
        f"\u200e{ios}~\u202fWren: so cute \u200e<attached: 0001-PHOTO.jpg>\r\n"
        f"{ios}Wren: hi @\u2068Lark Finch\u2069 \u200e<This message was edited>\r\n",
    ):
        got = read(save("chat.txt", content), private=True)
        assert (got.texts, set(got.authors)) == (["first line\n\nu there", "so cute", "hi @user"], {"Wren"})
        assert rewritten(content) == content.replace("u there", "you there")


def test_a_whatsapp_zip_gives_only_the_chat(read, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "Wren Finch.zip", "w") as archive:
        archive.writestr("_chat.txt", f"[14/03/2024, 21:05:00] Lark: {ONE}\n")
        archive.writestr("00000012-Wren Finch.vcf", "BEGIN:VCARD")
        archive.writestr("00000013-diary.txt", "dear diary")
    got = read(path, private=True)
    assert got.texts == [ONE] and "Wren" not in str(got.report.account())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("wren.log", f"21:05 <wren> {ONE}\n21:05 <me> {TWO}\n"),
        ("libera/wren/2024-03-14.log", f"[21:05:00] <wren> {ONE}\n"),
        ("irc.libera.wren.weechatlog", f"2024-03-14 21:05:00\tme\t{ONE}\n"),
        ("Whispers/whispers-2024-03-14.log", f"[21:05:00] wren: {ONE}\n"),
        ("socket.log", f":lark!lark@host PRIVMSG wren :{ONE}\n"),
    ],
)
def test_queries_and_whispers_are_private(read, save, name, content):
    with pytest.raises(InputError, match="--private"):
        read(save(name, content))
    got = read(save(name, content), private=True)
    assert got.communities[0] == "personal" and "wren" not in str(got.report.account())


@pytest.mark.parametrize(
    "lines",
    [
        "14 Mar 2024 21:05 | Wren Finch | {}\n",
        "2024-03-14 21:05:00 Wren Finch said {}\n",
        "[21:05] Wren Finch: {}\n",
        "Wren Finch — Today at 9:05 PM\n{}\n",
        "Wren Finch (21:05): {}\n",
        "Wren Finch  [9:05 PM]\n{}\n\n",
        "21:05:00 From Wren Finch to Everyone:\n\t{}\n",
        "[3/14/2024 9:05 PM] wren\n{}\n\n",
        "21:05\tWren Finch\t{}\n",
        "1710450300 wren {}\n",
        "Wren: {}\n",
        "[2024-03-14 21:05:00] Wren Finch - {}\n",
        "{{'text': '{}'}}\n",
        "<?xml version='1.0'?><sms body='{}'/>\n",
        "[Wren Finch] [오후 9:05] {}\n",
        "2024년 3월 14일 오후 9:05, Wren : {}\n",
        "14/03/2024,21:05:00,Wren,+12025550188,{}\n",
        "[Thursday, March 14, 2024] [9:05:00 PM CET] <wren> {}\n",
        "From: Wren\nSent: Thursday\n{}\n",
        "- author: wren\n  text: {}\n",
        "INSERT INTO posts VALUES ('wren', '{}');\n",
    ],
)
def test_an_unknown_log_is_never_taken_for_prose(read, save, lines):
    content = "".join(map(lines.format, ["so goated", "no cap", "for real"]))
    for attempt in (lambda: read(save("log.txt", content)), lambda: rewritten(content)):
        with pytest.raises(InputError, match="this looks like .*--plain"):
            attempt()
    assert read(save("log.txt", content), plain=True).texts == [line.strip() for line in content.split("\n") if line]
    assert rewritten(content, plain=True) == content


@pytest.mark.parametrize(
    "content",
    [
        "10:30 works for me\nok\nsee u then\n",
        "10:30 works for me\n11:00 is too late\n12:00 is lunch\n",
        "<user> so goated\n<user> no cap\n<user> for real\n",
        "<3 u > all\n",
        "RT @wren: hi\nRT @wren: ho\nRT @lark: hey\n",
        "edit: typo\nnote: this\nps: that\n",
        "[21:05] wren: quoted\nthat was me\nand that too\n",
        "* a point\n* another\n--- the end\n",
        "--- so\n--- 10:30 it is\n=== goated\n",
    ],
)
def test_posts_that_only_resemble_a_log(read, save, content):
    assert read(save("posts.txt", content)).texts == content.splitlines()


def test_a_day_on_which_nobody_spoke(read, save):
    got = read(save("#rust/2024-03-14.log", "[21:04:00] *** Joins: u (u@host)\n[21:05:00] *** Quits: u (u@host)\n"))
    assert (got.texts, got.left_out) == ([], {"not a post": 2})


def test_a_damaged_line_of_a_log_costs_only_itself(read, save):
    got = read(save("#rust.log", f"21:05 <u> {ONE}\n\xff1:05 <u> lost\n21:05 <wren> {TWO}\n".encode("latin-1")))
    assert (got.texts, [line for line, _ in got.skipped]) == ([ONE, TWO], [2])


def test_a_programs_log_in_a_folder_is_passed_over(read, save):
    save("posts/scraper.log", "starting up\nfetched 10 pages\n")
    got = read(save("posts/a.txt", "so goated\n").parent)
    assert got.texts == ["so goated"] and "not a chat log" in got.skipped[0][1]


@pytest.mark.parametrize("stamp", ["\u200f١٤\u200f/٣\u200f/٢٠٢٤، ٩:٠٥ م - ", "[14.03.2024 ÖS 9:05:00] "])
def test_whatsapp_in_arabic_and_turkish(read, save, stamp):
    got = read(save("chat.txt", f"{stamp}Wren: so goated\n"), private=True)
    assert (got.posts, got.seconds) == ([("so goated", "2024-03-14", "personal")], [21 * 3600 + 5 * 60])
