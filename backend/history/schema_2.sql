-- If base is not empty, the version's bytes in its pack are a delta against that version, which is stored whole.
ALTER TABLE versions ADD COLUMN base TEXT NOT NULL DEFAULT '';
CREATE INDEX versions_by_base ON versions (base) WHERE base != '';

ALTER TABLE claims ADD COLUMN edit BLOB; -- gob, or NULL

-- Whether an entry replaced most of its file's bytes. Filled in when the history is over its size limit.
CREATE TABLE overwrites (
	rev          INTEGER PRIMARY KEY,
	is_overwrite INTEGER NOT NULL
);
