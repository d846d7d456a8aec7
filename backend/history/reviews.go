package history

// A Review is the stored state of a file with changes that await the user's review.
type Review struct {
	File   int64
	Since  int64  // the first revision that awaits review
	Rev    int64  // the last revision that Marks covers, or 0
	Marks  []byte // the changes that awaited review at Rev; opaque to this package
	Latest int64  // the file's last revision

	// Suspended tells PutReviews that Marks holds only changes that are not in the file at Rev. It is stored as
	// Since = Rev + 1, so the review is not listed and retains no entries until the file changes again.
	Suspended bool
}

const (
	latestRev     = "(SELECT coalesce(max(rev), 0) FROM entries WHERE file = reviews.file)"
	selectReviews = "SELECT file, since, rev, marks, " + latestRev + " FROM reviews "
	whereListed   = "WHERE marks IS NULL OR since <= " + latestRev
)

func (r *Review) getScanTargets() []any { return []any{&r.File, &r.Since, &r.Rev, &r.Marks, &r.Latest} }

// ListReviews returns at most limit reviews, the latest first, or all of them if limit is -1.
func (s *Store) ListReviews(limit int) ([]Review, error) {
	return queryRows(s, (*Review).getScanTargets, selectReviews+whereListed+" ORDER BY since DESC LIMIT ?", limit)
}

// CountReviews returns the number of reviews that ListReviews can return.
func (s *Store) CountReviews() (int, error) {
	return getFirstRow(queryRows(s, scanColumn[int], "SELECT count(*) FROM reviews "+whereListed))
}

// GetReview returns the review of file, or the zero value.
func (s *Store) GetReview(file int64) (Review, error) {
	return getFirstRow(queryRows(s, (*Review).getScanTargets, selectReviews+"WHERE file = ?", file))
}

// PutReviews stores the Marks of reviews, and deletes those whose Marks is nil. The caller holds the journal lock.
func (s *Store) PutReviews(reviews ...Review) error {
	return s.writeInTransaction(func(w *txWriter) {
		for _, r := range reviews {
			if r.Marks == nil {
				w.exec("DELETE FROM reviews WHERE file = ?", r.File)
			} else {
				w.exec("UPDATE reviews SET rev = ?1, marks = ?2, since = iif(?3, ?1 + 1, since) WHERE file = ?4",
					r.Rev, r.Marks, r.Suspended, r.File)
			}
		}
	})
}
