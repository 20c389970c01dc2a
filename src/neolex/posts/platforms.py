"""What each platform calls the parts of a post, and which of its records are private or aren't the writer's words."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from neolex.posts import origins, plain

Test = tuple[str, Callable[[Any], object]]
"""A field, and a question about its value. It is asked only where the field has one."""


@dataclass(frozen=True)
class Platform:
    """Fields are dotted paths. Where several are listed, the first that a record fills is used."""

    name: str
    marks: tuple[str, ...]  # any one identifies the platform; "a+b" needs both fields, "a=x" a value that opens with x
    text: tuple[str, ...]
    title: tuple[str, ...] = ()
    date: tuple[str, ...] = ()
    community: tuple[str, ...] = ()
    id: tuple[str, ...] = ("id",)
    author: tuple[str, ...] = ()
    leave_out: Mapping[str, tuple[Test, ...]] = field(default_factory=dict)
    private: tuple[Test, ...] = ()  # these two are left out, unless the user asks for private posts
    deleted: tuple[Test, ...] = ()
    personal: tuple[Test, ...] = ()  # the community is named after a person
    origin: Callable[[Any], origins.Origin] | None = None  # what the file's path adds
    clean: Callable[[str], str] = str  # from the text field to plain text
    mentions: tuple[str, ...] = ()  # lists the people whom the text names after an at sign, spaces and all
    runs: bool = False  # the text may be a list of differently formatted runs
    events: bool = False  # its streams also hold records that aren't posts


def is_record(value: object) -> bool:
    return isinstance(value, dict)


def _matches(pattern: str) -> Callable[[object], object]:
    """A test of how the value opens, in any letter case. A table holds numbers and booleans as text."""
    match = re.compile(pattern, re.IGNORECASE | re.DOTALL).match
    return lambda value: match(str(value))


def _is(values: str) -> Callable[[object], object]:
    return _matches(rf"\s*({values})\s*$")


def _is_not(values: str) -> Callable[[object], object]:
    return _matches(rf"(?!\s*({values}|)\s*$)")


# Databases write t, and a spreadsheet saves TRUE in its own language.
_is_true = _is(r"true|t|yes|y|1(\.0)?|wahr|vrai|verdade(i)?ro|vero|waar|sant|prawda|истина")
_is_filled = _is_not(r"nan?|none|null|false|\[\]")
_is_retweet = _matches("(?-i:RT) @")


def _cites_retweet(cited: object) -> bool:
    return isinstance(cited, list) and any(is_record(tweet) and tweet.get("type") == "retweeted" for tweet in cited)


REMOVED = r"(?i)^\[ ?(deleted( by user)?|removed( by (reddit|moderator).*)?|unavailable) ?\]$"
"""What is left in place of a post that is gone."""

NOTICES = frozenset(
    {"delete", "limit", "errors", "meta", "warning", "scrub_geo", "status_withheld", "disconnect", "__twarc"}
)
"""A record with no other fields is a message from Twitter's API."""

_IS_RESTRICTED = _is("private|direct|dm|(followers|friends)([ _-]?only)?|limited|specified")
_IS_DIRECT_CHAT = _is("(private|direct|personal).*|(group[ _-]?)?dm|im|mpim")

ANY_PRIVATE: tuple[Test, ...] = (
    *((name, _IS_RESTRICTED) for name in ("visibility", "privacy", "subreddit_type")),
    *((f"{place}_type", _IS_DIRECT_CHAT) for place in ("channel", "chat", "conversation")),
    *((name, _is_true) for name in ("is_dm", "is_direct", "is_direct_message", "is_protected")),
    *((name, _is_true) for name in ("private", "is_private", "protected", "user_protected", "author_protected")),
    *((f"{who}.{name}", _is_true) for who in ("user", "author") for name in ("protected", "is_private")),
)
ANY_DELETED: tuple[Test, ...] = (
    *((name, _is_true) for name in ("deleted", "is_deleted")),
    ("deleted_at", _matches(r".*\d{4}")),
)
"""These two hold in any file that has such a field."""

_REDDIT = Platform(
    "Reddit",
    marks=("body+subreddit", "body+created_utc", "selftext", "body+comms_num"),
    text=("body", "selftext"),
    title=("title",),
    date=("created_utc",),
    community=("subreddit",),
    author=("author",),
    leave_out={"bot": (("author", _is("AutoModerator|.*-ModTeam")),)},
    private=(("subreddit_type", _is("private")), ("name", _matches("t4_"))),  # t4 is a message in the inbox
    deleted=(("_meta.was_deleted_later", _is_true), ("removed_by_category", _is_filled)),
    personal=(("subreddit", _matches("u_")),),
    clean=plain.unescape,
)
_TWITTER = Platform(
    "Twitter",
    marks=(
        *("full_text+created_at", "text+id_str", "extended_tweet", "retweeted_status", "noteTweetId"),
        *("note_tweet", "referenced_tweets", "text+edit_history_tweet_ids", "text+public_metrics"),
    ),
    text=("extended_tweet.full_text", "note_tweet.text", "full_text", "text", "core.text"),
    date=("created_at",),
    id=("id_str", "id", "noteTweetId"),
    author=("user.screen_name", "author.username", "author_id"),
    leave_out={
        "retweet": (
            ("retweeted_status", is_record),
            ("referenced_tweets", _cites_retweet),
            ("full_text", _is_retweet),
            ("text", _is_retweet),
        )
    },
    private=(("user.protected", _is_true), ("author.protected", _is_true)),
    origin=origins.twitter_archive,
    clean=plain.unescape,
    events=True,
)
_X_USER = "core.user_results.result"
_BLUESKY_RECORDS = ("record.", "value.", "commit.record.", "")
_LIVE_CHAT = [
    f"replayChatItemAction.actions.0.addChatItemAction.item.liveChat{kind}MessageRenderer" for kind in ("Text", "Paid")
]
_YOUTUBE_COMMENTS = ("snippet.topLevelComment.snippet", "snippet")
_DISCORD_DIRECT = _is("Direct.*|1|3")
_DISCORD_NOTICE = _is(
    r"(Pinned a message|Joined the server|Started a (thread|call that lasted .*)|Left the group"
    r"|(Added|Removed) (a recipient|.* the group)|Changed the channel (name|icon))\.|Changed the channel name: .*"
)
_MESSENGER_NOTICE = _is(
    r"Liked a message|.{0,60}reacted \S+ to your message|You are now connected on Messenger\.?|.{1,60} (sent an? "
    r"(attachment|photo|link|sticker|GIF|voice message|live location)|unsent a message|(left|named) the group.*"
    r"|(to|from) the group|changed the (group|chat) (photo|theme).*|set (the|your|his|her|their)( own)? nickname.*)\."
)

PLATFORMS = (
    Platform(  # Reddit's and LinkedIn's exports of one's own messages, and e-mail
        "Mail",
        marks=("from+to+subject+body", "from+to+subject+content"),
        text=("body", "content"),
        author=("from",),
        origin=origins.private_chat,
        clean=plain.any_text,
    ),
    Platform(
        "Reddit chat",
        marks=("message+channel_url+conversation_type",),
        text=("message",),
        origin=origins.private_chat,
    ),
    replace(
        _REDDIT,
        name="4CAT",
        marks=("body+thread_id+timestamp+subject", "body+thread_id+unix_timestamp"),
        title=("subject",),
        date=("unix_timestamp", "timestamp"),
        leave_out={**_REDDIT.leave_out, "retweet": (("is_retweet", _is_true), ("body", _is_retweet))},
        clean=plain.any_text,
    ),
    _REDDIT,
    Platform(
        "ConvoKit",
        marks=("text+speaker+conversation_id", "text+user+root"),
        text=("text",),
        date=("timestamp",),
        community=("meta.subreddit",),
        personal=(("meta.subreddit", _matches("u_")),),
        clean=plain.any_text,
    ),
    replace(
        _TWITTER,
        name="twarc",
        marks=("text+referenced_tweets.retweeted.id", "text+retweeted_user_id"),
        leave_out={"retweet": (("referenced_tweets.retweeted.id", _is_filled), ("text", _is_retweet))},
        clean=plain.twarc_text,
    ),
    Platform(
        "snscrape",
        marks=("renderedContent+date",),
        text=("rawContent", "content"),
        date=("date",),
        leave_out={"retweet": (("retweetedTweet", _is_filled),)},
        clean=plain.unescape,
    ),
    Platform(
        "X",
        marks=("legacy.full_text",),
        text=("note_tweet.note_tweet_results.result.text", "legacy.full_text"),
        date=("legacy.created_at",),
        id=("rest_id", "legacy.id_str"),
        author=(f"{_X_USER}.core.screen_name", f"{_X_USER}.legacy.screen_name", "user.screen_name"),
        leave_out={"retweet": (("legacy.retweeted_status_result", is_record), ("legacy.full_text", _is_retweet))},
        private=((f"{_X_USER}.legacy.protected", _is_true), (f"{_X_USER}.privacy.protected", _is_true)),
        clean=plain.unescape,
        events=True,
    ),
    Platform(
        "Twitter direct messages",
        marks=("text+senderId+createdAt", "text+dm_conversation_id", "text+event_type=MessageCreate", "message_create"),
        text=("text", "message_create.message_data.text"),
        date=("createdAt", "created_timestamp"),
        author=("senderId", "message_create.sender_id"),
        origin=origins.private_chat,
        events=True,
    ),
    Platform(
        "Bluesky direct messages",
        marks=("$type=chat.bsky.", "text+sender.did+sentAt"),
        text=("text",),
        date=("sentAt",),
        author=("sender.did",),
        origin=origins.private_chat,
        events=True,
    ),
    _TWITTER,
    Platform(
        "Bluesky",
        marks=("record.text", "value.text+uri", "did+kind", "text+$type=app.bsky."),
        text=tuple(f"{record}text" for record in _BLUESKY_RECORDS),
        date=(*(f"{record}createdAt" for record in _BLUESKY_RECORDS), "indexedAt", "time_us"),
        id=("cid", "commit.cid"),
        author=("author.handle", "did"),
        leave_out={
            "repost": (("reason.$type", _is(".*Repost")),),
            "not a post": tuple(
                (f"{record}$type", _is_not(r"app\.bsky\.feed\.(post|defs#.*)")) for record in _BLUESKY_RECORDS
            ),
        },
        events=True,
    ),
    Platform(
        "Mastodon",
        marks=("content+spoiler_text", "content+account.acct", "content+reblog"),
        text=("content", "text"),
        title=("spoiler_text",),
        date=("created_at",),
        author=("account.acct",),
        leave_out={"boost": (("reblog", is_record),)},
        private=(("visibility", _is_not("public|unlisted|local")),),
        clean=plain.html_text,
    ),
    Platform(
        "Mastodon archive",
        marks=("actor+object",),
        text=("object.content",),
        title=("object.summary",),
        date=("published",),
        id=("object.id",),
        author=("actor",),
        leave_out={"boost": (("type", _is("Announce")),)},
        private=(("to", _is_not(".*#Public.*")),),
        clean=plain.html_text,
        events=True,
    ),
    Platform(
        "Discord",
        marks=("content+author.isBot", "content+author.discriminator", "content+timestamp+channel.name"),
        text=("content",),
        date=("timestamp",),
        community=("channel.name",),
        leave_out={
            "bot": (("author.isBot", _is_true), ("author.bot", _is_true)),
            "system message": (("type", _is_not("Default|Reply|0|19")),),
        },
        private=(("channel.type", _DISCORD_DIRECT), ("channel.type", _is("GuildPrivateThread|12"))),
        personal=(("channel.type", _DISCORD_DIRECT),),
        mentions=("mentions",),
    ),
    Platform(
        "Discord",
        marks=("AuthorID+Content+Attachments",),
        text=("Content",),
        leave_out={"system message": (("Content", _DISCORD_NOTICE),)},
        origin=origins.discord_table,
    ),
    Platform("Discord", ("Contents+Timestamp+Attachments",), text=("Contents",), origin=origins.discord_package),
    Platform(
        "Slack",
        marks=("ts+type=message", "ts+text+client_msg_id"),
        text=("text",),
        date=("ts",),
        id=("ts",),
        author=("user_profile.real_name", "user"),
        leave_out={
            "system message": (("subtype", _is_not("thread_broadcast|me_message|file_share")),),
            "bot": (("bot_id", _is_filled),),
        },
        origin=origins.slack,
        clean=plain.slack_text,
        events=True,
    ),
    Platform(
        "Telegram",
        marks=("date+from_id", "date_unixtime", "text_entities", "date+from+type=message", "date+type=service"),
        text=("text",),
        date=("date_unixtime", "date"),
        community=("chat.name",),
        author=("from", "from_id"),
        leave_out={"system message": (("type", _is("service")),), "forward": (("forwarded_from", _is_filled),)},
        private=(("chat.type", _is_not("public.*")),),
        personal=(("chat.type", _is_not(".*(group|channel)")),),
        runs=True,
        events=True,
    ),
    Platform(
        "Messenger",
        marks=("sender_name+timestamp_ms", "senderName+timestamp+isUnsent"),
        text=("content", "text"),
        date=("timestamp_ms", "timestamp"),
        author=("sender_name",),
        leave_out={
            "system message": (
                ("content", _MESSENGER_NOTICE),
                ("call_duration", _is_filled),
                ("is_unsent", _is_true),
                ("type", _is("Subscribe|Unsubscribe|Call|placeholder")),
            )
        },
        origin=origins.private_chat,
        clean=plain.meta_text,
        events=True,
    ),
    Platform(
        "YouTube",
        marks=("snippet.topLevelComment", "snippet.textDisplay", "snippet.textOriginal"),
        text=tuple(f"{at}.{name}" for name in ("textOriginal", "textDisplay") for at in _YOUTUBE_COMMENTS),
        date=tuple(f"{at}.publishedAt" for at in _YOUTUBE_COMMENTS),
        author=tuple(f"{at}.authorDisplayName" for at in _YOUTUBE_COMMENTS),
        clean=plain.any_text,
    ),
    Platform(
        "YouTube",
        marks=("text+cid+votes",),
        text=("text",),
        date=("time_parsed",),
        id=("cid",),
        author=("author", "channel"),
    ),
    Platform(
        "YouTube Takeout",
        marks=("Comment Text+Comment ID+Channel ID", "Live Chat Text+Live Chat ID"),
        text=("Comment Text", "Live Chat Text"),
        id=("Comment ID", "Live Chat ID"),
        author=("Channel ID",),
        clean=plain.takeout_text,
    ),
    Platform(
        "YouTube live chat",
        marks=("replayChatItemAction",),
        text=tuple(f"{at}.message.runs" for at in _LIVE_CHAT),
        date=tuple(f"{at}.timestampUsec" for at in _LIVE_CHAT),
        id=tuple(f"{at}.id" for at in _LIVE_CHAT),
        author=tuple(f"{at}.authorName.simpleText" for at in _LIVE_CHAT),
        runs=True,
        events=True,
    ),
    Platform(
        "Twitch",
        marks=("message.body+commenter",),
        text=("message.body",),
        date=("created_at",),
        community=("streamer.name",),
        id=("_id",),
        author=("commenter.name", "commenter.display_name"),
    ),
    Platform(
        "Instagram",
        marks=("caption+taken_at", "edge_media_to_caption"),
        text=("caption.text", "edge_media_to_caption.edges.0.node.text", "caption"),
        date=("taken_at", "taken_at_timestamp"),
        id=("code", "shortcode"),
        author=("user.username", "owner.username"),
        private=(("user.is_private", _is_true), ("owner.is_private", _is_true)),
        events=True,
    ),
    Platform(
        "TikTok",
        marks=("desc+createTime", "text+aweme_id"),
        text=("desc", "text"),
        date=("createTime",),
        id=("cid", "aweme_id", "id"),
        author=("author.uniqueId", "user.unique_id"),
        private=(("privateItem", _is_true), ("author.privateAccount", _is_true)),
    ),
    Platform(
        "4chan",
        marks=("no+resto",),
        text=("com",),
        title=("sub",),
        date=("time",),
        id=("no",),
        clean=plain.html_text,
        events=True,
    ),
)

OTHER = Platform("", marks=(), text=(), clean=plain.any_text)
"""Any other file, whose fields are found by their names and values."""

TWITTER_AAE = re.compile(r'\d+\t([^\t]*)\t(?:[^\t]*\t){3}("[^\t]*")(?:\t[\d.e-]+)*\s*')
"""A line of Blodgett et al.'s files: the date is the second column, and the text the sixth, as a JSON string."""
