-- People's work on a model. Rows are only ever added: a later row corrects or undoes an earlier one.
-- Times are ISO 8601 in UTC, and put the rows in order, also when two files have been merged.

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    word TEXT NOT NULL,
    action TEXT NOT NULL,
    category TEXT,
    meaning TEXT,
    kind TEXT,
    note TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL,
    undoes INTEGER REFERENCES decisions,
    sense TEXT NOT NULL DEFAULT '' -- the key of one sense of the word, or empty for the word as a whole
);
CREATE INDEX decisions_by_word ON decisions (word, time);

-- The precision audit. A null answer is "can't tell".
CREATE TABLE audited_entries (
    id INTEGER PRIMARY KEY,
    word TEXT NOT NULL,
    is_new INTEGER,
    meaning TEXT,
    is_right INTEGER,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL
);

-- The recall audit. A post is known by a digest of its text, since its number changes in a rebuild.
CREATE TABLE audited_posts (
    id INTEGER PRIMARY KEY,
    post TEXT NOT NULL,
    words TEXT NOT NULL, -- a JSON list
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL
);

CREATE TABLE annotations (
    id INTEGER PRIMARY KEY,
    word TEXT NOT NULL,
    text TEXT NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    kind TEXT,
    normalizations TEXT NOT NULL, -- a JSON list, empty for "not sure"
    annotator TEXT NOT NULL,
    time TEXT NOT NULL
);
