import random
from collections import Counter

from neolex.corpus.build import corpus_of
from neolex.corpus.sampling import REACH, sample_posts, sample_uses
from neolex.text.tokens import BREAK, tokenize


def test_the_fast_path_counts_what_the_tokenizer_sees(tmp_path):
    draw = random.Random(0)
    parts = ["Yo", "tmrw,", "ain’t", "\n", "\t", "> quote", "`x`", "#tbt", "@sam", "\U0001f525", "a\xa0b", "...", "b12"]
    posts = [" ".join(draw.choices(parts, k=draw.randint(1, 2))).strip() for _ in range(500)]
    vocabulary = corpus_of(posts, tmp_path).vocabulary
    expected = Counter(token.key for post in posts for token in tokenize(post) if token.type != BREAK)
    assert dict(zip(vocabulary.words[1:], vocabulary.counts[1:].tolist(), strict=True)) == expected


def test_repeated_text_counts_once_and_short_remarks_each_time(tmp_path):
    footer = "Beep boop. I am zorpbot. Ask the mods."
    posts = [f"post {n} is fine\n\n{footer}" for n in range(30)] + ["so glorpy"] * 5
    posts += [f"Reply {n}. The same long snarfle sentence is in all of them." for n in range(30)]
    vocabulary = corpus_of(posts, tmp_path).vocabulary
    assert [vocabulary.count(word) for word in ("zorpbot", "snarfle", "glorpy", "fine")] == [1, 1, 5, 30]


def test_only_clearly_foreign_posts_are_set_aside(tmp_path):
    english = ["he stay workin late", "WE OUTSIDE", "\U0001f602 100", "dats da one right dere", "ion kno wat dat is"]
    foreign = ["no puedo creer que ya estamos aquí", "ich habe keine Ahnung, warum das nicht geht", "это не так просто"]
    [shard] = corpus_of(english + foreign, tmp_path).shards
    assert shard.foreign.tolist() == [False] * len(english) + [True] * len(foreign)


def test_sampled_uses_stop_at_the_sentence(tmp_path):
    corpus = corpus_of(["One two. So glorpy now! Three", "nothing here"], tmp_path)
    glorpy = corpus.vocabulary.index["glorpy"]
    [window] = sample_uses(corpus, [glorpy], 5, 0).windows
    shown = [corpus.vocabulary.words[i] for i in window[REACH - 3 : REACH + 5]]
    assert shown == ["</s>", "</s>", "so", "glorpy", "now", "!", "</s>", "</s>"]
    assert sample_posts(corpus, [glorpy], 5, 0) == {glorpy: [0]}
