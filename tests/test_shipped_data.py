"""The trained files agree with the labels, tables and features of today. If one fails, run `make data`."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from neolex.detect import classifier
from neolex.detect.evidence import Evidence, keys_of
from neolex.detect.signals import all_signals
from neolex.meanings import chains
from neolex.meanings.candidates import Observed
from neolex.meanings.ranking import ranker
from neolex.model import BUILTIN
from neolex.senses import reader
from neolex.spelling.speller import speller

inputs = SimpleNamespace(**runpy.run_path(str(Path(__file__).parent.parent / "scripts" / "training_inputs.py")))


@pytest.mark.parametrize("name", ranker.FORESTS)
def test_the_ranker_is_not_stale(name):
    assert getattr(ranker.shipped_ranker(), name).inputs == inputs.ranker_inputs()


@pytest.mark.parametrize("name", classifier.FORESTS)
def test_the_classifier_is_not_stale(name):
    assert getattr(classifier.classifier(), name).inputs == inputs.classifier_inputs()


def test_the_builtin_model_is_not_stale():
    assert (BUILTIN / inputs.BUILTIN_RECORD).read_text().strip() == inputs.builtin_inputs()


def test_the_reader_is_not_stale_and_was_trained_on_todays_signals(demo):
    assert reader.forest().inputs == inputs.reader_inputs()
    assert set(reader.forest().names) == set(demo.lexicon.reader.questions(["see u tmrw"]).names)


def test_the_ranker_was_trained_on_todays_features(demo):
    shipped = ranker.shipped_ranker()
    [(_, table)] = demo.parts.interpreter.tables({"rewatch": Observed()})
    screened = shipped.screened(table, [None], demo.language_model)
    assert set(shipped.screen.names) == set(table.features)
    assert set(shipped.confidence.names) == set(shipped.kinds.names) == set(screened.features)
    assert shipped.chains.names == chains.FEATURES


@pytest.mark.parametrize("name", classifier.FORESTS)
def test_the_classifier_was_trained_on_todays_signals(name):
    signals = all_signals(["glorpy"], [speller().kin("glorpy")], Evidence.blank(keys_of(["glorpy"])), [()])
    assert set(getattr(classifier.classifier(), name).names) == set(signals)


def test_a_changed_label_changes_the_digest_but_line_endings_do_not(tmp_path):
    digests = []
    for content in (b"sus\tclipping\n", b"sus\tclipping\r\n", b"sus\tnovel\n"):
        (tmp_path / "labels.tsv").write_bytes(content)
        digests.append(inputs.digest([tmp_path / "labels.tsv"]))
    assert digests[0] == digests[1] != digests[2]
