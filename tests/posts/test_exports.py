"""Exports of chat apps and research tools, with made-up posts. Each is read by `build` and by `normalize`."""

import copy
import io
import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex.errors import InputError
from neolex.posts.read import ReadReport, read_posts
from neolex.posts.rewrite import Rewriter
from neolex.settings import Settings
from neolex.tables import open_input

TEXT, DAY = "ngl so goated", "2024-03-14"
UNIX, ISO, TWEETED = 1710450300, "2024-03-14T21:05:00Z", "Thu Mar 14 21:05:00 +0000 2024"


def rewritten(path, **options):
    out = io.BytesIO()
    with open_input(path) as file:
        Rewriter(file, lambda lines, texts, communities: list(map(str.upper, texts)), **options).write(out)
    return out.getvalue()


def collected(data):
    return [{"source_platform": "example.com", "user_agent": "Mozilla/5.0 (X11; Linux)", "data": data, "id": 1}]


def comment(id, text):
    snippet = {"textDisplay": text, "publishedAt": ISO, "authorDisplayName": "wren"}
    return {"kind": "youtube#comment", "id": id, "snippet": snippet}


def live(renderer):
    return {"replayChatItemAction": {"actions": [{"addChatItemAction": {"item": renderer}}]}}


def jet(kind, created=ISO):
    record = {"$type": kind, "text": TEXT, "createdAt": created}
    return {"did": "wren", "time_us": UNIX * 10**6, "kind": "commit", "commit": {"record": record, "cid": "7"}}


X_USER = {"user_results": {"result": {"core": {"screen_name": "wren"}}}}
RUNS = {"runs": [{"text": "ngl "}, {"text": "so goated"}]}

# Each holds one post of TEXT, with the id 7, that wren wrote at 21:05 on DAY.
EXPORTS = {
    "4cat.csv": "id,thread_id,timestamp,subject,body,author,is_retweet\n"
    f"7,7,2024-03-14 21:05:00,{TEXT},,wren,no\n8,8,2024-03-14 21:05:00,,theirs,wren,yes\n",
    "twarc.csv": "id,referenced_tweets.retweeted.id,created_at,text,author.username,author.description\n"
    f"7,,{ISO},{TEXT}\\n,wren,about me\n8,5,{ISO},theirs,wren,about me\n",
    "kaggle.csv": f"title,id,comms_num,created,body,author\nComment,7,0,{UNIX},{TEXT},wren\n",
    "snscrape.jsonl": [
        {
            "date": ISO,
            "rawContent": TEXT,
            "content": TEXT,
            "renderedContent": "x y",
            "id": 7,
            "user": {"username": "wren"},
        }
    ],
    "jetstream.jsonl": [jet("app.bsky.feed.post", "1970-01-01T00:00:00.000Z"), jet("com.example.recipe")],
    "2024_03.js": "Grailbird.data.tweets_2024_03 = \n"
    + json.dumps([{"id_str": "7", "text": TEXT, "created_at": TWEETED, "user": {"screen_name": "wren"}}]),
    "youtube.json": {"items": [{"id": "7", "snippet": {"topLevelComment": comment("7", "ngl <b>so</b> goated")}}]},
    "downloader.jsonl": [
        {
            "cid": "7",
            "text": TEXT,
            "time": "2 days ago",
            "author": "wren",
            "channel": "UC1",
            "votes": "0",
            "time_parsed": UNIX,
        }
    ],
    "video.info.json": {
        "title": "a video",
        "comments": [{"id": "7", "text": TEXT, "timestamp": UNIX, "author": "wren"}],
    },
    "live_chat.json": [
        live({"liveChatViewerEngagementMessageRenderer": {"message": {"runs": [{"text": "Replay is on"}]}}}),
        live(
            {
                "liveChatTextMessageRenderer": {
                    "message": RUNS,
                    "timestampUsec": f"{UNIX}000000",
                    "id": "7",
                    "authorName": {"simpleText": "wren"},
                }
            }
        ),
    ],
    "twitch.json": {
        "video": {"title": "a stream"},
        "comments": [
            {"_id": "7", "created_at": ISO, "commenter": {"name": "wren", "bio": "a fan"}, "message": {"body": TEXT}}
        ],
    },
    "x.ndjson": collected(
        {
            "rest_id": "7",
            "core": X_USER,
            "legacy": {"full_text": "ngl…", "created_at": TWEETED},
            "note_tweet": {"note_tweet_results": {"result": {"text": TEXT}}},
        }
    ),
    "instagram.ndjson": collected(
        {"code": "7", "taken_at": UNIX, "caption": {"text": TEXT}, "comments": [], "user": {"username": "wren"}}
    ),
    "tiktok.ndjson": collected({"id": "7", "desc": TEXT, "createTime": UNIX, "author": {"uniqueId": "wren"}}),
    "tiktok-comments.ndjson": collected(
        {"cid": "7", "aweme_id": "1", "text": TEXT, "create_time": UNIX, "user": {"unique_id": "wren"}}
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_one_post_with_all_its_parts(read, save, name):
    path = save(name, EXPORTS[name])
    got = read(path)
    assert (got.posts, got.seconds, got.ids, got.authors) == ([(TEXT, DAY, None)], [75900], ["7"], ["wren"])
    assert not got.skipped
    assert TEXT.upper().encode() in rewritten(path)


def test_youtube_replies(read, save):
    thread = {
        "id": "1",
        "snippet": {"topLevelComment": comment("1", "one")},
        "replies": {"comments": [comment("2", "two")]},
    }
    assert read(save("a.json", {"items": [thread]})).texts == ["one", "two"]


def test_reddits_stubs_and_removal_notices(read, save):
    bodies = [
        TEXT,
        "[ Removed by moderator ]",
        "[ Removed by Reddit on account of the [policy](/help). ]",
        "[unavailable]",
    ]
    rows = [{"body": body, "subreddit": "nba"} for body in bodies]
    rows.append({"body": "Your post was removed.", "subreddit": "nba", "author": "AutoModerator"})
    children = [*({"kind": "t1", "data": row} for row in rows), {"kind": "more", "data": {"children": ["k3x9a1"]}}]
    got = read(save("thread.json", {"kind": "Listing", "data": {"children": children}}))
    assert (got.texts, got.left_out) == ([TEXT], {"deleted": 3, "bot": 1})


def test_a_twitter_archives_long_posts_are_read_whole_and_once(read, save):
    long = "fish & chips, " * 30 + "the end"
    cut = "@lark " + long[:270].replace("&", "&amp;") + "… https://t.co/abc"
    files = {
        "tweets": [{"tweet": {"full_text": text, "created_at": TWEETED}} for text in ("well…", cut)],
        "note-tweet": [{"noteTweet": {"noteTweetId": "1", "createdAt": ISO, "core": {"text": long}}}],
        "community-tweet": [{"tweet": {"full_text": TEXT, "created_at": TWEETED}}],
    }
    for name, items in files.items():
        path = save(f"archive/data/{name}.js", f"window.YTD.x.part0 = {json.dumps(items)}")
    assert read(path.parents[1]).posts == [(text, DAY, None) for text in (TEXT, long, "well…")]


def test_the_old_twitter_archive_holds_its_tweets_twice(read, save):
    save("old/tweets.csv", f"text\n{TEXT}\n")
    assert read(save("old/data/js/tweets/2024_03.js", EXPORTS["2024_03.js"]).parents[3]).texts == [TEXT]


def test_a_bluesky_threads_parents(read, save):
    def view(text, **more):
        return {"$type": "app.bsky.feed.defs#threadViewPost", "post": {"record": {"text": text}}, **more}

    thread = view("three", parent=view("two", parent=view("one", parent={"notFound": True})), replies=[view("four")])
    assert read(save("a.json", {"thread": thread})).texts == ["one", "two", "three", "four"]
    assert read([{"text": TEXT, "type": "review"}]).report.inputs[0].format == ""


@pytest.mark.parametrize(
    ("record", "text"),
    [
        ({"no": 2, "resto": 1, "com": '<a class="quotelink">&gt;&gt;1</a><br>it&#039;s o<wbr>k'}, "it's ok"),
        ({"text": "a &gt; b", "speaker": "s", "conversation_id": "1"}, "a > b"),
        (
            {"content": '<p class="quote-inline">RE: <a href="x">x</a></p><h2>a</h2><h3>b</h3>', "reblog": None},
            "a\n\nb",
        ),
        ({"body": '<div class="x">so <b>goated</b><script>var a</script></div>'}, "so goated"),
        ({"body": "<pre><code>ls</code></pre>a<br />b"}, "```ls```a\nb"),
        ({"body": "<user> i <3 u &amp; it&#39;s ?a=1&copy=2 &notit;"}, "<user> i <3 u & it's ?a=1&copy=2 &notit;"),
    ],
)
def test_html_is_not_words(read, record, text):
    assert read([record]).texts == [text]


def test_convokit_turn_numbers_are_no_dates(read):
    rows = [{"text": TEXT, "speaker": "s", "conversation_id": "1", "timestamp": turn} for turn in (1, 2)]
    assert read(rows).days == [None, None]


def telegram(name, kind):
    message = {"id": 1, "type": "message", "date": "2024-03-14T23:05:00", "date_unixtime": str(UNIX), "from": "Wren"}
    runs = ["ngl ", {"type": "bold", "text": name}, " ", {"type": "mention_name", "text": "Lark Finch"}]
    others = [message | {"type": "service", "text": ""}, message | {"text": "theirs", "forwarded_from": "News"}]
    return {"name": name, "type": kind, "id": 1, "messages": [message | {"text": runs}, *others]}


def test_telegram_by_chat_and_the_whole_account(read, save):
    chats = [
        telegram("Wren", "personal_chat"),
        telegram("Gamers", "public_supergroup"),
        telegram("Team", "private_group"),
    ]
    account = {
        "about": "Here is the data you requested.",
        "personal_information": {"first_name": "Lark", "bio": "about me"},
        "contacts": {"about": "Your contacts.", "list": [{"first_name": "Wren", "date": ISO}]},
        "chats": {"about": "Your chats.", "list": chats[:2]},
        "left_chats": {"about": "Those you left.", "list": chats[2:]},
    }
    save("export/files/diary.txt", "dear diary")
    path = save("export/result.json", account)
    got = read(path.parent)
    assert (got.posts, got.seconds, got.left_out["private"]) == ([("ngl Gamers @user", DAY, "Gamers")], [75900], 2)
    assert read(save("chat.json", chats[1])).posts == got.posts
    assert read(path, private=True).communities == ["personal", "Gamers", "Team"]
    assert json.loads(rewritten(path))["chats"]["list"][0]["messages"][0]["normalized"] == "NGL WREN @USER"


def test_messenger(read, save, tmp_path):
    def message(content):
        return {"sender_name": "Zoë".encode().decode("latin-1"), "timestamp_ms": UNIX * 1000, "content": content}

    texts = ["don’t 😂".encode().decode("latin-1"), "Wren sent an attachment.", "Liked a message"]
    save("facebook/profile/about.json", {"bio": "about me"})
    path = save(
        "facebook/messages/inbox/wren_12/message_1.json", {"title": "Wren", "messages": list(map(message, texts))}
    )
    got = read(tmp_path / "facebook", private=True)
    assert (got.posts, got.authors) == ([("don’t 😂", DAY, "personal")], ["Zoë"])
    assert "wren" not in str(got.report.account()).lower()
    assert json.loads(rewritten(path))["messages"][0]["normalized"] == "DON’T 😂"


@pytest.mark.parametrize("zipped", [False, True])
def test_slack_by_channel(read, save, tmp_path, zipped):
    message = {"type": "message", "user": "U1", "ts": f"{UNIX}.000100"}
    day = [
        message
        | {"text": "<@U2> so &amp; <https://example.org|so> <#C1|help>", "replies": [{"user": "U2", "ts": "1"}]},
        message | {"text": "<@U2> has joined the channel", "subtype": "channel_join"},
    ]
    for folder in ("general", "random", "plans", "D0123ABCD", "mpdm-wren--lark-1"):
        path = save(f"slack/{folder}/{DAY}.json", json.dumps(day))
    save("slack/channels.json", json.dumps([{"name": "general", "purpose": {"value": "all of us"}}]))
    save("slack/groups.json", json.dumps([{"name": "plans"}]))
    save("slack/users.json", json.dumps([{"real_name": "Wren Finch"}]))
    export = shutil.make_archive(tmp_path / "export", "zip", tmp_path / "slack") if zipped else tmp_path / "slack"
    got = read(export)
    assert got.posts == [("@user so & so #help", DAY, channel) for channel in ("general", "random")]
    assert got.left_out == {"private": 3, "system message": 5, "other files of the export": 3}
    got = read(export, private=True)
    assert got.communities == ["personal", "general", "personal", "plans", "random"]
    assert "wren" not in str(got.report.account())
    with pytest.raises(InputError, match="--private"):
        read(tmp_path / "slack" / "plans")
    assert json.loads(rewritten(path))[0]["normalized"] == "@USER SO & SO #HELP"


@pytest.mark.parametrize("as_stream", [True, False])
def test_hugging_face_data_sets(read, save, tmp_path, as_stream):
    table = pa.table({"text": [TEXT], "label": [1]})
    for name in ("train-00000-of-00002", "train-00001-of-00002", "test-00000-of-00001"):
        pq.write_table(table, save(f"hub/data/{name}.parquet", ""))
    save("hub/dataset_infos.json", {"default": {"description": "a data set"}})
    assert read(tmp_path / "hub").posts == [(TEXT, None, None)] * 3

    save("saved/dataset_dict.json", {"splits": ["train", "test"]})
    for split in ("train", "test"):
        save(f"saved/{split}/dataset_info.json", {"description": "a data set", "citation": "by some people"})
        save(f"saved/{split}/state.json", {"_split": split})
        for name in ("cache-1f", "data-00000-of-00001"):
            path = save(f"saved/{split}/{name}.arrow", "")
            with (pa.ipc.new_stream if as_stream else pa.ipc.new_file)(str(path), table.schema) as writer:
                writer.write_table(table)
    assert read(tmp_path / "saved").posts == [(TEXT, None, None)] * 2
    assert read(tmp_path / "saved" / "train").texts == [TEXT]
    reader = pa.ipc.open_stream if as_stream else pa.ipc.open_file
    assert reader(rewritten(path)).read_all()["normalized"].to_pylist() == [TEXT.upper()]


TEXTS = [TEXT, "see u at the gate", "idk why"]
INDEXES = {
    "range": range(3),
    "float": [0.5, -1.0, 2.0],
    "names": ["a", "b c", "d"],
    "pairs": [("x", 1), ("x", 2), ("y", 1)],
    "dates": [DAY, "2024-03-15", "2024-03-16"],
}


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table", "values"])
@pytest.mark.parametrize("column", ["text", "tweet", "words", None], ids=lambda column: column or "series")
def test_every_layout_of_pandas(read, save, column, orient, index):
    pandas = pytest.importorskip("pandas")
    keys = pandas.to_datetime(INDEXES[index]) if index == "dates" else pandas.Index(INDEXES[index])
    frame = pandas.DataFrame({"n": [1, 2, 3], "tags": [["a"], [], ["b"]], column: TEXTS}, index=keys)
    path = save("frame.json", (frame if column else frame[column]).to_json(orient=orient, date_format="iso"))
    got = read(path)
    assert got.texts == TEXTS
    if index == "dates" and orient not in ("records", "values"):
        assert got.days == INDEXES[index]
    if orient == "split" and index == "pairs":  # which pandas can't read back
        assert TEXT.upper().encode() in rewritten(path)
        return
    kind = "frame" if column or orient == "table" else "series"
    back = pandas.read_json(
        io.BytesIO(rewritten(path)), orient=orient, typ=kind, convert_axes=orient == "table" and None
    )
    assert list(back.iloc[:, -1] if kind == "frame" else back) == list(map(str.upper, TEXTS))


def test_dotted_paths_reach_any_depth(read, save):
    record = {"words": [{"w": "no"}, {"w": TEXT}]}
    for key in "mlkjihgfedcba":
        record = {key: record}
    field = ".".join("abcdefghijklm") + ".words.1.w"
    assert read(save("deep.jsonl", [record] * 2), text_field=field).texts == [TEXT] * 2
    path = save("page.json", {"result": {"hits": [{"doc": {"said": TEXT, "on": DAY}}] * 2}})
    options = {"text_field": "result.hits.doc.said"}
    assert read(path, date_field="result.hits.doc.on", **options).posts == [(TEXT, DAY, None)] * 2
    assert rewritten(path, **options).count(TEXT.upper().encode()) == 2


def test_an_unknown_export_is_refused_with_the_field_that_would_read_it(read, save):
    path = save("new.ndjson", collected({"share": {"commentary": TEXT}, "full_name": "Wren Finch"}) * 2)
    with pytest.raises(InputError, match="--text-field with one of 'share.commentary'"):
        read(path)
    assert read(path, text_field="data.share.commentary").texts == [TEXT] * 2


@pytest.mark.parametrize(
    ("name", "day"),
    [
        *((name, DAY) for name in ("2024-03-14.txt", "chat_20240314.txt", "a.2024_03_14.txt", "2024-03-14T2105.txt")),
        ("RC_2024-03.txt", "2024-03-01"),
        *((name, None) for name in ("2024.txt", "120240314.txt", "2024-02-31.txt", "2024-03-14 to 2024-04-14.txt")),
    ],
)
def test_a_date_in_a_files_name(read, save, name, day):
    assert read(save(name, TEXT)).days == [day]
    assert read(save(name, TEXT), date_field="none").days == [None]


def test_dated_files_share_a_community_and_keep_their_posts_own_dates(read, save):
    for name in ("nba-2024-03-14.txt", "nba-2024-03-15.txt", "food/2024-03-16.txt"):
        save(f"posts/{name}", TEXT)
    got = read(save("posts/z_2024-03-17.csv", f"text,date\n{TEXT},2020-01-01\n{TEXT},\n").parent)
    assert got.communities == ["nba", "nba", "z", "z", "food"]
    assert got.days == [DAY, "2024-03-15", "2020-01-01", "2024-03-17", "2024-03-16"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from([name for name in EXPORTS if not isinstance(EXPORTS[name], str)]), st.data())
def test_an_export_with_any_value_out_of_place_gives_posts_or_a_message(tmp_path_factory, name, data):
    whole = value = copy.deepcopy(EXPORTS[name])
    while True:
        key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        if not (value[key] and isinstance(value[key], dict | list) and data.draw(st.integers(0, 4))):
            break
        value = value[key]
    value[key] = data.draw(st.sampled_from([None, True, -1.5, 10**30, "", "\ud83d", [], [None], ["a"], {}, {"a": {}}]))
    path = tmp_path_factory.getbasetemp() / "odd.json"
    path.write_text(json.dumps(whole))
    try:
        posts = sum(map(len, read_posts(path, Settings(), ReadReport())))
        assert json.loads(rewritten(path)) is not None and posts <= 2
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("orient", ["index", "columns"])
def test_a_frame_whose_index_holds_the_names_of_fields(read, save, orient):
    import pandas

    texts = ["so goated tbh", "no cap at all", "for real though"]
    frame = pandas.DataFrame({"text": texts, "score": 1, "kind": "a"}, index=["post", "text", "rizz"])
    assert read(save("frame.json", frame.to_json(orient=orient))).texts == texts


def test_youtube_takeout(read, save):
    cells = ['{"text":"@Wren Finch","mention":{}},{"text":" so goated"}', '{"takeoutSegments":[{"text":"no cap"}]}']
    rows = "".join('a,b,2024-03-14T21:05:00Z,"' + cell.replace('"', '""') + '"\n' for cell in [*cells, "for real"])
    got = read(save("comments.csv", "Comment ID,Channel ID,Comment Create Timestamp,Comment Text\n" + rows))
    assert (got.texts, set(got.days)) == (["@user so goated", "no cap", "for real"], {"2024-03-14"})
