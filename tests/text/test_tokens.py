import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neolex.text.case import match_case
from neolex.text.tokens import EMOJI, WORD, find_keys, tokenize


def words(text):
    return [token.key for token in tokenize(text) if token.type == WORD]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dinner:pasta again :p", "dinner pasta again"),
        ("she ain’t finna wait, ain't she", "she ain't finna wait ain't she"),
        ("u missed the U-turn near the U.K. stall", "u missed the near the stall"),
        ("gate b12, $4.50, https://example.org/tmrw @tmrw r/tmrw u/tmrw tmrw", "gate tmrw"),
        (
            "&gt; old yeet\n\n&amp;#x200B;\n\nfish &amp; chips [menu](https://example.org/?a=1&amp;copy=2)",
            "fish chips menu",
        ),
        ("that was unbeliev…", "that was"),
        ("so unbeliev... https://example.org/x", "so"),
        ("prolly… not", "prolly not"),
        ("_really_ **bold** my_notes f*ck w/o notes.txt", "really bold"),
        ("run `rm tmrw` or\n```\nx = tmrw\n```\n\n    tmrw = 1\ndon`t and can`t", "run or don't and can't"),
        (">!he dies!< don&#39;t tell 'em we goin'", "he dies don't tell em we goin"),
        ("mail sam@example.org or see example.org/tmrw.", "mail or see"),
    ],
)
def test_only_the_writers_words_are_words(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize("target", ["#TriHard", "/twilight", "//#dropped", "wiki/faq", "\\#top"])
def test_a_links_target_is_no_word_or_hashtag(target):
    keys = [token.key for token in tokenize(f'[]({target}) [see]({target} "this") #real (#too)')]
    assert [key for key in keys if key not in '[]()"'] == ["see", "this", "#real", "#too"]


def test_a_leading_iota_is_no_combining_mark():
    assert words("ιδέα και Ιούνιος") == ["ιδέα", "και", "ιούνιος"]


def test_emoji_stay_whole():
    tokens = tokenize("goated\U0001f44d\U0001f3ff\U0001f9d1\u200d\U0001f680\U0001f1ef\U0001f1f2")
    assert [token.type for token in tokens] == [WORD, EMOJI, EMOJI, EMOJI]


def test_spans_count_code_points():
    assert tokenize("\U0001f525 this rizz")[-1][:3] == (7, 11, "rizz")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_an_accent_does_not_cut_a_word(form):
    text = unicodedata.normalize(form, "jalapeño")
    assert tokenize(text) == [(0, len(text), "jalapeño", WORD)]


@pytest.mark.parametrize("unit", ["ha.", "~", "a-", "a_", "1.", "a", "`", "&amp;", "/a", "a.", "(", "a'", "é\u0301"])
def test_long_repetitive_text_finishes(unit):
    """A pattern that backtracks would take minutes here."""
    for text in (unit * 20_000 + "1q", "https://example.org/" + unit * 20_000):
        assert tokenize(text)[-1].end <= len(text)


@settings(derandomize=True, max_examples=300)
@given(st.text() | st.text("ab1 \n'’.,:/@#&;>`*_-()[]…é\u0301\U0001f525\u200d"))
def test_tokens_are_ordered_slices_with_keys(text):
    end = 0
    for token in tokenize(text):
        assert end <= token.start < token.end <= len(text)
        assert " " not in token.key
        if token.type == WORD and text[token.start : token.end].isascii() and text[token.start : token.end].isalpha():
            assert token.key == text[token.start : token.end].lower()
        end = token.end


@pytest.mark.parametrize(
    ("original", "expected"), [("tmrw", "tomorrow"), ("Tmrw", "Tomorrow"), ("TMRW", "TOMORROW"), ("U", "Tomorrow")]
)
def test_case_is_carried_over(original, expected):
    assert match_case(original, "tomorrow") == expected


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["ab", "Ab", "abc", "cab", "ain’t", "é", "İ", " ", " ", "\n", ">", "`", ".", "#"]), min_size=1
    )
)
def test_finding_keys_agrees_with_tokenizing_the_whole_text(parts):
    tokens = tokenize(text := "".join(parts))
    for size in 1, 2:
        runs = [tokens[at : at + size] for at in range(len(tokens) - size + 1)]
        for keys, span in {tuple(its.key for its in run): (run[0].start, run[-1].end) for run in runs[::-1]}.items():
            assert find_keys(text, list(keys)) == span
    assert find_keys(text, ["absent"]) is None


@pytest.mark.parametrize("before", ["Review", "D-League", "#ArsonAttacks", "2016", "it's", "HUSH"])
def test_a_link_needs_no_space_before_it(before):
    glued, spaced = (tokenize(f"{before}{space}https://example.org/a") for space in ("", " "))
    assert [token[2:] for token in glued] == [token[2:] for token in spaced]
