"""Why a candidate was proposed. Each clue is a number, and the ranker's feature of the same name."""

from enum import StrEnum, auto


class Clue(StrEnum):
    """A generator's own clue is the candidate's rank among its proposals, from 1, unless it says otherwise."""

    UNSTRETCHED = auto()  # letters removed
    APOSTROPHE = auto()
    REWRITTEN = auto()  # habits of spelling undone
    SOUND = auto()
    EDITED = auto()
    CONTRACTED = auto()

    COMPLETED = auto()
    PET_FORM = auto()
    COMPLETED_PHRASE = auto()
    TAIL = auto()
    REINFLECTED = auto()

    SPLIT = auto()
    LOOSE_SPLIT = auto()
    HYPHENATED = auto()

    BLENDED = auto()
    BLENDED_PHRASE = auto()
    BLENDED_PAIR = auto()
    BLEND_SHAPE = auto()  # 1 if the second word gives its end, and 2 if its start
    FIRST_SHOWN = auto()  # the share of the first word's letters
    LAST_SHOWN = auto()

    AFFIXED = auto()
    AFFIX_LENGTH = auto()

    NEIGHBOUR = auto()
    REVERSED = auto()
    SYNONYM = auto()
    HYPERNYM = auto()

    DEFINED = auto()  # posts in which a writer says so
    BRACKETED = auto()  # posts in which it follows the word in brackets
    COLLOCATION = auto()

    INITIALS = auto()
    SPAN_COUNT = auto()  # uses of the full form
    SPAN_SHARED_POSTS = auto()  # those in a post that has the word too
    SPAN_TOGETHER = auto()  # the same as a share; from here to SPAN_AFTER, all are means over its uses
    SPAN_TOPIC = auto()
    SPAN_COMMUNITY = auto()
    SPAN_TITLED = auto()
    SPAN_OPENS = auto()
    SPAN_CLOSES = auto()
    SPAN_BEFORE = auto()  # near 1 if the same word always precedes it, so that it is a piece of a longer phrase
    SPAN_AFTER = auto()
    SPAN_ASSOCIATION = auto()
    SPAN_SURPRISE = auto()
    SPAN_PROMISE = auto()


Clues = dict[Clue, float]
