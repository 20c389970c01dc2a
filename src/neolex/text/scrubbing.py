"""Taking out of a post what would identify a person: handles, profile links, addresses and phone numbers.

Each is replaced by a stand-in that is one token and no word, so that a scrubbed post reads and counts as before.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from neolex.english.wordlists import wordlists

USER = "@user"
PHONE = "000-000-0000"

# Sites, and what comes between the site and the name in a link to a person or to their post.
_PROFILES = {
    r"(?:twitter|x|fxtwitter|vxtwitter|fixupx|xcancel)\.com|nitter\.net": (
        r"(?:#!/)?(?!(?:i|hashtag|search|intent|home)\b)"
    ),
    r"instagram\.com|instagr\.am": r"(?:stories/|_u/)?+(?!(?:p|reels?|tv|explore)\b(?!\.\w))",
    r"(?:facebook|fb)\.com|fb\.me": r"(?:people/)?+(?!(?:groups|events|watch|share|hashtag)\b(?!\.\w)|\w+\.php)",
    r"bsky\.app": r"profile/",
    r"linkedin\.com": r"(?:in|pub)/",
    r"youtube\.com": r"(?:(?:c|channel)/|(?!(?:watch|playlist|results)\b)(?=\w++$))",
    r"snapchat\.com": r"add/",
    r"steamcommunity\.com": r"(?:id|profiles)/",
    r"twitch\.tv": r"(?!(?:videos|directory)\b)",
    r"flickr\.com": r"photos/",
    r"paypal\.com": r"paypalme/",
    r"tumblr\.com": r"(?:blog/)?+(?:view/)?+(?!(?:post|tagged|search)\b)",
    r"(?:github|gitlab|soundcloud|patreon|onlyfans|pinterest|venmo|ko-fi|vk|kick|letterboxd|gofundme)\.com": (
        r"(?:[uf]/)?+"
    ),
    r"(?:t|telegram|wa|m|paypal)\.me|linktr\.ee|cash\.app": r"(?:s/|joinchat/)?+",
    r"discord\.gg|chat\.whatsapp\.com": r"",  # an invitation is the key to a private group
    r"discord(?:app)?\.com": r"invite/",
    r"signal\.(?:me|group)": r"#(?:\w\w?/)?+",
}
_BLOGS = r"(?:(?:tumblr|substack|wordpress|blogspot|deviantart|medium|livejournal)\.com|bsky\.social|github\.io)"

_NAME = r"(?:[\w\u0900-\u0963\u0966-\u0eff]|(?-i:[\u0300-\u036f])|\\{1,3}_)++"  # with vowel signs, and Markdown's \_
_AT = r"(?:[@＠]|&#0?64;|&commat;|%40)"
_LINK = re.compile(
    r"(?:(?:https?|ftp)://|(?<![\w.-])(?:www\.|(?:[a-z0-9-]{1,63}+\.){1,4}"
    r"(?:[a-z]{2,4}(?=/[\w@?$+#]|\?\w++=)|(?:com|org|net|io|social)\b(?!@))))"
    r"""(?:[^\s<>()\[\]".,!?;:]++|[.,!?;:]++(?=[^\s<>()\[\]"])|\([^\s()]*+\)|\[\w*+\](?=[=\[]))*+""",
    re.I,
)
_PROFILE = re.compile(
    "((?:"
    + "|".join(rf"(?<![\w-])(?:{site})/{before}" for site, before in _PROFILES.items())
    + r"|/(?:users?/|u/|profile/|people/|members/|~)))[\w\\$+%][\w\\.:%-]*+",
    re.I,
)
_BLOG = re.compile(rf"(?<![\w-])(?!www\.)[\w-]++(?=\.{_BLOGS})", re.I)
_PASSWORD = re.compile(r"(?<=://)[^/@]*+@")
_QUERY = re.compile(r"\?.*|;\w++=.*|#(?!!/)[^#=]*+=.*")
_DOT = r"(?:\\?\.| ?[\[(]dot[\])] ?)"
_PROVIDERS = r"(?:gmail|hotmail|yahoo|outlook|icloud|protonmail|aol)"  # so well known that an address may be mangled
_EMAIL = re.compile(
    r"(?<![\w.+\\@-])[\w.+\\-]{1,64}+(?:(?<=\b[od])['’][\w.+\\-]{1,64}+)?(?:"
    rf"(?:{_AT}| ?[\[(]at[\])] ?)(?:[\w-]{{1,63}}+(?:{_DOT}[\w-]{{1,63}}+)++|{_PROVIDERS}\b)"
    rf"| (?:@|at) ?{_PROVIDERS}(?:{_DOT}| dot )com\b)",
    re.I,
)
_MENTION = re.compile(
    rf"(?:(?<![a-z])(?P<before>[a-z]{{1,20}}+))?(?:[@＠]|&#0?64;|&commat;)"
    rf"(?:!(?=\d)|[\u200b-\u200f\u2060-\u2069])?(?P<name>{_NAME}(?:[.@-]{_NAME})*+)",
    re.I,
)
_NO_NAME = re.compile(r"_+|\d{1,4}(?:[.-]\d{1,2})?(?:[ap]m|hz|fps|k)?", re.I)  # @_@, and times and rates
_REDDITOR = re.compile(r"(?<![^\W_])(u\\?/|/user/|r/u\\?_)[\w\\-]{2,}+", re.I)
_DIGIT = "[0-9０-９٠-٩۰-۹]"
_DASH = r"(?:\\?[\u2010-\u2013-]|[ \u00a0\u202f])"
_GAP = rf"(?: [–-] |\\?\.|{_DASH})"
_NUMBER_ENDS = r"(?![^\W_x]|x\D|%|[.,:/-]\d)"  # an extension may follow
_AMERICAN = rf"(?:1{_GAP}?)?(?:\(\d{{3}}\){_GAP}?|[2-9]\d\d(?:{_GAP}|/))[2-9]\d\d{_GAP}\d{{4}}"
_ONE_PHONE = (
    rf"(?:(?:\+ ?|\(\+|00(?=[1-9]\d{{0,2}}{_GAP}))[1-9]\)?(?:(?:{_GAP}|/(?!\d{{9}}))?\(?\d\)?){{8,14}}"  # international
    rf"|{_AMERICAN}|1?[2-9]\d\d[2-9]\d{{6}}"
    rf"|\(?0[1-9]\d{{0,3}}\)?(?:/(?=\d{{3}}))?(?:{_DASH}?\d){{7,8}}|0[1-9](?:\.\d\d){{4}}"  # after a trunk zero
    rf"|\(\d{{2,4}}\) ?\d{{3,5}}{_DASH}\d{{4}})"  # an area code in brackets
)
_PHONE = re.compile(
    rf"(?=[\d(+])(?:(?<![^\W_])(?<![/$£€#=+])(?<!\d[.,:-]){_ONE_PHONE}(?:[,/]{_ONE_PHONE}){{0,4}}"
    rf"|(?<=[A-Za-z#/=])[2-9]\d\d-[2-9]\d\d-\d{{4}}){_NUMBER_ENDS}"
)
_ANNOUNCED_PHONE = re.compile(  # in any grouping, where the words before it say what it is
    r"(?i)(?P<cue>\b(?:call|text|txt|ring|dial|(?:tele|cell)?phone|tel|cell|mobile|fax|whats ?app|viber|sms"
    r"|(?:my|his|her|our|their) (?:number|num|no))"
    r"(?: (?:me|us|him|her|them|number|no|is|on|at)\b){0,3}[ .:#-]{1,3})"
    rf"\(?{_DIGIT}(?:\)?{_GAP}?{_DIGIT}){{6,14}}{_NUMBER_ENDS}"
)
_DATE = re.compile(r"\d\d-\d\d-\d{4}")
_NO_PHONE = re.compile(  # dates, spans of years or hours, and round numbers
    r"\d\d?[.-]\d\d?[.-]\d{4}\b.*|(?:19|20)\d\d(?:[.-]\d\d[.-]\d\d\b.*|\W+(?:19|20)\d\d)"
    r"|\d\d?\.\d\d\W+\d\d?\.\d\d|.*000"
)
_FEWEST_DIGITS = 10
_CONTACT = re.compile(rf"(?i)\+\d(?:[ _.()-]{{0,2}}\d){{8}}|\w@(?:{_PROVIDERS}\.|s\.whatsapp\.net|c\.us\b)")
_GROUPED_PHONE = re.compile(rf"(?<![\w.-]){_AMERICAN}(?![\w-])")


def scrub(text: str) -> str:
    """The text without anyone's handle, profile, e-mail address or phone number, and links without their queries.

    >>> scrub("ask @sam_r (sam@example.org, 202-555-0188) or see https://x.com/sam_r/status/5?t=abc")
    'ask @user (@user, 000-000-0000) or see https://x.com/user/status/5'
    """
    for step in STEPS:
        text = step.apply(text)
    return text


def holds_contact(name: str) -> bool:
    """Whether the name of a file, community or post holds what can only be someone's phone number or address.

    It is stricter than `scrub`, since a channel's id looks like a phone number and a mailing list has an address.
    """
    return bool(_CONTACT.search(name) or _GROUPED_PHONE.search(name))


def _link(match: re.Match[str]) -> str:
    link = _PASSWORD.sub("", _QUERY.sub("", match[0].replace("\\/", "/")))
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


def _announced_phone(match: re.Match[str]) -> str:
    number = match[0].removeprefix(match["cue"])
    return match[0] if _NO_PHONE.fullmatch(number) else match["cue"] + PHONE


class Step(NamedTuple):
    apply: Callable[[str], str]
    needed_for: str  # an RE2 pattern that matches every text that the step changes, for testing many in bulk


_MANY_DIGITS = r"(?:\p{Nd}\D{0,5}){6}\p{Nd}"
STEPS = (
    Step(partial(_LINK.sub, _link), r"[\w:]/|www\.|\.(?:com|org|net|io|social)|\?[^\s=]+="),
    Step(partial(_EMAIL.sub, USER), rf"{_AT}|[\[(]at[\])]| at ?{_PROVIDERS}"),
    Step(partial(_MENTION.sub, _mention), _AT),
    Step(partial(_REDDITOR.sub, r"\1user"), r"u\\?/|/user/|r/u"),
    Step(partial(_PHONE.sub, _phone), _MANY_DIGITS),
    Step(partial(_ANNOUNCED_PHONE.sub, _announced_phone), _MANY_DIGITS),
)
