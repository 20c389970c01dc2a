"""When, where and in what sense words are used."""
