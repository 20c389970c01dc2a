"""Definitions that writers give: "X means…", "X is a… that…", "X, the act of…"."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import numpy as np

from neolex.definitions.definition import LIKELY, SURE, Guess, Subject, sentence
from neolex.definitions.dictionary import nearness
from neolex.english.interjections import is_interjection
from neolex.english.offensive import allowed
from neolex.text.scrubbing import scrub

if TYPE_CHECKING:
    from neolex.corpus.posts import Posts
    from neolex.vectors.space import Space

_MOST_POSTS = 16
_ON_TOPIC = 0.4  # the cosine between a term and the words of a statement that is about its meaning
_ASIDE_ON_TOPIC = 0.55
_FEWEST_WORDS, _MOST_WORDS = 2, 32
_REACH = 400  # characters

_ADVERB = r"(?:(?:just|basically|simply|essentially|literally|usually|generally|also) )?"
_KINDS = "act|practice|process|phenomenon|trend|idea|tendency|habit|art|state|feeling|fear|belief|concept|use|strategy"
_NAMES = (
    r"(?:is|are) (?:an?|the) (?:\w+ ){0,2}(?:term|word|name|phrase|expression|acronym) "
    r"(?:for|meaning|(?:used |coined )?(?:to describe|for|to refer to)|that (?:means|describes|refers to)|describing)"
    r"|(?:is|are) (?:slang|short|shorthand) for|(?:is|are) defined as|stands for|refers? to"
)
_INNER_STOP = (  # one that ends no sentence: $3.50, example.org, U.S. troops, Dr. Phil
    r"(?-i:\.(?=[a-z\d])|(?<=\b[A-Z])\.(?=[A-Z]\b)|(?<=\.[A-Za-z])\.(?=,? [a-z\d])"
    r"|(?:(?<=\b(?:Dr|Mr|Ms|St|vs))|(?<=\bMrs))\.(?= ))"
)
_BODY = rf"(?P<body>(?:[^.!?;\n]|{_INNER_STOP})++)(?:[.!;\n]|$)"
_ASIDE = rf"(?P<body>(?:[^.!?;,—–()\n]|{_INNER_STOP})++)(?:[.!;,—–)]|$)"
_OPINION = re.compile(
    r"(?:i|we|you|he|she|they|it|that|this|there|not|no|nothing|so|my|your|our|and|but|if|or|which|see|as|at|in|like)\b"
    r"|(?:a lot|a great deal|the world|everything|much|more|little)(?: to\b|$)",  # it means a lot to me
    re.I,
)
_DOUBTED = re.compile(
    r"(?:\b(?:if|whether|doubt|wrongly|mistakenly)|(?:n['’]t|\bnot) (?:think|believe|sure))\b(?: \w+){0,3} $", re.I
)
_CLAUSE_END = re.compile(
    r", (?:and|but|so|which|though)\b|(?<!thing)(?<!\ball) but | and \S+ (?:stands|means) "  # not in "anything but"
)
_AFTER = [
    (re.compile(pattern, re.I), lead, names_it)
    for pattern, lead, names_it in (
        (rf"(?:,? (?:which|that))? {_ADVERB}(?:{_NAMES}) {_BODY}", "", True),
        (rf",? (?:an?|the) (?:\w+ )?(?:term|word) (?:for|meaning|(?:used )?to describe) {_ASIDE}", "", True),
        (rf"(?:,? which)? (?:is|are) {_ADVERB}(?=the (?:\w+ )?(?:{_KINDS}) (?:of|that|to|where)\b){_BODY}", "", True),
        (rf"(?:,? which)? (?:is|happens|occurs) {_ADVERB}(?:when|where) {_BODY}", "when ", False),
        (rf"(?:,? which)? {_ADVERB}(?:means|describes|involves) {_BODY}", "", False),
        (rf" (?:is|are) (?=an? (?:[\w-]+ ){{1,4}}(?:that|who|which|where|in which|used|made)\b){_BODY}", "", False),
        (rf" is (?=an? (?:\w+ )?(?:type|kind|form|style|genre) of\b){_BODY}", "", False),
    )
]
_APART = r"(?:, | ?[—–] ?| -+ |: | \()"
_GENUS = (
    rf"(?:an?|the) (?:[\w-]+ )?(?:{_KINDS}|type|kind|form|style|genre|mix|blend) (?:of|that|to|where|in which)\b"
    r"|an? (?:[\w-]+ ){1,4}(?:that|who|which|where|in which)\b"
)
_ASIDES = [
    re.compile(rf"{_APART}(?:i\.e\.,?|aka|a\.k\.a\.|meaning|that is,) {_ASIDE}"),
    re.compile(rf"{_APART}or (?=(?:[^\s,.]+ ){{2}}[^,.]*[,)—–]){_ASIDE}"),  # three words or more, and closed again
    re.compile(rf"{_APART}(?={_GENUS}){_ASIDE}"),
    re.compile(r"(?: \(| ?[—–] ?)(?P<body>[a-z][^.!?;—–()\d\s]*(?: [^.!?;—–()\d\s]+){2,})(?:\)| ?[—–])"),
]
_DESCRIBED = r"(?:(?!and |or )[\w-]+ ){1,4}(?:of|for|between|with|without|on|from) [^.!?;,\n]+"
_APPOSITIONS = [  # what comes before the term, and what after it. One that is an item of a list fits neither.
    (re.compile(before, re.I), re.compile(after))
    for before, after in (
        (
            r"(?:^|[.!?\n] *)(?:(?:an?|the|my|our|your|his|her|their|this) )?$",
            rf", (?P<body>(?:an?|the) {_DESCRIBED}), (?!an?\b|the\b|and\b|or\b)",
        ),
        (r"(?<!, )\ban? $", rf", (?![^.!]* (?:and|or) an? )(?P<body>an? {_DESCRIBED})(?:[.!]|$)"),
    )
]
_BEFORE = re.compile(
    rf"(?P<body>[^.!?;\n]+?)(?:,| ?[—–]) ?an? (?P<kind>{_KINDS}) (?:\w+ )?(?:known as|called|dubbed|termed) $", re.I
)
_OPENS = re.compile(r"(?:^|[.!?\n:] *|\b(?:the (?:term|word|phrase)|so|basically|fyi|btw),? )(?:an? )?$", re.I)
_QUOTES = "\"“”'‘’*"
_CUES = ("means", "refers", "stands")
_VERBS = ("is", "are", "refer", "describes", *_CUES)
_VERB = re.compile(rf"\W{{0,2}} (?:\w+ )?(?:{'|'.join(_VERBS)}) ")
_VERB_REACH = 4  # tokens: two marks, an adverb and the verb


class Verbs:
    """Where the verbs of statements stand in a store. They tell which posts are worth unpacking."""

    def __init__(self, posts: Posts) -> None:
        from neolex.corpus.query import Query

        self.posts = posts
        self.cues, self.all = (posts.find(Query("", (words,))) for words in (_CUES, _VERBS))


def in_sentence(subject: Subject, span: tuple[int, int], space: Space) -> Guess | None:
    """What the post that the user gave says that the term means."""
    before, after = _sides(subject.sentence, span)
    found = _stated(before, after)
    asides = (m["body"] for aside in _ASIDES if (m := aside.match(after)) and not _OPINION.match(m["body"]))
    body = found[0] if found else next(asides, None) or _apposition(before, after)
    if body and not found and subject.vector is not None:  # as in "degreaser (the purple one)"
        body = body if nearness(body, subject.word, subject.vector, space) >= _ASIDE_ON_TOPIC else None
    if body is None and (named := _BEFORE.search(before)):
        clause = named["body"].strip()
        body = f"the {named['kind']} in which {clause[:1].lower()}{clause[1:]}"
    return _guess(subject.word, body, "context", SURE) if body else None


def _apposition(before: str, after: str) -> str | None:
    matches = (closing.match(after) for opening, closing in _APPOSITIONS if opening.search(before))
    return next((match["body"] for match in matches if match), None)


def in_posts(subject: Subject, verbs: Verbs, space: Space) -> Guess | None:
    """The statement whose words are nearest to the term's. Most that have the form of a definition are opinions."""
    from neolex.corpus.query import Query
    from neolex.corpus.search import Uses

    if subject.vector is None:
        return None
    posts, term = verbs.posts, Query.literal(subject.word)
    uses = Uses(posts, term)
    ends = uses.positions + len(term.slots)
    numbers = uses.posts[uses.best(_MOST_POSTS)].tolist()
    if len(uses.firsts) > _MOST_POSTS:
        cued = uses.only(_are_followed(ends, verbs.cues, 1))
        numbers += cued.posts[cued.best(_MOST_POSTS)].tolist()
    likely = set(uses.posts[_are_followed(ends, verbs.all, _VERB_REACH)].tolist())
    guesses = []
    for text in posts.texts(sorted(likely.intersection(numbers))):
        for span in term.spans(text) if _has_verb_after(subject.word, text.lower()) else ():
            body, names_it = _stated(*_sides(text, span)) or ("", False)
            if body and (near := nearness(body, subject.word, subject.vector, space)) >= _ON_TOPIC:
                guesses.append((near + names_it, _guess(subject.word, body, "writers", SURE if names_it else LIKELY)))
    return max(((merit, guess) for merit, guess in guesses if guess), default=(0, None), key=lambda pair: pair[0])[1]


def _are_followed(ends: np.ndarray, verbs: np.ndarray, reach: int) -> np.ndarray:
    return verbs.searchsorted(ends + reach) > verbs.searchsorted(ends)


def _has_verb_after(word: str, text: str) -> bool:
    at = text.find(word)
    while at >= 0 and not _VERB.match(text, at + len(word)):
        at = text.find(word, at + 1)
    return at >= 0


def _sides(text: str, span: tuple[int, int]) -> tuple[str, str]:
    before, after = text[max(span[0] - _REACH, 0) : span[0]], text[span[1] : span[1] + _REACH]
    return before.rstrip(_QUOTES), re.sub(f"^(,?)[{_QUOTES}]+", r"\1", after)


def _stated(before: str, after: str) -> tuple[str, bool] | None:
    """What is said of the term, and whether that is said of it as a word. "X means" mid-sentence is "X entails"."""
    if _DOUBTED.search(before):
        return None
    opens = bool(_OPENS.search(before)) or after.startswith((",", " which"))
    for pattern, lead, names_it in _AFTER:
        if (opens or names_it) and (found := pattern.match(after)):
            body = found["body"].partition(",")[0] if after.startswith(",") else found["body"]
            if lead or not _OPINION.match(body):
                return lead + body, names_it and opens
    return None


def _guess(word: str, body: str, basis: str, confidence: float) -> Guess | None:
    body = _CLAUSE_END.split(body)[0].strip(_QUOTES + " -:")
    words = body.split()
    if not _FEWEST_WORDS <= len(words) <= _MOST_WORDS or not allowed(word, body) or scrub(body) != body:
        return None
    if "://" in body or is_interjection(words[0].lower()):
        return None
    text = " ".join(words)
    is_noun = words[0].lower() in ("a", "an", "the", "when") or word.endswith("ing") and words[0].endswith("ing")
    return Guess(sentence(text), basis, confidence, "noun" if is_noun else None, text)
