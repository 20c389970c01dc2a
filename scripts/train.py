"""Train the ranker of meanings and then the classifier of categories, and save them in the package.

make_data.py runs this on the first stages of the full model, none of which uses trained weights.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from detector_examples import Meanings
from train_detector import read_labels, train_detector
from train_ranker import train_ranker
from training_inputs import classifier_inputs, ranker_inputs

from neolex.corpus.build import corpus_of
from neolex.corpus.store import Corpus
from neolex.detect import classifier
from neolex.meanings.interpreter import Interpreter
from neolex.meanings.ranking import ranker
from neolex.meanings.targets import Targets
from neolex.ngrams.model import LanguageModel
from neolex.settings import Settings
from neolex.vectors.space import Space

MAIN_CORPUS = "reddit"  # its labelled words are seen in the full model, which is mostly Reddit
OTHER_CORPORA = {"twitteraae": ["twitteraae.*"], "tweets": ["tweeteval.*", "sentiment140_100k.*"]}


def stamped(trained, forests, inputs):
    return replace(trained, **{name: replace(getattr(trained, name), inputs=inputs) for name in forests})


def open_parts(parts):
    opened = Targets.load(parts / "targets"), Space.load(parts / "vectors"), LanguageModel.load(parts / "ngrams")
    return Corpus.load(parts / "corpus"), Interpreter(*opened, Settings(workers=2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--gold", type=Path)
    given = parser.parse_args()
    corpus, interpreter = open_parts(given.parts)
    labelled = read_labels(given.gold, MAIN_CORPUS)

    trained, seen, unseen = train_ranker(corpus, interpreter, [row["word"] for row in labelled])
    stamped(trained, ranker.FORESTS, ranker_inputs()).save(ranker.DATA)

    with TemporaryDirectory() as scratch:
        corpora = {MAIN_CORPUS: corpus}
        for name, patterns in OTHER_CORPORA.items():
            files = [path for pattern in patterns for path in sorted(given.corpora.glob(pattern))]
            corpora[name] = corpus_of(files, Path(scratch, name), interpreter.settings)
        trained = train_detector(labelled, corpora, interpreter, Meanings(seen, unseen))
    stamped(trained, classifier.FORESTS, classifier_inputs()).save()


if __name__ == "__main__":
    main()
