package history

import "database/sql"

// ListUnreviewedEntries returns, in order, every change by an agent that awaits review in at most maxFiles files, or
// in all if it is -1. It selects the files that have such a change from scope, whose zero fields match anything.
func (s *Store) ListUnreviewedEntries(scope Turn, maxFiles int) ([]Entry, error) {
	const unreviewed = ` FROM reviews r CROSS JOIN entries e ON e.file = r.file AND e.rev >= r.since
		WHERE (e.who IN ('agent', 'shell') OR e.act = 'redo') `
	const query = "SELECT e.*" + unreviewed + "AND r.file IN (SELECT DISTINCT r.file" + unreviewed + `
		AND :conversation IN ('', e.conversation) AND :turn IN (0, e.turn) LIMIT :limit) ORDER BY e.rev`
	return queryRows(s, (*Entry).getScanTargets, query,
		sql.Named("conversation", scope.Conversation), sql.Named("turn", scope.Number), sql.Named("limit", maxFiles))
}
