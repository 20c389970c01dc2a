"""Choosing the terms, asking about each, and saving each draft as soon as it is checked."""

from __future__ import annotations

import datetime
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import islice
from numbers import Integral
from threading import Thread

import msgspec

from neolex.define.checks import Check, Checker, kind_of
from neolex.define.prompt import Question, one_line
from neolex.define.replies import Reply, Unusable, read_reply
from neolex.define.server import Refusal, Server
from neolex.definitions.composer import Composer
from neolex.definitions.full_forms import full_form
from neolex.english.offensive import is_obscene, is_slur
from neolex.errors import InputError, ModelError, ServerError
from neolex.labels import Kind
from neolex.lexicon import listing
from neolex.lexicon.entry import Entry
from neolex.lexicon.lexicon import Lexicon
from neolex.meanings.drafts import Draft
from neolex.meanings.guards import may_offer
from neolex.meanings.meaning import Meaning

LIMIT = 100
_AT_ONCE_IF_HOSTED = 4  # one's own server would mostly queue them, until they timed out
_SPELT_OUT = (Kind.RESPELLING, Kind.CLIPPING, Kind.INITIALISM)
_MOST_REFUSALS = 3  # in a row; then the fault is the server's, and not one term's


class Drafting:
    """The questions that are ready to go. No post is sent until `run` is called."""

    def __init__(
        self, lexicon: Lexicon, server: Server, terms: str | Iterable[str], limit: int | None, again: bool
    ) -> None:
        if limit is not None and not (isinstance(limit, Integral) and limit >= 0):
            raise InputError(f"limit is {limit!r}; give 0 or more")
        if lexicon.drafts.path is None:
            raise ModelError("the built-in model holds no posts to define terms from; build a model from your own")
        if lexicon.parts.examples is None:
            raise ModelError("this model holds no posts to define terms from; build it again without --no-examples")
        self._lexicon, self._server, self._checker = lexicon, server, Checker(lexicon.parts)
        self._inferred = lexicon.inferred_only()
        named = _named(lexicon, terms)
        asked = {} if again else {draft.word: draft for draft in lexicon.drafts.all() if draft.llm == server.name}
        done = {word: draft for word, draft in asked.items() if not draft.refused}
        self._kept = [done[entry.word] for entry in named if entry.word in done]
        waiting = [entry for entry in named or _wanting(lexicon) if entry.word not in done]
        if not named:
            waiting.sort(key=lambda entry: entry.word in asked)
        questions = map(Question.of, waiting)
        limit = LIMIT if limit is None and not named else limit
        self.questions = list(islice((question for question in questions if question.shown), limit))

    @property
    def notice(self) -> str:
        """What will be sent, and where."""
        server = self._server
        if not self.questions:
            return f"Nothing is sent: {server.name} has no term left to draft. To ask it afresh, add --again."
        posts, terms = sum(len(question.shown) for question in self.questions), len(self.questions)
        place = "on this machine" if server.is_local else "another machine"
        if not (server.is_local or server.is_encrypted):
            place += ", unencrypted"
        what = f"{posts:,} scrubbed post{'s' if posts > 1 else ''}, for {terms:,} term{'s' if terms > 1 else ''}"
        notice = f"Excerpts of {what}, go to {server.name} at {server.address} ({place})."
        return f"{notice} They may include private posts." if self._lexicon.parts.settings.private else notice

    def run(self, say: Callable[[str], object]) -> list[Draft]:
        """Send the questions. `say` gets the notice first, and then a line for each term."""
        say(self.notice)
        drafts = list(self._kept)
        for number, draft in enumerate(self._drafts(), 1):
            meaning = draft.meaning
            outcome = f"{meaning.text} ({meaning.confidence:.2f})" if meaning else f"no draft: {draft.fault}"
            say(one_line(f"{number:,}/{len(self.questions):,} {draft.word}: {outcome}"))
            drafts.append(draft)
        return drafts

    def _drafts(self) -> Iterator[Draft]:
        self._lexicon.drafts.add([])  # a folder that can't be written should fail before any post is sent
        refusals = 0
        for question, reply in self._replies():
            meaning, fault, refused = None, "", False
            try:
                meaning = self._meaning(question, reply.result())
            except Unusable as error:
                fault = str(error)
            except Refusal as error:  # such as a content filter's
                fault, refused = str(error), True
            now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
            draft = Draft(question.word, self._server.name, now, meaning, fault, refused)
            # A refusal's words aren't saved, since they name the address and may quote a post.
            self._lexicon.drafts.add([msgspec.structs.replace(draft, fault="refused") if refused else draft])
            refusals = refusals + 1 if refused else 0
            if refusals in (_MOST_REFUSALS, len(self.questions)):
                raise ServerError(fault)
            yield draft

    def _replies(self) -> Iterator[tuple[Question, Future[Reply]]]:
        """In the questions' order. They go singly until the server has answered one, which settles its options."""
        waiting: deque[tuple[Question, Future[Reply]]] = deque()
        for question in self.questions:
            at_once = _AT_ONCE_IF_HOSTED if self._server.is_hosted and self._server.has_answered else 1
            reply: Future[Reply] = Future()
            Thread(target=self._fill, args=(reply, question), daemon=True).start()  # so Ctrl-C waits for no reply
            waiting.append((question, reply))
            if len(waiting) == at_once:
                yield waiting.popleft()
        yield from waiting

    def _fill(self, reply: Future[Reply], question: Question) -> None:
        try:
            reply.set_result(self._ask(question))
        except Exception as error:
            reply.set_exception(error)

    def _ask(self, question: Question) -> Reply:
        """An unusable reply gets one more try, which says what was wrong."""
        messages = question.messages()
        try:
            return read_reply(question.word, self._server.ask(messages))
        except Unusable as error:
            messages[-1]["content"] += f"\nReply in one line like those before, in polite words. Last time, {error}."
            return read_reply(question.word, self._server.ask(messages))

    def _meaning(self, question: Question, reply: Reply) -> Meaning:
        entry = self._inferred.entry(question.word)
        check = self._checker.check(question, reply, entry.proposed)
        same = check.agrees_with
        text = same.text if same else reply.text or as_text(reply.definition)
        if not may_offer(entry.word, reply.text, check.confidence()):
            raise Unusable("the reply names a sensitive subject, on too little evidence")
        kind = kind_of(entry.word, reply.text, entry.category, same)
        labels = tuple(dict.fromkeys([*reply.labels, "obscene"])) if is_obscene(text) else reply.labels
        meaning = Meaning(text, 0.0, kind, (), "llm", 0, reply.definition, reply.pos, labels)
        is_cry = reply.pos == "interjection"  # its definition names a feeling, in words that aren't used like it
        if kind in _SPELT_OUT and not is_cry and check.has_better_text_than_definition:
            meaning = self._with_composed_definition(entry, meaning)
            check = self._checker.check(question, replace(reply, definition=meaning.definition), entry.proposed)
        return replace(meaning, confidence=check.confidence(), evidence=_evidence(self._server.name, question, check))

    def _with_composed_definition(self, entry: Entry, meaning: Meaning) -> Meaning:
        parts, glossary = self._lexicon.parts, self._lexicon.glossary
        subject = Composer(parts, glossary).subject(entry.word, entry.category)
        guess = full_form(subject, meaning, meaning.pos, glossary, parts.space)
        return replace(meaning, definition=guess.text, basis=guess.basis, pos=guess.pos)


def _named(lexicon: Lexicon, terms: str | Iterable[str]) -> list[Entry]:
    terms = list(terms) if isinstance(terms, Iterable) and not isinstance(terms, str) else [terms]
    if not all(isinstance(term, str) for term in terms):
        raise InputError("define takes a term, or a list of terms, as text")
    entries = {entry.word: entry for entry in map(lexicon.entry, terms)}
    for word, entry in entries.items():
        if is_slur(word):
            raise InputError("one of the terms is a slur, which neolex leaves to a reviewer to define; leave it out")
        if not word or not entry.uses(1):
            raise InputError(f"the model has no post to show for {word[:40]!r}; check the spelling, or leave it out")
    return list(entries.values())


def _wanting(lexicon: Lexicon) -> Sequence[Entry]:
    """The unsure entries, then those whose meaning was only inferred; in each, the most particular first."""
    settled = {word for word, review in lexicon.reviews.current().items() if review.settled}
    entries = listing.select(lexicon.entries(), False, (), (), None)
    wanting = [
        entry
        for entry in entries
        if entry.word not in settled and (not entry.sure or entry.proposed[0].source in ("inferred", "llm"))
        if not is_slur(entry.word)
    ]
    return sorted(wanting, key=lambda entry: entry.sure and entry.proposed[0].source == "inferred")


def as_text(definition: str) -> str:
    """For a term without a short form. Its kind is novel, so this never stands in for it unless that is asked for."""
    return definition[0].lower() + definition[1:].rstrip(".")


def _evidence(llm: str, question: Question, check: Check) -> tuple[str, ...]:
    shown = len(question.shown)
    lines = [f"drafted by the language model {llm} from {shown} post{'s' if shown > 1 else ''}"]
    if check.held_out:
        lines.append(f"its topic fits {check.fitting} of {check.held_out} other uses, which that model wasn't shown")
    else:
        lines.append("there was no other use to check it against")
    return tuple(lines)
