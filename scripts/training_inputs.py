"""What each trained file is made from. It records a digest of this, and a test fails when the two no longer agree."""

from hashlib import sha256
from pathlib import Path

from neolex.detect import classifier
from neolex.detect.evidence import AFTER, BEFORE
from neolex.english import wordlists
from neolex.english.affixes import AFFIXES
from neolex.english.function_words import function_words
from neolex.meanings.ranking import ranker
from neolex.model import BUILTIN
from neolex.senses.vocabulary import GRAMMAR
from neolex.spelling import letters
from neolex.spelling.habits import HABITS
from neolex.spelling.slips import SLIPS

TRAINING = Path(__file__).parent.parent / "training"
MEANING_LABELS = sorted(TRAINING.glob("meanings*.tsv"))
NO_MEANING = TRAINING / "no_meaning.txt"
STATED = TRAINING / "stated.tsv"
CATEGORY_LABELS = TRAINING / "categories.tsv"
BUILTIN_RECORD = "inputs.txt"

_WORD_LISTS = [wordlists.DATA / name for name in ("dictionary.txt.gz", "word_facts.npy", "word_hashes.npy")]
_TABLES = [*_WORD_LISTS, wordlists.DATA / "wordnet.tsv.xz", letters.MODELS, AFFIXES, HABITS]
_RANKER_CLASSES = ("optional_initial", "dangling", "optional_in_phrase", "before_definition", "false_half")


def digest(paths, word_classes=()):
    found = sha256()
    for path in paths:
        content = path.read_bytes()
        if path.suffix in (".tsv", ".txt", ".json"):
            content = content.replace(b"\r\n", b"\n")
        found.update(sha256(content).digest())
    for name in word_classes:
        found.update(" ".join([name, *sorted(function_words(name))]).encode())
    return found.hexdigest()[:16]


def ranker_files():
    return [*(ranker.DATA / f"{name}.npz" for name in ranker.FORESTS), ranker.DATA / "wordings.json"]


def classifier_files():
    return [*(classifier.DATA / f"{name}.npz" for name in classifier.FORESTS), classifier.DATA / "threshold.json"]


def ranker_inputs():
    return digest([*MEANING_LABELS, NO_MEANING, STATED, CATEGORY_LABELS, *_TABLES], _RANKER_CLASSES)


def classifier_inputs():
    return digest([CATEGORY_LABELS, *_TABLES, *ranker_files()], (*BEFORE, *AFTER, "pronoun"))


def builtin_inputs():
    return digest([*ranker_files(), *classifier_files()])


def reader_inputs():
    """The glossary is left out: the reader learns how far to trust its columns, not its rows."""
    return digest(
        [*(TRAINING / f"{name}.tsv" for name in ("uses", "uses_written", "edits")), SLIPS, BUILTIN / BUILTIN_RECORD],
        GRAMMAR,
    )
