"""The lexicon and the model in other tools' formats."""
