-- What the corpus alone says. The glossary and people's reviews are applied when a row is read.
CREATE TABLE entries (
    word     TEXT PRIMARY KEY,
    count    INTEGER NOT NULL,
    category TEXT NOT NULL,
    reason   TEXT NOT NULL,
    listed   REAL NOT NULL,  -- the chance that it is a coinage, variant or initialism
    informal REAL NOT NULL,  -- the same, with typos
    headword TEXT NOT NULL,
    keyness  REAL NOT NULL,  -- how particular it is to this corpus
    meanings TEXT NOT NULL   -- JSON
) WITHOUT ROWID;
CREATE INDEX variants ON entries (headword);

-- Dictionary words and words too rare for an entry are here too.
CREATE TABLE counts (
    word    TEXT PRIMARY KEY,
    count   INTEGER NOT NULL,
    english INTEGER NOT NULL  -- uses in posts that aren't foreign
) WITHOUT ROWID;
