"""The lexicon and the model in other tools' formats."""

TABLES = ("csv", "xlsx", "jsonl")
LINKS = ("wn-lmf", "conceptnet", "solr")
FORMATS = (*TABLES, *LINKS, "word2vec", "arpa")
