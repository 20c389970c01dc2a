"""Taking out of a post what would identify a person: handles, profile links, addresses and phone numbers.

Each is replaced by a stand-in that is one token and no word, so that a scrubbed post reads and counts as before.
"""

import re

from neolex.english.wordlists import wordlists

USER = "@user"
PHONE = "000-000-0000"

# Sites, and what comes between the site and the name in a link to a person or to their post.
_PROFILES = {
    r"(?:twitter|x|fxtwitter|vxtwitter)\.com": r"(?:#!/)?(?!(?:i|hashtag|search|intent|home)\b)",
    r"instagram\.com": r"(?:stories/)?+(?!(?:p|reels?|tv|explore)\b)",
    r"(?:facebook|fb)\.com": r"(?:people/)?+(?!(?:groups|events|watch|share|hashtag)\b|\w+\.php)",
    r"bsky\.app": r"profile/",
    r"linkedin\.com": r"(?:in|pub)/",
    r"youtube\.com": r"(?:c|channel)/",
    r"snapchat\.com": r"add/",
    r"steamcommunity\.com": r"(?:id|profiles)/",
    r"twitch\.tv": r"(?!(?:videos|directory)\b)",
    r"(?:github|gitlab|soundcloud|patreon|onlyfans|pinterest|venmo|ko-fi|vk|kick)\.com": r"(?:u/)?+",
    r"(?:t|wa|m|paypal)\.me|linktr\.ee|cash\.app": r"",
}
_BLOGS = r"(?:tumblr\.com|substack\.com|wordpress\.com|blogspot\.com|deviantart\.com|bsky\.social|github\.io)"

_NAME = r"(?:\w|\\{1,3}_)++"  # Markdown escapes an underscore
_AT = r"(?:[@＠]|&#0?64;|&commat;|%40)"
_LINK = re.compile(
    r"(?<![\w.-])(?:(?:https?|ftp)://|www\.|(?:[a-z0-9-]{1,63}+\.){1,4}"
    r"(?:[a-z]{2,4}(?=/[\w@?$+])|(?:com|org|net|io|social)\b(?!@)))"
    r"""(?:[^\s<>()\[\]".,!?;:]++|[.,!?;:]++(?=[^\s<>()\[\]"])|\([^\s()]*+\))*+""",
    re.I,
)
_PROFILE = re.compile(
    "((?:"
    + "|".join(rf"(?<![\w-])(?:{site})/{before}" for site, before in _PROFILES.items())
    + r"|/(?:users?/|u/|profile/|~)))[\w\\$+%][\w\\.:%-]*+",
    re.I,
)
_BLOG = re.compile(rf"(?<![\w-])(?!www\.)[\w-]++(?=\.{_BLOGS})", re.I)
_PASSWORD = re.compile(r"(?<=://)[^/@]*+@")
_QUERY = re.compile(r"\?.*|#(?!!/)[^#=]*+=.*")
_DOT = r"(?:\\?\.| ?[\[(]dot[\])] ?)"
_PROVIDERS = r"(?:gmail|hotmail|yahoo|outlook|icloud|protonmail|aol)"  # so well known that an address may be mangled
_EMAIL = re.compile(
    r"(?<![\w.+\\@-])[\w.+\\-]{1,64}+(?:"
    rf"(?:{_AT}| ?[\[(]at[\])] ?)(?:[\w-]{{1,63}}+(?:{_DOT}[\w-]{{1,63}}+)++|{_PROVIDERS}\b)"
    rf"| (?:@|at) ?{_PROVIDERS}(?:{_DOT}| dot )com\b)",
    re.I,
)
_MENTION = re.compile(
    rf"(?:(?<![a-z])(?P<before>[a-z]{{1,20}}+))?(?:[@＠]|&#0?64;|&commat;)"
    rf"(?:!(?=\d))?(?P<name>{_NAME}(?:[.@-]{_NAME})*+)",
    re.I,
)
_NO_NAME = re.compile(r"_+|\d{1,4}(?:[.-]\d{1,2})?(?:[ap]m|hz|fps|k)?", re.I)  # @_@, and times and rates
_REDDITOR = re.compile(r"(?<![^\W_])(u\\?/|/user/)[\w\\-]{2,}+", re.I)
_PHONE = re.compile(
    r"(?<![\w/$£€#=+])(?<!\d[.,:-])(?:"
    r"\+[1-9](?:[ .\u00a0\u2011-]?\(?\d\)?){8,14}"  # international
    r"|(?:1[ .-]?)?(?:\(\d{3}\)[ .-]?|[2-9]\d\d[ .\u2011-])[2-9]\d\d[ .\u2011-]\d{4}"  # North American
    r"|1?[2-9]\d\d[2-9]\d{6}"  # the same, run together
    r"|\(?0[1-9]\d{0,3}\)?(?:[ -]?\d){7,8}|0[1-9](?:\.\d\d){4}"  # national, after a trunk zero
    r")(?![\w%]|[.,:/-]\d)"
)
_DATE = re.compile(r"\d\d-\d\d-\d{4}")
_FEWEST_DIGITS = 10

MAY_IDENTIFY = rf"(?i){_AT}|[\[(]at[\])]|[\w:\\]/|www\.|dot\W+com|\.(?:com|org|net|io|social)|(?:\d\D{{0,3}}){{9}}\d"
"""Matches every post that `scrub` changes, and is simple enough for any engine to test in bulk."""


def scrub(text: str) -> str:
    """The text without anyone's handle, profile, e-mail address or phone number, and links without their queries.

    >>> scrub("ask @sam_r (sam@example.org, 202-555-0188) or see https://x.com/sam_r/status/5?t=abc")
    'ask @user (@user, 000-000-0000) or see https://x.com/user/status/5'
    """
    text = _LINK.sub(_link, text)
    text = _EMAIL.sub(USER, text)
    text = _MENTION.sub(_mention, text)
    text = _REDDITOR.sub(r"\1user", text)
    return _PHONE.sub(_phone, text)


def _link(match: re.Match[str]) -> str:
    link = _PASSWORD.sub("", _QUERY.sub("", match[0]))
    return _BLOG.sub("user", _PROFILE.sub(r"\1user", link))


def _mention(match: re.Match[str]) -> str:
    """An at sign that stands for an "a" inside a word (sc@mmer) is a disguise, and no handle."""
    before = match["before"] or ""
    if _NO_NAME.fullmatch(match["name"]):
        return match[0]
    if before and wordlists().is_standard(f"{before}a{match['name']}".lower().replace("@", "a")):
        return match[0]
    return before + USER


def _phone(match: re.Match[str]) -> str:
    is_phone = sum(map(str.isdigit, match[0])) >= _FEWEST_DIGITS and not _DATE.match(match[0])
    return PHONE if is_phone else match[0]
