-- People's work on a model. Rows are only ever added: a later row corrects or undoes an earlier one.
-- Times are ISO 8601 in UTC, and put the rows in order, also when two files have been merged.

CREATE TABLE IF NOT EXISTS decisions (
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
    sense TEXT NOT NULL DEFAULT '', -- the key of one sense of the word, or empty for the word as a whole
    batch TEXT NOT NULL DEFAULT '', -- the time of the import that made it, or that it helps to undo as a whole
    definition TEXT NOT NULL DEFAULT '', -- this and the next two say more about the meaning
    pos TEXT NOT NULL DEFAULT '',
    labels TEXT NOT NULL DEFAULT '', -- with commas between them
    uses TEXT NOT NULL DEFAULT '' -- those that a regrouping gives to the sense, as JSON
);
CREATE INDEX IF NOT EXISTS decisions_by_word ON decisions (word, time);

-- The precision audit. A null answer is "can't tell".
CREATE TABLE IF NOT EXISTS audited_entries (
    id INTEGER PRIMARY KEY,
    word TEXT NOT NULL,
    is_new INTEGER,
    meaning TEXT,
    is_right INTEGER,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL
);

-- The recall audit. A post is known by a digest of its text, since its number changes in a rebuild.
CREATE TABLE IF NOT EXISTS audited_posts (
    id INTEGER PRIMARY KEY,
    post TEXT NOT NULL,
    words TEXT NOT NULL, -- a JSON list
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS annotations (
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

CREATE TABLE IF NOT EXISTS imports (
    id INTEGER PRIMARY KEY,
    sheet TEXT NOT NULL, -- the file's name
    edition TEXT NOT NULL, -- the same for every import of one exported sheet
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL
);

-- Words of the review queue that a reviewer left for later.
CREATE TABLE IF NOT EXISTS skips (
    id INTEGER PRIMARY KEY,
    word TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL
);

-- Audits' answers, annotations and skips that were taken back. Each is known by its table and its time.
CREATE TABLE IF NOT EXISTS withdrawals (
    id INTEGER PRIMARY KEY,
    task TEXT NOT NULL,
    answered TEXT NOT NULL,
    time TEXT NOT NULL
);
