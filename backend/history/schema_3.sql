-- Which words of a note an agent wrote. It is derived from entries, and outlives their pruning.
CREATE TABLE authorship (
	file   INTEGER PRIMARY KEY,
	rev    INTEGER NOT NULL, -- the last entry that record covers
	record BLOB NOT NULL
);
