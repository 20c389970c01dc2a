"""Gives each meaning of a term its definition, and the term the best definition that there is."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np
from rapidfuzz.distance import OSA

from neolex.definitions import compounds, derivations, parts_of_speech, statements
from neolex.definitions.definition import (
    LIKELY,
    POSSIBLE,
    SURE,
    Definition,
    Guess,
    Subject,
    offence_labels,
    sentence,
    uncapitalized,
)
from neolex.definitions.dictionary import Glossary, fits, fitting, pos_shares, senses, slang_senses, wording
from neolex.definitions.doubts import is_doubted
from neolex.definitions.full_forms import formation, full_form
from neolex.definitions.usage import SharedLabels, used_like
from neolex.english.function_words import function_words
from neolex.english.offensive import allowed
from neolex.english.wordlists import wordlists
from neolex.labels import INFORMAL, LISTED
from neolex.meanings.meaning import NO_DEFINITION, NO_LABELS, Meaning, guess_kind
from neolex.text.tokens import WORD, find_keys, tokenize
from neolex.vectors.rows import unit

if TYPE_CHECKING:
    from neolex.corpus.posts import Posts
    from neolex.ngrams.model import LanguageModel
    from neolex.settings import Settings
    from neolex.vectors.space import Space

_SPELT_OUT = ("respelling", "clipping", "initialism")
_FROM_PARTS = ("compound", "blend", "affixed")
_PARTICLES = frozenset(("up", "down", "out", "off", "over", "under", "through", "back"))  # these make new words
_WORTH_A_GLOSS = 0.1  # a less likely meaning is only named, since looking up its senses is most of an export's work
_THE_SAME = 0.7  # the cosine between two spellings of one term
_OWN_SHARE = 0.3  # of a term's own vector, beside its sentence, in what chooses among senses
_ENOUGH_USES = 5  # behind a vector, for it to say how the word is used and not only how it is spelt
_WIDELY_USED = 100  # uses, from which a reader of the chat would know an emote
_BEFORE_A_WORD = "\"“‘' \t"
_LAST_VOWEL = re.compile("(?:ie|ey|ee|i)$")  # Marjorie and Marjory are said alike
_ONLY_DEFINE = ("head", "writers", "wordnet", "glossary", "terms")  # a guess with such a basis adds no meaning
_EVIDENCE = {"context": "the given sentence says so", "inflection": "a form of a word in the glossary"}


class Parts(Protocol):
    """What composing needs of a model."""

    @property
    def settings(self) -> Settings: ...
    @property
    def space(self) -> Space: ...
    @property
    def language_model(self) -> LanguageModel: ...
    @property
    def posts(self) -> Posts | None: ...


class Composer:
    def __init__(self, parts: Parts, glossary: Glossary) -> None:
        self.parts, self.glossary = parts, glossary

    @cached_property
    def pos_by_vector(self) -> parts_of_speech.ByVector:
        return parts_of_speech.ByVector(self.parts.space)

    @cached_property
    def shared_labels(self) -> SharedLabels:
        return SharedLabels(self.glossary, self.parts.space)

    @cached_property
    def verbs(self) -> statements.Verbs | None:
        return statements.Verbs(self.parts.posts) if self.parts.posts else None

    def subject(self, word: str, category: str, sentence: str = "", cues: Sequence[str] | None = None) -> Subject:
        """`cues` are given for one of a word's several senses, which the word's vector doesn't speak for."""
        space = self.parts.space
        number = space.index.get(word) if cues is None else None
        vector = space.rows(number) if number is not None and space.support[number] >= _ENOUGH_USES else None
        keys = {*(cues or ()), *(token.key for token in tokenize(sentence) if token.type == WORD)}
        ids = space.ids(sorted(keys - function_words("empty") - set(word.split())))
        topic = vector
        if (ids >= 0).any():
            around = unit(space.rows(ids[ids >= 0]).mean(axis=0))
            topic = around if vector is None else unit(around + _OWN_SHARE * vector)
        return Subject(word, category, vector, topic, sentence, cues is None)


class Description:
    """One term's meanings and definition. Each is worked out when first read.

    `related` gives the words that are used like it. `reviewed` says that a person decided which meanings it has, so
    none is added.
    """

    def __init__(
        self,
        composer: Composer,
        subject: Subject,
        proposed: Sequence[Meaning],
        related: Callable[[], Sequence[str]],
        reviewed: bool = False,
    ) -> None:
        self._composer, self._subject, self._proposed = composer, subject, proposed
        self._related, self._reviewed = related, reviewed
        self._space, self._glossary = composer.parts.space, composer.glossary
        self._least = composer.parts.settings.min_confidence

    @cached_property
    def meanings(self) -> tuple[Meaning, ...]:
        """Those proposed, each with a definition that is as sure as it is. A given sentence may add one."""
        meanings = [self._described(meaning) for meaning in self._proposed]
        guess = self._own_guess if self._subject.sentence and not self._reviewed else None
        if guess is None or guess.confidence < self._least or guess.basis in _ONLY_DEFINE:
            return tuple(meanings)
        best = meanings[0] if meanings and meanings[0].confidence >= self._least else None
        if best and best.definition and (best.source != "inferred" or guess.basis != "context"):
            return tuple(meanings)
        if best and not _spells_out_otherwise(self._subject.word, guess, best):
            return self._with(best, guess), *meanings[1:]
        if self._subject.vector is not None and meanings and meanings[0].confidence >= POSSIBLE:
            return tuple(meanings)  # the ranker has seen its uses, and one more sentence doesn't overrule it
        evidence = _EVIDENCE.get(guess.basis, f"formed as {guess.formation}")
        likely = [m for m in meanings[:1] if m.kind == "affixed" or m.kind in _FROM_PARTS and m.confidence >= POSSIBLE]
        same = next((m for m in likely if guess.basis == "context" or self._shares_base(m, guess)), None)
        added = same or Meaning(guess.short, 0.0, guess.kind, (evidence,))
        others = [replace(m, confidence=min(m.confidence, round(1 - SURE, 3))) for m in meanings if m is not same]
        return self._with(replace(added, confidence=guess.confidence), guess), *others

    @cached_property
    def definition(self) -> Definition:
        best = self.meanings[0] if self.meanings else None
        is_sure = best is not None and best.confidence >= self._least
        is_defined = best is not None and best.basis not in ("", "usage")
        if best and is_sure and is_defined:
            return _of_meaning(best, sure=self._is_borne_out(best))
        guess = None if self._reviewed and self._subject.category in INFORMAL else self._own_guess
        rival = best.confidence if best and is_defined and self._subject.category in INFORMAL else 0.0
        if best and rival >= POSSIBLE and (best.source != "inferred" or not guess or rival > guess.confidence):
            return _of_meaning(best, sure=False)
        if guess and guess.confidence >= POSSIBLE:
            pos, labels = guess.pos or self._pos(), self._labels("", guess.labels)
            text, is_sure = guess.text, guess.confidence >= self._least
            if guess.basis == "head" and not is_sure and self._usage:
                text = f"{text[:-1]}; {uncapitalized(self._usage)}"
            return Definition(text, guess.basis, is_sure, pos, labels, guess.formation)
        formed = best.formation if best and is_sure else ""
        return Definition(self._usage, "usage" if self._usage else "", False, self._pos(), self._labels(""), formed)

    def _is_borne_out(self, best: Meaning) -> bool:
        """A sure meaning may still have a doubtful definition, or be belied by these posts."""
        if self._reviewed or best.basis in ("inflection", "context"):
            return True
        subject = self._subject
        if best.source == "inferred" and best.kind in _FROM_PARTS and not (subject.sentence and self._is_unseen):
            guess = self._composed(self._proposed[0]) if self._proposed else None
            if guess and guess.text == best.definition and guess.confidence < SURE:
                return False
        if best.source == "inferred" and best.stated == 1 and any(m.source == "glossary" for m in self._proposed):
            return False  # one writer's gloss of a well-known term is often a joke
        return not is_doubted(subject, best, self._space, self._composer.parts.posts)

    def _described(self, meaning: Meaning) -> Meaning:
        formed = meaning.formation or formation(self._subject.word, meaning)
        if meaning.definition or NO_DEFINITION in meaning.evidence:
            if meaning.kind in _FROM_PARTS and (derived := self._derivation) and derived.confidence >= LIKELY:
                formed = derived.formation
            pos = meaning.pos or self._pos(meaning)
            return replace(meaning, basis=meaning.basis or meaning.source, formation=formed, pos=pos)
        return self._with(replace(meaning, formation=formed), self._composed(meaning))

    def _with(self, meaning: Meaning, guess: Guess) -> Meaning:
        """A part of speech or labels that a source gave are kept."""
        is_given = meaning.source != "inferred"
        return replace(
            meaning,
            definition=guess.text,
            basis=guess.basis if guess.text else "",
            pos=is_given and meaning.pos or guess.pos or self._pos(meaning),
            labels=is_given and meaning.labels or self._labels(meaning.text, (*meaning.labels, *guess.labels)),
            formation=guess.formation or meaning.formation,
        )

    def _composed(self, meaning: Meaning) -> Guess:
        subject, text, pos = self._subject, meaning.text, meaning.pos or self._pos(meaning)
        if "emote" in meaning.labels:
            known = (other for other in self._related() if _is_known_emote(other, self._glossary, self._space))
            like = used_like(subject.word, list(known))
            return Guess(
                sentence(f"A chat emote, {uncapitalized(like)}" if like else "A chat emote"),
                "emote",
                SURE,
                "interjection",
            )
        if meaning.kind == "nickname" and meaning.source == "inferred" and _is_only_respelt(subject.word, text):
            spelt = replace(meaning, kind="respelling")
            guess = full_form(subject, spelt, self._pos(spelt), self._glossary, self._space)
            return guess._replace(formation=formation(subject.word, spelt))
        if meaning.kind == "nickname":
            lead = "An insulting nickname" if "insult" in meaning.labels else "A nickname"
            name = text.title() if text.islower() else text
            return Guess(sentence(f"{lead} for {name}"), "referent", SURE, "name", labels=("nickname",))
        if subject.word.startswith("#"):
            return Guess(_of_hashtag(subject.word, text), "full form", SURE, pos)
        is_best = meaning is self._proposed[0] and meaning.source == "inferred"
        if is_best and (form := self._inflection) and form.confidence >= SURE and meaning.confidence >= self._least:
            return form
        if meaning.kind in _SPELT_OUT:
            if meaning.confidence < _WORTH_A_GLOSS:
                return Guess(sentence(f"The same as “{text}”"), "full form", SURE, pos)
            return full_form(subject, meaning, pos, self._glossary, self._space)
        if meaning.source in ("reviewed", "terms") and meaning.kind != "compound":
            return Guess(sentence(text), meaning.source, SURE, pos)
        derived = self._derivation
        if derived and self._shares_base(meaning, derived) and derived.confidence >= self._needed(meaning):
            return derived
        if meaning.kind == "compound":
            return self._compound(meaning)
        if meaning.kind == "blend":
            is_unchecked = subject.vector is None and meaning.source == "inferred" and meaning.confidence >= self._least
            return Guess("", "", 0.0, pos) if is_unchecked else self._blend(meaning)
        if meaning.kind == "affixed":
            is_only_split = "".join(text.split()) == subject.word.replace("-", "")  # "under booked" says nothing new
            if not is_only_split and derivations.is_well_formed(text):
                return Guess(sentence(text), "affix", SURE, pos)
            is_rival = derived and not is_only_split and derived.confidence >= POSSIBLE
            return derived if derived and is_rival else Guess(self._usage, "usage", 0.0, pos)
        return Guess(sentence(f"Much the same as “{text}”"), "full form", SURE, pos)

    def _blend(self, meaning: Meaning) -> Guess:
        """Without uses to go on, the ranker is sure of a blend's sources and not of what it means."""
        pos = self._pos(meaning)
        text = compounds.from_sources(meaning.text.split(), pos, self._space)
        return Guess(
            text, "blend", min(meaning.confidence, LIKELY), pos, formation=formation(self._subject.word, meaning)
        )

    def _needed(self, meaning: Meaning) -> float:
        """The ranker's confidence in a compound is in its parts, and says nothing of what it means."""
        return SURE if meaning.kind == "compound" and meaning.confidence >= self._least else POSSIBLE

    def _compound(self, meaning: Meaning) -> Guess:
        subject, text, pos = self._subject, meaning.text.lower(), self._pos(meaning)
        if meaning.confidence < _WORTH_A_GLOSS:
            return Guess(sentence(f"The words “{text}” run together"), "full form", SURE, pos)
        if parts_of_speech.settled_pos(text) in ("phrase", "verb") and not _has_particle(text):
            return Guess(sentence(f"The words “{text}” run together"), "full form", SURE, pos)
        if gloss := fitting(text, None, subject.topic, self._space):
            if fits(gloss, subject.vector, self._space):
                return full_form(subject, meaning, gloss.pos, self._glossary, self._space)
        elif (guess := self._from_head(text.split(), pos)) and guess.confidence >= self._needed(meaning):
            return guess
        return Guess(self._usage, "usage", 0.0, pos)

    def _from_head(self, parts: Sequence[str], pos: str | None) -> Guess | None:
        if len(parts) < 2 or self._subject.word.startswith("#"):
            return None
        return compounds.from_head(self._subject, parts, pos, self._space, self._composer.parts.language_model)

    @cached_property
    def _own_guess(self) -> Guess | None:
        """The best definition that doesn't start from a proposed meaning. Of two that are as good, the earlier wins."""
        subject = self._subject
        if self._span and (stated := statements.in_sentence(subject, self._span, self._space)):
            return stated
        if not subject.is_whole:
            return None
        guesses = [self._as_tagged_word(), self._in_dictionary(), self._inflection, self._derivation]
        if subject.category in LISTED or self._is_unseen:
            is_settled = any(guess and guess.confidence >= SURE for guess in guesses)
            if not is_settled and subject.vector is not None and (verbs := self._composer.verbs):
                guesses.append(statements.in_posts(subject, verbs, self._space))
            best = self._proposed[0] if self._proposed else None
            is_split = best and best.kind == "compound" and best.confidence >= POSSIBLE
            parts = best.text.lower().split() if best and is_split else subject.word.replace("-", " ").split()
            guesses += [self._as_one_word(), self._from_head(parts, self._pos())]
            guesses.append(self._blend(best) if best and best.kind == "blend" else None)
        return max(filter(None, guesses), key=lambda guess: guess.confidence, default=None)

    def _as_tagged_word(self) -> Guess | None:
        """*#fml* means what *fml* does."""
        word = self._subject.word
        if not word.startswith("#") or not (slang := slang_senses(word[1:], self._glossary)):
            return None
        sense = slang[0]
        text = sentence(f"A hashtag of “{word[1:]}”: {uncapitalized(sense.definition)}")
        return Guess(text, sense.source, SURE if sense.usage == "always" else LIKELY, sense.pos, labels=sense.labels)

    def _as_one_word(self) -> Guess | None:
        """*corona virus* is *coronavirus*, if the two are used alike."""
        subject, joined = self._subject, self._subject.word.replace(" ", "").replace("-", "")
        other = self._space.vector(joined) if joined != subject.word else None
        if subject.vector is None or other is None or subject.vector @ other < _THE_SAME:
            return None
        if not (joined in wordlists().standard or joined in self._glossary):
            return None
        spelt = Meaning(joined, 1.0, "compound")
        return full_form(subject, spelt, self._pos(), self._glossary, self._space)

    def _in_dictionary(self) -> Guess | None:
        """Which of several senses a dictionary word has is a guess."""
        subject = self._subject
        word = subject.word if senses(subject.word) else subject.word.replace(" ", "")
        if subject.category not in (*LISTED, "standard") or not senses(word):
            return None
        pos = self._pos() if self._pos() in pos_shares(word) else None
        gloss = fitting(word, pos, subject.topic, self._space)
        if gloss is None or not allowed(subject.word, gloss.text):
            return None
        if subject.category in LISTED and not fits(gloss, subject.vector, self._space):
            return None
        grade = SURE if len(senses(word)) == 1 and word == subject.word and subject.vector is not None else LIKELY
        labels = (gloss.label,) if gloss.label else ()
        return Guess(sentence(wording(gloss)), "wordnet", grade, gloss.pos, labels=labels)

    @cached_property
    def _is_unseen(self) -> bool:
        """The category of a term without uses is itself a guess from its spelling."""
        return self._subject.vector is None and self._subject.word not in wordlists().standard

    @cached_property
    def _may_be_derived(self) -> bool:
        subject = self._subject
        if self._span and self._is_unseen:
            start, end = self._span
            before = subject.sentence[:start].rstrip(_BEFORE_A_WORD)
            opens = not before or before.endswith((".", "!", "?", "\n"))
            if subject.sentence[start:end].istitle() and not opens:
                return False
        is_new = subject.category in (*LISTED, "standard") or self._is_unseen and bool(self._span)
        is_defined = senses(subject.word) and (subject.category == "standard" or " " in subject.word)
        return subject.is_whole and is_new and not is_defined and subject.word not in function_words("empty")

    @cached_property
    def _inflection(self) -> Guess | None:
        return derivations.inflection(self._subject, self._glossary, self._space) if self._may_be_derived else None

    @cached_property
    def _derivation(self) -> Guess | None:
        guess = derivations.derivation(self._subject, self._glossary, self._space) if self._may_be_derived else None
        if guess is None or not allowed(self._subject.word, guess.text):
            return None
        # "To prebunk a rumor" isn't about a time before a bunk. A word in -ing or -ed may only look like a verb.
        is_verb = self._span and self._pos() == "verb" and not self._subject.word.endswith(("ing", "ed"))
        # Nor is "the preshow" to show in advance.
        is_noun = self._subject.vector is not None and self._pos() == "noun" and not self._subject.word.endswith("ing")
        is_other = is_noun if guess.pos == "verb" else is_verb
        return guess._replace(confidence=min(guess.confidence, LIKELY)) if is_other else guess

    def _shares_base(self, meaning: Meaning, guess: Guess) -> bool:
        bases = [piece for piece in guess.formation.split(" + ") if "-" not in (piece[:1], piece[-1:])]
        return any(base and base[:-1] in meaning.text.lower() for base in bases)

    @cached_property
    def _span(self) -> tuple[int, int] | None:
        word, text = self._subject.word, self._subject.sentence
        return find_keys(text, [token.key for token in tokenize(word)] or [word]) if text else None

    @cached_property
    def _usage(self) -> str:
        subject = self._subject
        is_catchphrase = " " in subject.word and subject.category in LISTED and not subject.sentence
        has_uses = subject.vector is not None or not subject.is_whole or is_catchphrase
        return used_like(subject.word, self._related()) if has_uses else ""

    @cached_property
    def _shared_labels(self) -> tuple[str, ...]:
        vector = self._subject.vector
        return (
            self._composer.shared_labels.of(vector) if vector is not None and self._subject.category in LISTED else ()
        )

    def _labels(self, text: str, given: Sequence[str] = ()) -> tuple[str, ...]:
        if self._proposed and NO_LABELS in self._proposed[0].evidence:
            return ()
        word = self._subject.word
        said = text if text and word.startswith("#") else f"{word} {text}"  # a tag's letters may spell by accident
        return tuple(dict.fromkeys([*given, *offence_labels(said), *self._shared_labels]))

    @cached_property
    def _pos_scores(self) -> np.ndarray:
        subject, composer = self._subject, self._composer
        scores = parts_of_speech.by_ending(subject.word)
        if subject.vector is not None:
            scores += composer.pos_by_vector.scores(subject.vector)
        if self._span:
            ngrams = composer.parts.language_model
            scores += parts_of_speech.by_sentence(subject.word, subject.sentence, self._span, ngrams)
        return scores

    def _pos(self, meaning: Meaning | None = None) -> str | None:
        """That of the term, or of the term with this meaning."""
        subject = self._subject
        if meaning is None and subject.category in ("foreign", "junk") and not self._span:
            return None
        if meaning is None and subject.category == "name" and not self._may_be_derived:
            return "name"
        is_spelt_out = meaning is not None and meaning.kind in (*_SPELT_OUT, "compound")
        text = meaning.text.lower() if meaning and is_spelt_out else subject.word
        is_joined = meaning is not None and meaning.kind == "compound" and subject.vector is not None
        if meaning and meaning.kind == "initialism" and _is_plural(subject.word, text):
            return "noun"
        settled = parts_of_speech.settled_pos(text)
        if settled and not (is_joined and (settled in parts_of_speech.OPEN or _has_particle(text))):
            return settled
        scores = self._pos_scores
        if shares := {settled: 0.3} if settled else pos_shares(text):
            scores = scores + parts_of_speech.by_full_form(shares)
        return parts_of_speech.OPEN[int(scores.argmax())]


def _has_particle(text: str) -> bool:
    return any(word.removesuffix("s") in _PARTICLES for word in text.split())


def _is_known_emote(word: str, glossary: Glossary, space: Space) -> bool:
    """Most of an emote's neighbours are one channel's own, or scraps of chat, and tell a reader nothing."""
    if word in glossary:
        return any("emote" in sense.labels for sense in glossary[word])
    is_coined = word.isascii() and word.isalpha() and word not in wordlists().standard
    return is_coined and word in space.index and space.counts[space.index[word]] >= _WIDELY_USED


def _spells_out_otherwise(word: str, guess: Guess, meaning: Meaning) -> bool:
    """*lol means lots of love* gives a rival of *laughing out loud*, and no definition of it."""
    is_expansion = guess.basis == "context" and guess_kind(word, guess.short) == "initialism"
    return is_expansion and guess.short.lower() != meaning.text.lower()


def _is_only_respelt(word: str, name: str) -> bool:
    """Whether the word only swaps two of the name's letters, puts an apostrophe for some, or respells its last vowel.

    >>> [_is_only_respelt(*pair) for pair in [("isreal", "Israel"), ("int'l", "International"), ("zuck", "Zuckerberg")]]
    [True, True, False]
    """
    name = name.lower()
    start, apostrophe, end = word.partition("'")
    if apostrophe and start and end:
        return name.startswith(start) and name.endswith(end)
    if _LAST_VOWEL.sub("y", word) == _LAST_VOWEL.sub("y", name):
        return True
    return sorted(word) == sorted(name) and OSA.distance(word, name) == 1


def _of_hashtag(hashtag: str, text: str) -> str:
    """
    >>> _of_hashtag("#gameday", "game day"), _of_hashtag("#tbt", "throwback Thursday"), _of_hashtag("#zqx", "zqx")
    ('A hashtag that reads “game day”.', 'A hashtag that stands for “throwback Thursday”.', '')
    """
    if text.lower() == hashtag[1:] and text.lower() not in wordlists().standard:
        return ""
    is_only_split = "".join(filter(str.isalnum, text.lower())) == "".join(filter(str.isalnum, hashtag))
    return sentence(f"A hashtag that {'reads' if is_only_split else 'stands for'} “{text}”")


def _is_plural(initialism: str, full: str) -> bool:
    return initialism.endswith("s") and full.endswith("s") and not full.rpartition(" ")[2].startswith("s")


def _of_meaning(meaning: Meaning, sure: bool) -> Definition:
    return Definition(meaning.definition, meaning.basis, sure, meaning.pos, meaning.labels, meaning.formation)
