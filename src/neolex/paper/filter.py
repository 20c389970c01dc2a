"""Zalmout et al.'s filter, in the classifier's place. filter_steps.py makes its rules."""

from neolex.detect.detector import LETTER, Detector
from neolex.detect.evidence import Evidence, keys_of
from neolex.detect.verdict import Verdict
from neolex.labels import Category, Kind
from neolex.meanings.meaning import Meaning

_CATEGORY_OF_KIND: dict[str, Category] = {Kind.RESPELLING: Category.VARIANT, Kind.INITIALISM: Category.INITIALISM}
_UNSEEN = Verdict.certain(Category.TYPO, "Not in the corpus, so the paper's filter takes it for a misspelling.")
_PASSED = "Passes every step of the paper's filter."


class Filter(Detector):
    def _judge_letter(self, word: str, meanings: list[Meaning]) -> Verdict:
        return LETTER

    def _judge_words(self, words: list[str], meanings: list[list[Meaning]], evidence: Evidence) -> list[Verdict]:
        """The paper has no categories, so a word that passes takes the one that its best meaning's kind implies."""
        seen = self.evidence.of(keys_of(words)).counts[:, 0] > 0
        verdicts = []
        for excluded, is_seen, found in zip(self.exclusions.judge(words), seen, meanings, strict=True):
            category = _CATEGORY_OF_KIND.get(found[0].kind if found else "", Category.COINAGE)
            verdicts.append(excluded or (Verdict.certain(category, _PASSED) if is_seen else _UNSEEN))
        return verdicts


DETECTORS: dict[str, type[Detector]] = {"classifier": Detector, "filter": Filter}
"""For each value of the setting `detection`."""
