"""WordNet 3.0, as compiled into the package. Synsets are numbered from 0."""

import lzma
from collections import defaultdict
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
        self._irregular: dict[tuple[str, str], list[str]] = {
            (form, part): bases for part, form, *bases in (line.split("\t") for line in irregular.split("\n"))
        }

    def _row(self, synset: int) -> list[str]:
        return self._lines[synset].split("\t")

    @cached_property
    def _senses(self) -> dict[tuple[str, str], list[tuple[int, int]]]:
        """For each lemma and part of speech, its senses' ranks and synsets."""
        senses = defaultdict(list)
        for synset, (identifier, lemmas, ranks, *_) in enumerate(map(self._row, range(len(self)))):
            part = identifier[-1].replace("s", "a")
            for lemma, rank in zip(lemmas.lower().split("|"), ranks.split(), strict=True):
                senses[lemma, part].append((int(rank), synset))
        return dict(senses)

    def __len__(self) -> int:
        return len(self._lines)

    def _bases(self, word: str) -> list[tuple[str, str]]:
        word = word.lower().replace("_", " ")
        found = []
        for part, rules in _DETACHMENTS.items():
            regular = [word[: -len(old)] + new for old, new in rules if word.endswith(old)]
            found += [(base, part) for base in [word, *self._irregular.get((word, part), regular)]]
        return [base for base in dict.fromkeys(found) if base in self._senses]

    def base_forms(self, word: str) -> list[str]:
        """The lemmas that the word is, or is an inflection of (WordNet's morphy)."""
        return list(dict.fromkeys(base for base, _ in self._bases(word)))

    def synsets(self, word: str) -> list[int]:
        """Nouns, verbs, adjectives, then adverbs; within each, the commonest sense first."""
        return list(dict.fromkeys(synset for base in self._bases(word) for _, synset in sorted(self._senses[base])))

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
