"""`neolex explain`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

import neolex
from neolex.cli.output import Format, FormatOption, ModelOption, NoGlossary, counted, printable
from neolex.cli.words import part_of_uses, show_rows
from neolex.labels import LEAST_SHOWN

if TYPE_CHECKING:
    from neolex.corpus.examples import Example
    from neolex.definitions.definition import Definition
    from neolex.lexicon.entry import Entry
    from neolex.lexicon.senses import Sense

_WORTH_A_MENTION = 0.3  # for a word that is probably a name or standard, and so needs no meaning
_MEANINGS, _EXAMPLES, _SENSES, _CLUSTER_WORDS = 3, 3, 6, 12
_BELOW = "as defined below"  # for a meaning that has only a definition


def explain(
    words: Annotated[list[str], typer.Argument(help="One or more words, phrases, hashtags or emoji.")],
    model: ModelOption = None,
    context: Annotated[
        str | None, typer.Option(help="A post that uses it, for which its meanings are ordered.")
    ] = None,
    community: Annotated[str | None, typer.Option(help="The community that uses it, such as a subreddit.")] = None,
    no_glossary: NoGlossary = False,
    format: FormatOption = Format.table,
) -> None:
    """Say what a word probably means, and why."""
    opened = neolex.load(model, not no_glossary)
    entries = [opened.explain(word, context, community) for word in words]
    if format != Format.table:
        show_rows([entry.row() for entry in entries], format)
        return
    for number, entry in enumerate(entries):
        if number:
            typer.echo()
        word = typer.style(printable(entry.word), bold=True)
        typer.echo(f"{word}  {entry.category}, {part_of_uses(entry)}{counted(entry.count, 'use')}")
        for label, text in _lines(entry):
            typer.echo(f"  {typer.style(label.ljust(9), dim=True)} {printable(text)}")


def _lines(entry: Entry) -> Iterator[tuple[str, str]]:
    yield from _definition_lines(entry.definition, "defined")
    yield "why", entry.reason
    if entry.caution:
        yield "caution", entry.caution
    if entry.listed and not entry.meaning:
        yield "meaning", "unsure"
    for meaning in entry.meanings[:_MEANINGS]:
        sure = entry.is_sure(meaning)
        if not sure and meaning.confidence < (LEAST_SHOWN if entry.listed else _WORTH_A_MENTION):
            break
        is_above = not meaning.text and meaning.definition == entry.definition.text
        text = "as defined above" if is_above else meaning.text or meaning.definition
        yield "meaning" if sure else "maybe", f"{text}  ({meaning.kind}, {meaning.confidence:.2f})"
        if sure and meaning.text and meaning.definition not in ("", entry.definition.text):
            yield "", meaning.definition
        yield from (("", f"- {line}") for line in meaning.evidence if sure or meaning is entry.meanings[0])
    if entry.variants:
        yield "forms", f"{', '.join(entry.variants[:_CLUSTER_WORDS])}  ({counted(entry.headword_count, 'use')} in all)"
    if entry.related:
        yield "related", _own_first(entry.related, entry.borrowed)
    if (cluster := entry.cluster) and cluster.known:
        known = cluster.known[:_CLUSTER_WORDS]
        lead = "the known ones are" if set(known) <= set(cluster.borrowed) else "the known ones:"
        listed = _own_first(known, cluster.borrowed)
        yield "cluster", f"number {cluster.id}, with {len(cluster.words)} words; {lead} {listed}"
    elif cluster:
        yield "cluster", f"number {cluster.id}, with {len(cluster.words)} words, none of them in the dictionary"
    if entry.trend:
        yield "trend", f"{entry.trend.sparkline}  {entry.trend.summary}".strip()
    if entry.communities:
        yield "where", entry.communities.summary
    for shift in entry.shifts:
        yield "shift", shift.summary
    if len(entry.senses) > 1:
        for sense in entry.senses[:_SENSES]:
            yield from _sense_lines(sense)
    if len(entry.senses) > _SENSES:
        yield "senses", f"{len(entry.senses) - _SENSES} more, which --format jsonl gives"
    for example in entry.citations[:_EXAMPLES]:
        yield "earliest" if example is entry.earliest else "example", _cited(example)


def _definition_lines(definition: Definition, label: str) -> Iterator[tuple[str, str]]:
    if not definition.text:
        return
    tags = ", ".join(filter(None, (definition.pos, *definition.labels)))
    yield label, f"({tags}) {definition.text}" if tags else definition.text
    yield "", f"- {definition.origin}"
    if definition.formation:
        yield "", f"- formed as {definition.formation}"


def _own_first(words: Sequence[str], borrowed: Sequence[str]) -> str:
    own, others = (", ".join(word for word in words if (word in borrowed) == which) for which in (False, True))
    return "; ".join(filter(None, (own, others and f"from the built-in model: {others}")))


def _sense_lines(sense: Sense) -> Iterator[tuple[str, str]]:
    uses = f"{sense.share:.0%} of uses" if sense.estimated or sense.count is None else counted(sense.count, "use")
    heading = f"[{sense.key}] {sense.category}, {uses}"
    if sense.meaning:
        heading += f": {sense.meaning.text or _BELOW}  ({sense.meaning.confidence:.2f})"
    elif sense.meanings and sense.meanings[0].confidence >= _WORTH_A_MENTION:
        heading += (
            f": maybe {sense.meanings[0].text or sense.meanings[0].definition}  ({sense.meanings[0].confidence:.2f})"
        )
    yield "sense", heading
    if sense.definition.text and sense.definition.basis != "usage":
        yield from islice(_definition_lines(sense.definition, ""), 2)
    if sense.cues:
        yield "", f"- seen with {', '.join(sense.cues)}"
    elif sense.related:
        yield "", f"- used like {', '.join(sense.related[:6])}"
    if sense.trend:
        yield "", f"- {sense.trend.sparkline}  {sense.trend.summary}"
    if sense.communities:
        yield "", f"- {sense.communities.summary}"
    if sense.first_use:
        yield "", f"- first: {_cited(sense.first_use)}"
    elif sense.examples:
        yield "", f"- {_cited(sense.examples[0])}"


def _cited(example: Example) -> str:
    from neolex.lexicon.rows import ExampleRow

    return ExampleRow.of(example).cited
