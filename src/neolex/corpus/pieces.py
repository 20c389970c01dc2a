"""Subword pieces, by byte pair encoding (Sennrich et al. 2016)."""

from __future__ import annotations

import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from neolex.settings import Settings

if TYPE_CHECKING:
    from sentencepiece import SentencePieceProcessor

    from neolex.corpus.store import Corpus

MOST_PIECES = 8_000
TRAINING_WORDS = 40_000
"""Rarer words would cost time and change hardly any merge."""
WORDS_PER_PIECE = 4
"""With more pieces than this allows, a small vocabulary's words would all stay whole."""

_FILE = "pieces.model"


@dataclass(frozen=True, eq=False)
class Pieces:
    model: bytes = b""  # SentencePiece's; without one, no word is split

    @cached_property
    def _processor(self) -> SentencePieceProcessor:
        from sentencepiece import SentencePieceProcessor

        return SentencePieceProcessor(model_proto=self.model)

    @cached_property
    def texts(self) -> list[str]:
        if not self.model:
            return []
        return self._processor.id_to_piece(list(range(1, len(self._processor))))  # 0 stands for unknown letters

    def split(self, word: str) -> list[str]:
        """The word's pieces, which join to give it back. Only words of letters are split."""
        return self._processor.encode(word, out_type=str) if self.model and word.isalpha() else [word]

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _FILE).write_bytes(self.model)

    @classmethod
    def load(cls, folder: Path) -> Pieces:
        return cls((Path(folder) / _FILE).read_bytes())


def learn_pieces(corpus: Corpus, settings: Settings, folder: Path) -> Pieces:
    """Learns the merges from the vocabulary's counts, which is all that byte pair encoding looks at."""
    vocabulary = corpus.vocabulary
    commonest = np.argsort(-vocabulary.english, kind="stable")[:TRAINING_WORDS].tolist()
    counts = {vocabulary.words[i]: int(vocabulary.english[i]) for i in commonest}
    counts = {word: count for word, count in counts.items() if count and word.isalpha()}
    pieces = Pieces(_train(counts) if settings.pieces and counts else b"")
    pieces.save(Path(folder))
    return pieces


def _train(counts: dict[str, int]) -> bytes:
    from sentencepiece import SentencePieceTrainer

    letters = len(set("".join(counts)))
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=(f"{word}\t{count}" for word, count in counts.items()),
        input_format="tsv",
        model_writer=model,
        model_type="bpe",
        vocab_size=1 + letters + min(MOST_PIECES, len(counts) // WORDS_PER_PIECE),
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()
