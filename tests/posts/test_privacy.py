"""Private posts stay out unless asked for, and nothing that is read out names a writer but the author column."""

import json

import pyarrow as pa
import pytest

import neolex
from neolex.corpus.writers import Writers, without_names
from neolex.errors import InputError
from neolex.posts.report import describe
from neolex.tables.limits import CHUNK_RECORDS

SECRET, ISO = "my secret plan", "2024-03-14T21:05:00Z"
DISCORD_CSV = (
    f"AuthorID,Author,Date,Content,Attachments,Reactions\n1,lark,{ISO},{SECRET},,\n1,lark,{ISO},Pinned a message.,,\n"
)


def discord(kind, name):
    message = {"type": "Default", "timestamp": ISO, "content": SECRET, "author": {"name": "lark", "isBot": False}}
    return {"guild": {"name": "G"}, "channel": {"type": kind, "name": name}, "messages": [message]}


def script(*items):
    return f"window.YTD.x.part0 = {json.dumps(items)}"


TWEET = {"id": "1", "text": SECRET, "author_id": "9", "edit_history_tweet_ids": ["1"]}
MESSAGE = {"messageCreate": {"text": SECRET, "senderId": "9", "createdAt": ISO}}
PRIVATE = {
    "Direct Messages - Wren Finch [1].csv": DISCORD_CSV,
    "Wren Finch.json": discord("DirectTextChat", "Wren Finch"),
    "Wren and others.json": discord("DirectGroupTextChat", "Wren Finch, Lark"),
    "thread.json": discord("GuildPrivateThread", "mods"),
    "c1/messages.csv": f"ID,Timestamp,Contents,Attachments\n1,{ISO},{SECRET},\n",
    "toots.csv": f"created_at,content,visibility\n{ISO},<p>{SECRET}</p>,Direct\n",
    "toots.jsonl": [{"content": f"<p>{SECRET}</p>", "spoiler_text": "", "visibility": "private"}],
    "page.jsonl": [{"data": [TWEET], "includes": {"users": [{"id": "9", "username": "wren", "protected": True}]}}],
    "stream.jsonl": [{"data": TWEET, "includes": {"users": [{"id": "9", "username": "wren", "protected": True}]}}],
    "twarc.csv": f"id,referenced_tweets.retweeted.id,text,author.protected\n1,,{SECRET},True\n",
    "direct-messages.js": script({"dmConversation": {"conversationId": "1-9", "messages": [MESSAGE]}}),
    "reddit.jsonl": [{"body": SECRET, "subreddit": "club", "subreddit_type": "private"}],
    "Direct_Messages_-_Wren_Finch_1.csv": DISCORD_CSV,
    "messages.csv": f"id,thread_id,date,from,to,subject,body\na,,{ISO},wren,lark,hi,{SECRET}\n",
    "linkedin.csv": f"CONVERSATION ID,FROM,TO,DATE,SUBJECT,CONTENT\n1,Wren,Lark,{ISO},,{SECRET}\n",
    "chat_history.csv": f"created_at,username,message,channel_url,conversation_type\n{ISO},wren,{SECRET},x,group\n",
    "inbox.json": {"data": {"children": [{"kind": "t4", "data": {"body": SECRET, "subreddit": None, "name": "t4_a"}}]}},
    "events.json": {"events": [{"message_create": {"sender_id": "9", "message_data": {"text": SECRET}}}]},
    "dm_events.json": {"data": [{"event_type": "MessageCreate", "id": "1", "text": SECRET}]},
    "convo.json": {"messages": [{"$type": "chat.bsky.convo.defs#messageView", "text": SECRET, "sentAt": ISO}]},
    "german.csv": f"text;Is Private\n{SECRET};WAHR\n",
    "postgres.csv": f"text,is_dm\n{SECRET},t\n",
    "kinds.jsonl": [{"text": SECRET, "channel_type": "im"}],
    "privacy.jsonl": [{"text": SECRET, "privacy": "friends_only"}],
    "WhatsApp Chat with Wren Finch.csv": f"text\n{SECRET}\n",
}


@pytest.mark.parametrize("name", PRIVATE)
def test_private_posts_are_counted_and_read_only_on_request(read, save, name):
    path, public = save(name, PRIVATE[name]), save("open.txt", "so goated\n")
    with pytest.raises(InputError, match=r"every post is private; add --private"):
        read(path)
    got = read([path, public])
    assert (got.texts, got.left_out["private"], got.report.private_posts) == (["so goated"], 1, 0)
    asked = read([path, public], private=True)
    assert (asked.texts, asked.report.private_posts) == ([SECRET, "so goated"], 1)
    assert "Private posts among them: 1." in describe(asked.report.account())
    assert "wren" not in str([got.report.account(), asked.report.account(), asked.communities]).lower()


def test_no_contact_names_a_community_a_post_or_a_file(read, save):
    people = ["u/wren", "u_wren", "+1 202 555 0188", "202-555-0188", "wren@gmail.com"]
    groups = ["memes@lemmy.example", "2025550188", "@news"]
    got = read([{"text": "so goated", "community": name, "id": "+12025550188"} for name in people + groups])
    assert (got.communities, set(got.ids)) == (["personal"] * len(people) + groups, {None})
    got = read([save("sms +12025550188.txt", "so goated\n"), save("nba.txt", "no cap\n")])
    assert got.communities == ["personal", "nba"]
    assert "555" not in str(got.report.account())


def test_a_discord_mention_goes_whole(read, save):
    chat = discord("GuildTextChat", "general")
    chat["messages"][0] |= {"content": "hi @Wren Finch!", "mentions": [{"name": "wren", "nickname": "Wren Finch"}]}
    assert read(save("general.json", chat)).texts == ["hi @user!"]


def test_a_writers_name_goes_in_hashtags_and_compounds_and_with_its_dots():
    writers = Writers()
    writers.numbers(pa.array(["zedquorb", "mr.blonk", "no.way"]))
    texts = pa.array(["#zedquorb did it zedquorb-style", "ask Mr.Blonk.", "no.way is it well-made"])
    cleaned = without_names(texts, writers.mentioned([texts])).to_pylist()
    assert cleaned == ["@user did it @user", "ask @user.", "no.way is it well-made"]


def test_posts_that_were_deleted_later(read):
    rows = [{"body": SECRET, "subreddit": "nba", "_meta": {"was_deleted_later": gone}} for gone in (True, False)]
    rows.append({"body": "[deleted]", "subreddit": "nba"})
    assert read(rows).left_out == {"deleted": 2}
    asked = read(rows, private=True)
    assert (asked.left_out, asked.report.private_posts) == ({"deleted": 1}, 1)


def test_the_archive_of_a_protected_account(read, save):
    path = save("data/tweets.js", script({"tweet": {"full_text": SECRET, "created_at": ISO}}))
    changes = [{"protectedHistory": {"protectedAt": "2020-01-01", "action": "Protect"}}]
    save("data/protected-history.js", script(*changes))
    with pytest.raises(InputError, match="--private"):
        read(path)
    save(
        "data/protected-history.js", script({"protectedHistory": {"protectedAt": ISO, "action": "Unprotect"}}, *changes)
    )
    assert read(path).texts == [SECRET]


def test_a_servers_channels_are_public(read, save):
    got = read(save("Gamers - Chat - memes [12].csv", DISCORD_CSV))
    assert (got.posts, got.left_out) == ([(SECRET, "2024-03-14", "memes")], {"system message": 1})
    save("package/account/user.json", {"username": "wren"})
    save("package/messages/c1/channel.json", {"type": 0, "name": "memes", "guild": {"name": "Gamers"}})
    assert read(save("package/messages/c1/messages.csv", PRIVATE["c1/messages.csv"]).parents[2]).communities == [
        "memes"
    ]


def test_a_file_named_after_its_writer_is_no_community(read, save):
    for name in ("Wren_Finch_posts", "nba"):
        folder = save(f"posts/{name}.csv", "author,text\nWren Finch,so goated\nWren Finch,too, many\n").parent
    got = read(folder)
    assert got.communities == ["personal", "nba"] and "Wren" not in str(got.report.account())
    history = save("wren.jsonl", [{"body": "so goated", "subreddit": "nba", "author": "wren"}])
    assert read(history).communities == ["nba"]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (1234567890123456789, "1234567890123456789"),
        ("t1_abc", "t1_abc"),
        ("https://www.reddit.com/r/nba/comments/a/b/c/", "https://www.reddit.com/r/nba/comments/a/b/c/"),
        ("https://twitter.com/lark/status/12?s=20", "https://x.com/i/status/12"),
        ("https://example.social/@lark/12", "12"),
        *(
            (link, None)
            for link in ("wren", "wren_12", "https://example.org/Wren/12", "https://lark.tumblr.com/post/1")
        ),
        *((link, None) for link in ("https://bsky.app/profile/lark/post/1", "https://example.org/p?token=1", "")),
    ],
)
def test_an_id_never_names_a_writer(read, given, kept):
    assert read([{"text": "hi", "id": given, "author": "wren"}]).ids == [kept]


def test_naming_the_id_and_the_author(read):
    rows = [{"text": "hi", "id": 1, "key": "k", "user": {"name": "wren"}, "by": 12}]
    for options, expected in [
        ({}, (["1"], ["wren"])),
        ({"id_field": "key", "author_field": "by"}, (["k"], ["12"])),
        ({"id_field": "none", "author_field": "none"}, ([None], [None])),
    ]:
        got = read(rows, **options)
        assert (got.ids, got.authors) == expected


def test_an_archive_named_after_its_owner(read, save):
    for folder in ("wren", "politics"):
        save(f"all/{folder}/data/account.js", script({"account": {"username": "Wren"}}))
        path = save(f"all/{folder}/data/tweets.js", script({"tweet": {"full_text": "so goated", "created_at": ISO}}))
    got = read(path.parents[2])
    assert got.communities == ["politics", "personal"] and "wren" not in str(got.report.account())


def test_no_file_of_a_model_holds_anything_of_a_private_post(save, tmp_path, found_in):
    for name, content in PRIVATE.items():
        text = content if isinstance(content, str) else json.dumps(content)
        save(f"posts/{name}", text.replace(SECRET, "zorblat zorblat zorblat 2025550188"))
    model = neolex.build(save("posts/open.txt", "so goated tbh\n" * 3).parent, tmp_path / "model", workers=1)
    assert model.manifest.left_out["private"] == len(PRIVATE) - 1  # a folder's other scripts aren't opened
    assert not found_in(tmp_path / "model", [b"zorblat", b"2025550188", b"Wren Finch"])


@pytest.mark.parametrize("fields", [{"text": "so goated"}, {"body": "so goated", "subreddit": "nba"}])
@pytest.mark.parametrize("mark", [{"user": {"protected": True}}, {"is_private": True}, {"deleted": True}])
def test_a_private_mark_counts_however_late_it_first_appears(read, save, fields, mark):
    public = fields | {"user": {"name": "lark"}}
    got = read(save("posts.jsonl", [public] * (CHUNK_RECORDS + 1) + [public | mark]))
    assert len(got.texts) == CHUNK_RECORDS + 1 and sum(got.left_out.values()) == 1
