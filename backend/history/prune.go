package history

import (
	"database/sql"
	"log/slog"
	"math"
	"time"
)

// Limits is the retention policy of Prune.
type Limits struct {
	Age   time.Duration
	Bytes int64 // the maximum stored size of the versions that are not pinned
	Turns int   // how many of the latest turns that changed files are retained regardless of age and size
}

// closeSaveInterval is the period within which one author's saves of a file are coalesced into one.
const closeSaveInterval = 5 * time.Minute

const (
	// withPinned defines the retained entries: those from :cut on, those that await review, the latest :turns turns,
	// and each file's last deletion, last overwrite and last other edit since :expiry. It never splits a turn, so
	// an undo is never partial.
	withPinned = `
	WITH required AS (
		SELECT rev FROM entries WHERE seen >= :cut
		UNION SELECT e.rev FROM reviews r JOIN entries e ON e.file = r.file AND e.rev >= r.since
		UNION SELECT max(rev) FROM entries LEFT JOIN overwrites USING (rev)
			WHERE seen >= :expiry AND old_hash NOT IN ('', new_hash)
			GROUP BY file, new_path = '', is_overwrite IS 1),
	latest AS (
		SELECT conversation, turn FROM entries WHERE turn > 0 AND act = '' AND who != 'user'
		GROUP BY 1, 2 ORDER BY max(rev) DESC LIMIT :turns),
	turns AS (SELECT conversation, turn FROM entries WHERE turn > 0 AND rev IN required UNION SELECT * FROM latest),
	pinned AS (SELECT rev, old_hash, new_hash FROM entries WHERE rev IN required OR (conversation, turn) IN turns)`

	// retainedVersions follows a definition of pinned. It defines the versions in use, with the bases of their deltas.
	retainedVersions = `,
	referenced AS (
		SELECT hash FROM files WHERE gone = 0 UNION SELECT base FROM drafts
		UNION SELECT old_hash FROM pinned UNION SELECT new_hash FROM pinned),
	retained AS (SELECT hash FROM referenced UNION SELECT base FROM versions WHERE base != '' AND hash IN referenced)`

	deleteUnusedVersions = "WITH pinned AS (SELECT old_hash, new_hash FROM entries)" + retainedVersions + `
	DELETE FROM versions WHERE hash NOT IN retained RETURNING pack`

	// selectDroppableBytes charges each version that may be dropped its share of its pack.
	selectDroppableBytes = withPinned + retainedVersions + `
	SELECT CAST(total(length(data) * 1.0 * droppable / max(whole, 1)) AS INTEGER) FROM packs JOIN (
		SELECT pack, total(size) FILTER (WHERE hash NOT IN retained) AS droppable, total(size) AS whole
		FROM versions GROUP BY pack) ON pack = id`

	// selectCloseSaves returns each save that can be merged into its file's next entry, and that entry.
	selectCloseSaves = withPinned + `,
	sessions AS (
		SELECT file, rev, old_hash, new_hash,
			iif(turn = 0 AND act = '' AND old_path = new_path AND rev NOT IN (SELECT rev FROM pinned),
				who || (seen / :interval), NULL) AS session
		FROM entries WHERE file > 0),
	pairs AS (
		SELECT rev, lead(rev) OVER by_file AS next,
			session = lead(session) OVER by_file AND new_hash = lead(old_hash) OVER by_file AS is_close
		FROM sessions WINDOW by_file AS (PARTITION BY file ORDER BY rev))
	SELECT rev, next FROM pairs WHERE is_close ORDER BY rev`

	oldColumns = "old_path, old_hash, old_mode, old_size, old_modified"
)

// A pruner is one run of Prune.
type pruner struct {
	*Store
	limits Limits
	expiry int64
}

// Prune drops entries older than limits.Age. Above limits.Bytes it then coalesces close saves and, if that is not
// enough, drops the oldest entries. Existing files, drafts and the entries of withPinned are always retained, and do
// not count towards limits.Bytes. It is fast when there is nothing to drop.
func (s *Store) Prune(now time.Time, limits Limits) error {
	// The expiry is truncated to whole days, so that the slow path runs at most once a day.
	p := pruner{s, limits, now.Add(-limits.Age).Truncate(24 * time.Hour).UnixNano()}
	err := p.dropBefore(p.expiry)
	if err != nil {
		return err
	}
	isOver, err := p.isOverBudget()
	if !isOver {
		return err
	}
	err = s.classifyOverwrites()
	for _, reduce := range []func(cutoff int64) error{p.coalesceBefore, p.dropBefore} {
		if err == nil {
			err = p.reduceToBudget(reduce)
		}
	}
	return err
}

// reduceToBudget calls reduce for one more tenth of the entries at a time, the oldest first.
func (p pruner) reduceToBudget(reduce func(cutoff int64) error) error {
	const selectCut = `SELECT seen + 1 FROM entries ORDER BY seen
		LIMIT 1 OFFSET (SELECT (count(*) - 1) * ? / 10 FROM entries)`
	for tenths := 1; tenths <= 10; tenths++ {
		isOver, err := p.isOverBudget()
		if !isOver {
			return err
		}
		cutoff, err := getFirstRow(queryRows(p.Store, scanColumn[int64], selectCut, tenths))
		if err == nil {
			err = reduce(cutoff)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// bindPinned returns the arguments of withPinned.
func (p pruner) bindPinned(cutoff int64) []any {
	return []any{sql.Named("cut", cutoff), sql.Named("expiry", p.expiry), sql.Named("turns", p.limits.Turns)}
}

func (p pruner) isOverBudget() (bool, error) {
	const selectFileSize = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
	size, err := getFirstRow(queryRows(p.Store, scanColumn[int64], selectFileSize))
	if size > p.limits.Bytes {
		args := p.bindPinned(math.MaxInt64)
		size, err = getFirstRow(queryRows(p.Store, scanColumn[int64], selectDroppableBytes, args...))
	}
	return size > p.limits.Bytes, err
}

// coalesceBefore merges each run of close saves before cutoff into its last save.
func (p pruner) coalesceBefore(cutoff int64) error {
	return p.deleteEntries(func(w *txWriter) int {
		getScanTargets := func(pair *[2]int64) []any { return []any{&pair[0], &pair[1]} }
		args := append(p.bindPinned(cutoff), sql.Named("interval", int64(closeSaveInterval)))
		pairs := queryInTx(w, getScanTargets, selectCloseSaves, args...)
		for _, pair := range pairs {
			const copyOldState = "UPDATE entries SET (" + oldColumns + ") = " +
				"(SELECT " + oldColumns + " FROM entries WHERE rev = ?) WHERE rev = ?"
			w.exec(copyOldState, pair[0], pair[1])
			w.exec("DELETE FROM entries WHERE rev = ?", pair[0])
		}
		return len(pairs)
	})
}

func (p pruner) dropBefore(cutoff int64) error {
	older, err := queryRows(p.Store, scanColumn[int], "SELECT 1 FROM entries WHERE seen < ? LIMIT 1", cutoff)
	if len(older) == 0 {
		return err
	}
	return p.deleteEntries(func(w *txWriter) int {
		w.exec("DELETE FROM retractions WHERE time < ?", cutoff)
		const deleteUnpinned = withPinned + " DELETE FROM entries WHERE rev NOT IN (SELECT rev FROM pinned) RETURNING 1"
		return len(queryInTx(w, scanColumn[int], deleteUnpinned, p.bindPinned(cutoff)...))
	})
}

// deleteEntries runs remove, which returns how many entries it deleted, then frees what only those referred to.
func (s *Store) deleteEntries(remove func(*txWriter) (entryCount int)) error {
	return s.WithJournalLock(func() error {
		var entryCount int
		err := s.writeInTransaction(func(w *txWriter) {
			entryCount = remove(w)
			if entryCount == 0 {
				return
			}
			w.exec("DELETE FROM files WHERE gone > 0 AND id NOT IN (SELECT file FROM entries)")
			w.exec("DELETE FROM authorship WHERE file NOT IN (SELECT id FROM files)")
			w.exec("DELETE FROM reviews WHERE file NOT IN (SELECT file FROM entries)")
			w.exec(`DELETE FROM undone
				WHERE (conversation, turn) NOT IN (SELECT conversation, turn FROM entries WHERE turn > 0)`)
			w.exec("DELETE FROM overwrites WHERE rev NOT IN (SELECT rev FROM entries)")
			affectedPacks := map[int64]*Pack{}
			for _, id := range queryInTx(w, scanColumn[int64], deleteUnusedVersions) {
				affectedPacks[id] = &Pack{}
			}
			w.rewritePacks(affectedPacks)
		})
		if err != nil || entryCount == 0 {
			return err
		}
		_, err = queryRows(s, func(*int) []any { return nil }, "PRAGMA incremental_vacuum") // one row per freed page
		return err
	})
}

// classifyOverwrites fills the table overwrites. It reads many versions, so it runs without the journal lock.
func (s *Store) classifyOverwrites() error {
	// Versions that share a base are similar, and are not read.
	edits, err := s.queryEntries(`old_hash != '' AND new_hash != '' AND rev NOT IN (SELECT rev FROM overwrites) AND
		(SELECT count(DISTINCT iif(base = '', hash, base)) FROM versions WHERE hash IN (old_hash, new_hash)) = 2`)
	if err != nil {
		return err
	}
	isOverwrite := map[int64]bool{}
	for _, e := range edits {
		// An unreadable version is reported when it is restored.
		before, _ := s.ReadVersion(e.Old.Hash)
		after, _ := s.ReadVersion(e.New.Hash)
		isOverwrite[e.Rev] = len(before) > 0 && encodeDelta(after, before, len(before)/2) == nil
	}
	return s.writeInTransaction(func(w *txWriter) {
		for rev, value := range isOverwrite {
			w.exec("INSERT OR IGNORE INTO overwrites VALUES (?, ?)", rev, value)
		}
	})
}

// rewritePacks rewrites packs with only the versions that remain in them.
func (w *txWriter) rewritePacks(packs map[int64]*Pack) {
	type row struct {
		pack int64
		versionLocation
	}
	getScanTargets := func(r *row) []any { return []any{&r.hash, &r.pack, &r.offset, &r.size, &r.base} }
	for _, r := range queryInTx(w, getScanTargets, "SELECT * FROM versions") {
		if p := packs[r.pack]; p != nil {
			p.versions = append(p.versions, r.versionLocation)
		}
	}
	for id, old := range packs {
		if len(old.versions) > 0 {
			rows := queryInTx(w, scanColumn[[]byte], "SELECT data FROM packs WHERE id = ?", id)
			compressed, _ := getFirstRow(rows, nil) // w.err holds the query error
			rebuilt, err := old.copyListedVersions(compressed)
			if err != nil {
				slog.Warn("skipped a corrupt pack while pruning", "pack", id, "err", err)
				continue
			}
			w.putPack(rebuilt, "INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?, ?)")
		}
		w.exec("DELETE FROM packs WHERE id = ?", id)
	}
}

func (p *Pack) copyListedVersions(compressed []byte) (*Pack, error) {
	packData, err := decompressBytes(compressed)
	if err != nil {
		return nil, err
	}
	rebuilt := &Pack{}
	for _, v := range p.versions {
		data, err := v.extractBytes(packData)
		if err != nil {
			return nil, err
		}
		rebuilt.addEncoded(v.hash, v.base, data)
	}
	return rebuilt, nil
}
