"""Each platform's own layout, with made-up posts."""

import json
import zipfile

import pytest
import zstandard

TWEETED = "Mon Mar 04 09:15:00 +0000 2024"


def test_reddit_comments_and_submissions(read, save):
    rows = [
        {"body": "fish &amp;amp; chips &gt; ?a=1&copy=2", "created_utc": "1300000000", "subreddit": "food"},
        {"title": "tbh", "selftext": "no cap", "created_utc": 1300000000, "subreddit": "food"},
        {"title": "a link", "selftext": "[removed]", "created_utc": 1300000000.0, "subreddit": "Food"},
        {"body": "[deleted]", "created_utc": 1300000000, "subreddit": "food"},
        {"body": "oops", "created_utc": 1300000000, "subreddit": "u_someone"},
        {"body": "regret", "created_utc": 1300000000, "subreddit": "food", "_meta": {"was_deleted_later": True}},
    ]
    got = read(save("RC_2011-03", rows))
    assert got.texts == ["fish & chips > ?a=1&copy=2", "tbh\n\nno cap", "a link", "oops"]
    assert set(got.days) == {"2011-03-13"}
    assert got.communities == ["food", "food", "food", "personal"]
    assert got.left_out == {"deleted": 2}


def test_a_reddit_dump_with_a_two_gibibyte_window_opens(read, save):
    long = zstandard.ZstdCompressionParameters(window_log=31)
    stream = zstandard.ZstdCompressor(compression_params=long).compressobj()
    data = stream.compress(b'{"body": "so goated", "subreddit": "nba"}\n') + stream.flush()
    assert zstandard.get_frame_parameters(data).window_size == 1 << 31
    assert read(save("RC_2020-01.zst", data)).posts == [("so goated", "2020-01-01", "nba")]


def test_a_reddit_listing_with_nested_replies(read, save):
    def listing(*children):
        return {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": child} for child in children]}}

    reply = {"body": "ikr", "subreddit": "nba", "replies": ""}
    thread = listing({"body": "so goated", "subreddit": "nba", "replies": listing(reply)})
    assert read(save("thread.json", thread)).texts == ["so goated", "ikr"]


@pytest.mark.parametrize("zipped", [False, True])
def test_every_part_of_a_twitter_archive_and_no_private_message(read, save, tmp_path, zipped):
    def script(name, *texts):
        items = [{"tweet": {"full_text": text, "created_at": TWEETED}} for text in texts]
        return f"window.YTD.{name} = {json.dumps(items, indent=2)}"

    files = {
        "data/tweets.js": script("tweets.part0", "first one", "RT @other: not mine"),
        "data/tweets-part1.js": script("tweets.part1", "second one"),
        "data/direct-messages.js": script("direct_messages.part0", "a secret"),
        "data/deleted-tweets.js": script("deleted_tweets.part0", "a regret"),
        "assets/notes.txt": "not a tweet",
    }
    with zipfile.ZipFile(tmp_path / "archive.zip", "w") as archive:
        for name, text in files.items():
            save(f"archive/{name}", text)
            archive.writestr(name, text)
    got = read(tmp_path / ("archive.zip" if zipped else "archive"))
    assert sorted(got.posts) == [("first one", "2024-03-04", None), ("second one", "2024-03-04", None)]
    assert got.left_out["retweet"] == 1


def test_twitter_v1_takes_the_longest_text(read, save):
    rows = [
        {"limit": {"track": 5}},
        {
            "id_str": "1",
            "created_at": TWEETED,
            "text": "cut sho…",
            "extended_tweet": {"full_text": "cut short no more"},
        },
        {"id_str": "2", "created_at": TWEETED, "full_text": "in full", "user": {"protected": True}},
        {"id_str": "3", "created_at": TWEETED, "text": "theirs", "retweeted_status": {"text": "theirs"}},
    ]
    got = read(save("stream.jsonl", rows))
    assert (got.texts, got.ids, got.seconds, got.skipped) == (["cut short no more"], ["1"], [33300], [])
    assert got.left_out == {"not a post": 1, "retweet": 1, "private": 1}


def test_twitter_v2_pages_flat_tweets_and_errors(read, save):
    when = {"created_at": "2024-03-04T09:15:00.000Z"}
    page = [
        {"id": "1", "text": "long…", "note_tweet": {"text": "long and whole"}, **when},
        {"id": "2", "text": "theirs", "referenced_tweets": [{"type": "retweeted"}], **when},
    ]
    rows = [
        {"data": page, "includes": {"tweets": [{"text": "someone else's"}]}},
        {"errors": [{"title": "Not Found"}]},
        {"id": "3", "text": "a reply", "referenced_tweets": [{"type": "replied_to"}], **when},
    ]
    got = read(save("search.jsonl", rows))
    assert (got.texts, got.skipped) == (["long and whole", "a reply"], [])


def test_twitter_aae(read, save):
    line = '29\t"{}"\t77\t[40.1, -75.2]\t4210\t{}\t0.8\t0.1\t0.0\t0.1\n'
    lines = [line.format(TWEETED, json.dumps(text)) for text in ('he "stay" workin \U0001f602', "finna\tgo")]
    got = read(save("twitteraae_all", "".join(lines) + "broken\n"))
    assert got.posts == [('he "stay" workin \U0001f602', "2024-03-04", None), ("finna\tgo", "2024-03-04", None)]
    assert [line for line, _ in got.skipped] == [3]


def test_convokit_reads_only_the_utterances(read, save):
    row = {"id": "a", "conversation_id": "a", "speaker": "s", "meta": {"subreddit": "Cornell"}}
    save(
        "kit/utterances.jsonl", [row | {"text": "hi", "timestamp": 1300000000}, row | {"text": "yo", "timestamp": None}]
    )
    save("kit/speakers.json", {"s": {"text": "a biography"}})
    path = save("kit/vectors.bow.p", b"\x80\x04")
    assert read(path.parent).posts == [("hi", "2011-03-13", "Cornell"), ("yo", None, "Cornell")]


def test_bluesky_records_threads_feeds_and_the_jetstream(read, save):
    def record(text):
        return {"$type": "app.bsky.feed.post", "text": text, "createdAt": "2024-02-22T19:58:13.903Z"}

    def view(text):
        return {"post": {"uri": "at://x", "record": record(text), "embed": {"record": {"value": record("quoted")}}}}

    repost = view("theirs") | {"reason": {"$type": "app.bsky.feed.defs#reasonRepost"}}
    like = {"did": "d", "kind": "commit", "commit": {"record": {"$type": "app.bsky.feed.like"}}}
    for content, texts in [
        ({"uri": "at://x", "value": record("one")}, ["one"]),
        ({"thread": view("one") | {"replies": [view("two") | {"replies": [view("three")]}]}}, ["one", "two", "three"]),
        ({"feed": [view("one"), repost], "cursor": "x"}, ["one"]),
        ([like, like, like | {"commit": {"record": record("one")}}], ["one"]),
    ]:
        assert read(save("sky.json", content)).posts == [(text, "2024-02-22", None) for text in texts]


def test_mastodon_html_becomes_text(read, save):
    toot = {"created_at": "2024-03-04T09:15:00Z", "spoiler_text": "", "visibility": "public", "reblog": None}
    html = '<p>so <a href="x">#<span>goated</span></a> &amp; fun</p><p>one<br>two</p>'
    toots = [toot | {"content": html}, toot | {"content": "", "reblog": toot}]
    toots.append(toot | {"content": "<p>psst</p>", "visibility": "direct"})
    got = read(save("timeline.json", json.dumps(toots)))
    assert got.texts == ["so #goated & fun\n\none\ntwo"]
    assert got.left_out == {"boost": 1, "private": 1}


def test_a_mastodon_archive(read, save):
    item = {"actor": "me", "published": "2024-03-04T09:15:00Z", "to": ["https://www.w3.org/ns/activitystreams#Public"]}
    items = [
        item | {"type": "Create", "object": {"content": "<p>toot</p>"}},
        item | {"type": "Announce", "object": "x"},
    ]
    save("archive/likes.json", {"orderedItems": ["https://example.org/1"]})
    assert read(save("archive/outbox.json", {"orderedItems": items}).parent).posts == [("toot", "2024-03-04", None)]


@pytest.mark.parametrize(
    ("kind", "community", "private"), [("GuildTextChat", "memes", 0), ("DirectTextChat", "personal", 1)]
)
def test_discord(read, save, kind, community, private):
    message = {"type": "Default", "timestamp": "2018-05-20T23:09:44.209-04:00", "author": {"isBot": False}}
    messages = [
        message | {"content": "gg wp"},
        message | {"content": "Pinned a message.", "type": "ChannelPinnedMessage"},
        message | {"content": "You reached level 2", "author": {"isBot": True}},
    ]
    got = read(
        save("chat.json", {"guild": {}, "channel": {"type": kind, "name": "memes"}, "messages": messages}), private=True
    )
    assert (got.posts, got.report.private_posts) == ([("gg wp", "2018-05-21", community)], private)
    assert got.left_out == {"bot": 1, "system message": 1}


def test_discord_messages_flattened_into_a_table(read, save):
    rows = "0,gg wp,1,False\n19,no cap,2,\n6,Pinned a message.,1,False\n0,You reached level 2,3,True\n"
    got = read(save("chat.csv", "type,content,author.discriminator,author.bot\n" + rows))
    assert (got.texts, got.left_out) == (["gg wp", "no cap"], {"system message": 1, "bot": 1})
