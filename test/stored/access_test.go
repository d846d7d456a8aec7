package stored

import (
	"testing"

	"sidenote/backend/conventions"
	"sidenote/backend/vault"
	"sidenote/test/harness"
)

var dailySettings = conventions.DailySettings{Directory: "Days", Format: "YYYY/MM/DD", Template: "Plan"}

// writeAccessFiles stores the files that were first released with version 3 of history.db.
func writeAccessFiles(t *testing.T, home harness.Home, dir, dataDir string) {
	home.MustRun(t, dir, "private", "add", "Ideas.md")
	home.MustRun(t, dir, "grants", "add", "command:wc -l")
	harness.Must(t, conventions.Save(dataDir, conventions.Conventions{Daily: dailySettings}))
}

func TestStoredPrivatePathsGrantsAndConventionsHold(t *testing.T) {
	forEachFixture(t, func(t *testing.T, f *fixture) {
		var expectedPaths, expectedGrants string
		expectedDaily := conventions.DailySettings{Directory: "Daily", Format: "YYYY-MM-DD"}
		if harness.FileExists(f.vault.DataDir(), "private.json") {
			expectedPaths, expectedDaily = `"Ideas.md"`, dailySettings
			expectedGrants = `{"kind":"command","value":"wc -l"}`
		}
		requireEqual(t, `{"paths":[`+expectedPaths+"]}\n", f.home.MustRun(t, f.dir, "private", "--json").Stdout)
		requireEqual(t, `{"grants":[`+expectedGrants+"]}\n", f.home.MustRun(t, f.dir, "grants", "--json").Stdout)
		harness.Must(t, f.vault.ReadIndex(t.Context(), func(snapshot vault.Snapshot) error {
			stored, err := snapshot.LoadConventions()
			requireEqual(t, expectedDaily, stored.Daily)
			return err
		}))
	})
}

func TestStoredAuthorshipNamesTheAgentsWords(t *testing.T) {
	forEachFixture(t, func(t *testing.T, f *fixture) {
		text := harness.ReadFile(t, f.dir, "Pricing.md")
		found, err := f.vault.FindAuthorship(t.Context(), "Pricing.md", text)
		harness.Must(t, err)
		var words []string
		for _, span := range found.Spans {
			words = append(words, text[span.From:span.To])
		}
		requireEqual(t, []string{"twelve", "Launch"}, words)
	})
}
