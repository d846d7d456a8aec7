-- Versions are compressed together, since a note alone is too short to compress well.
CREATE TABLE packs (
	id   INTEGER PRIMARY KEY AUTOINCREMENT,
	data BLOB NOT NULL -- zstd
);
CREATE TABLE versions (
	hash  TEXT PRIMARY KEY,
	pack  INTEGER NOT NULL,
	start INTEGER NOT NULL,
	size  INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE drafts (
	path TEXT PRIMARY KEY,
	base TEXT NOT NULL, -- the hash of the version that text was edited from
	text BLOB NOT NULL  -- zstd
);

-- The last recorded state of each file and directory. Its id is stable across moves.
CREATE TABLE files (
	id       INTEGER PRIMARY KEY AUTOINCREMENT,
	path     TEXT NOT NULL,
	hash     TEXT NOT NULL,
	mode     INTEGER NOT NULL,
	size     INTEGER NOT NULL,
	modified INTEGER NOT NULL,
	stamp    INTEGER NOT NULL,
	bulk     INTEGER NOT NULL, -- the bytes that count towards the quota for attachments
	gone     INTEGER NOT NULL  -- the revision that deleted it, or 0
);
CREATE INDEX files_by_path ON files (path);
CREATE INDEX deleted ON files (gone) WHERE gone > 0;
CREATE INDEX attachments ON files (bulk) WHERE bulk > 0;

-- Has a row once every file has been recorded.
CREATE TABLE checkpoint (done INTEGER PRIMARY KEY);

CREATE TABLE entries (
	rev  INTEGER PRIMARY KEY AUTOINCREMENT,
	file INTEGER NOT NULL,
	seen INTEGER NOT NULL,
	made INTEGER NOT NULL,
	who TEXT NOT NULL, conversation TEXT NOT NULL, turn INTEGER NOT NULL, act TEXT NOT NULL,
	old_path TEXT NOT NULL, old_hash TEXT NOT NULL, old_mode INTEGER NOT NULL, old_size INTEGER NOT NULL, old_modified INTEGER NOT NULL,
	new_path TEXT NOT NULL, new_hash TEXT NOT NULL, new_mode INTEGER NOT NULL, new_size INTEGER NOT NULL, new_modified INTEGER NOT NULL,
	trash TEXT NOT NULL
);
CREATE INDEX entries_by_file ON entries (file);
CREATE INDEX entries_by_turn ON entries (conversation, turn) WHERE turn > 0;
CREATE INDEX entries_by_time ON entries (seen);

CREATE TABLE claims (
	id           TEXT PRIMARY KEY,
	who TEXT NOT NULL, conversation TEXT NOT NULL, turn INTEGER NOT NULL, act TEXT NOT NULL,
	paths        BLOB NOT NULL, -- gob
	since        INTEGER NOT NULL,
	beat         INTEGER NOT NULL
);

-- The files of a turn that are currently undone.
CREATE TABLE undone (
	conversation TEXT NOT NULL,
	turn         INTEGER NOT NULL,
	file         INTEGER NOT NULL,
	UNIQUE (conversation, turn, file)
);

-- The reversals that the agent must be notified of.
CREATE TABLE retractions (
	time         INTEGER NOT NULL,
	conversation TEXT NOT NULL,
	turn         INTEGER NOT NULL,
	act          TEXT NOT NULL,
	path         TEXT NOT NULL
);
CREATE INDEX retractions_by_time ON retractions (time);

-- The files with changes that await review.
CREATE TABLE reviews (
	file  INTEGER PRIMARY KEY,
	since INTEGER NOT NULL, -- the first revision to await review
	rev   INTEGER NOT NULL, -- the last revision that marks covers, or 0
	marks BLOB
);
