"""Laughter and other noises, which have no standard spelling to be turned into."""

import re

_NOISE = re.compile(
    r"""
      (?:b|bw|mw|mu|mua|a+)?(?=(?:.*h){2})(?:h+[aeiou]*+){2,}+ | (?:j+[ae]++){2,}+j* | l+[oue]+l++(?:[ou]*+l++)*+z*
    | l+m+f*a+o+ | x+d+ | k{3,} | z{3,} | a+w{2,}e*h* | a+w+ | [aeou]+h+ | o+h*o+h* | h+m+ | m{2,}h*m* | m+h+m+ | u+h*m+
    | e+r+m+ | er{2,} | u+r*g+h+ | a+r*g+h+ | gr{2,} | br{2,} | s{1,}h{2,} | p+s+[th]+ | p+f+t* | e+w+ | y+a+y+
    | o{2,}f+ | w+h*o{2,}(?:h+o+|t)? | whe{2,} | re{3,} | a{3,} | e{3,}k* | o{3,}
    """,
    re.VERBOSE,
)


def is_interjection(word: str) -> bool:
    """
    >>> [is_interjection(word) for word in ("hahahaa", "lolol", "hmmm", "awww", "sooo")]
    [True, True, True, True, False]
    """
    return bool(_NOISE.fullmatch(word))
