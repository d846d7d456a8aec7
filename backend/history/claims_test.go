package history

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The hex constants are gob columns as earlier releases stored them. Never regenerate them.
func TestStoredClaimsDecodeFieldByField(t *testing.T) {
	const (
		storedPaths      = "0b7f020102ff8000010c00000eff80000204612e6d6404636166e9"
		storedPrediction = "32ff810301010d5072656469637465644564697401ff8200010201084261736548617368010c0001" +
			"054166746572010c00000010ff820104686173680105746578740a00"
	)
	s := openStore(t, t.TempDir())
	requireNoError(t, s.writeInTransaction(func(w *txWriter) {
		w.exec("INSERT INTO claims VALUES ('a', 'agent', 'c', 3, 'redo', unhex(?), 4, 5, unhex(?))",
			storedPaths, storedPrediction)
		w.exec("INSERT INTO claims VALUES ('b', 'shell', '', 0, '', x'', 6, 7, NULL)")
	}))
	expected := []Claim{
		{
			ID:        "a",
			By:        Agent,
			Turn:      Turn{"c", 3},
			Action:    Redo,
			Paths:     []string{"a.md", "caf\xe9"},
			Since:     4,
			Heartbeat: 5,
			Edit:      &PredictedEdit{BaseHash: "hash", After: "text\n"},
		},
		{ID: "b", By: Shell, Since: 6, Heartbeat: 7},
	}
	expectClaims := func() {
		t.Helper()
		actual, err := s.ListClaims()
		requireNoError(t, err)
		if diff := cmp.Diff(expected, actual); diff != "" {
			t.Errorf("claims (-expected +actual):\n%s", diff)
		}
	}
	expectClaims()
	for _, claim := range expected {
		requireNoError(t, s.PutClaim(claim))
	}
	expectClaims()
}
