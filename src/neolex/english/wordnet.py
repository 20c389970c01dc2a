"""WordNet 3.0, as compiled into the package. Synsets are numbered from 0."""

import lzma
from collections.abc import Iterable
from functools import cache, cached_property

from neolex.english.wordlists import DATA

_ENDINGS = {
    "n": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_DETACHMENTS = {part: [rule.split(":") for rule in rules.split()] for part, rules in _ENDINGS.items()}


class WordNet:
    def __init__(self) -> None:
        synsets, irregular = lzma.decompress((DATA / "wordnet.tsv.xz").read_bytes()).decode().split("\n\n")
        self._lines = synsets.split("\n")
        self._ranked: dict[tuple[str, str], list[int]] = {}
        self._irregular: dict[tuple[str, str], list[str]] = {
            (form, part): bases for part, form, *bases in (line.split("\t") for line in irregular.split("\n"))
        }

    def _row(self, synset: int) -> list[str]:
        return self._lines[synset].split("\t")

    @cached_property
    def _synsets(self) -> dict[str, tuple[int, ...]]:
        """Those of each lemma in lower case, of any part of speech."""
        found: dict[str, tuple[int, ...]] = {}
        for synset, line in enumerate(self._lines):
            for lemma in line.split("\t", 2)[1].lower().split("|"):
                found[lemma] = (*found.get(lemma, ()), synset)
        return found

    def _senses(self, lemma: str, part: str) -> list[int]:
        """The lemma's synsets of this part of speech, the commonest first."""
        if lemma in self._synsets and (lemma, part) not in self._ranked:
            senses = []
            for synset in self._synsets[lemma]:
                identifier, lemmas, ranks, *_ = self._row(synset)
                if identifier[-1].replace("s", "a") == part:
                    senses.append((int(ranks.split()[lemmas.lower().split("|").index(lemma)]), synset))
            self._ranked[lemma, part] = [synset for _, synset in sorted(senses)]
        return self._ranked.get((lemma, part), [])

    def all_lemmas(self) -> Iterable[str]:
        """In lower case."""
        return self._synsets.keys()

    def __len__(self) -> int:
        return len(self._lines)

    def _bases(self, word: str) -> list[tuple[str, str]]:
        word = word.lower().replace("_", " ")
        found = []
        for part, rules in _DETACHMENTS.items():
            regular = [word[: -len(old)] + new for old, new in rules if word.endswith(old)]
            found += [(base, part) for base in [word, *self._irregular.get((word, part), regular)]]
        return [base for base in dict.fromkeys(found) if self._senses(*base)]

    def base_forms(self, word: str) -> list[str]:
        """The lemmas that the word is, or is an inflection of (WordNet's morphy)."""
        return list(dict.fromkeys(base for base, _ in self._bases(word)))

    def synsets(self, word: str) -> list[int]:
        """Nouns, verbs, adjectives, then adverbs; within each, the commonest sense first."""
        return list(dict.fromkeys(synset for base in self._bases(word) for synset in self._senses(*base)))

    def offset_id(self, synset: int) -> str:
        """As in "01234567-n"; satellite adjectives end in "s"."""
        return self._row(synset)[0]

    def lemmas(self, synset: int) -> list[str]:
        """In WordNet's letter case, with spaces between words."""
        return self._row(synset)[1].split("|")

    def hypernyms(self, synset: int) -> list[int]:
        return [int(other) for other in self._row(synset)[3].split()]

    def definition(self, synset: int) -> str:
        return self._row(synset)[4]


@cache
def wordnet() -> WordNet:
    return WordNet()
