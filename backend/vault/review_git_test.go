package vault

import (
	"os"
	"os/exec"
	"testing"

	"sidenote/test/harness"
)

// gitFixture is a watched vault that is a git repository with one commit.
type gitFixture struct {
	*Vault
	t    *testing.T
	home string
}

func newGitFixture(t *testing.T, content tree) gitFixture {
	f := gitFixture{openWatchedVault(t, content), t, t.TempDir()}
	requireNoError(t, f.Checkpoint(t.Context()))
	f.runGit("init", "--initial-branch", "main")
	f.commitAll()
	return f
}

// runGit runs git, then lists the pending reviews as the window does after each change.
func (f gitFixture) runGit(args ...string) {
	f.t.Helper()
	config := []string{"-c", "user.name=test", "-c", "user.email=test@invalid"}
	cmd := exec.Command("git", append(config, args...)...)
	cmd.Dir = f.Root()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.home, "GIT_CONFIG_NOSYSTEM=1"}
	// With the vault locked, one scan sees the whole command, whatever the watcher's timing.
	requireNoError(f.t, f.scanner.WithWriteLock(f.t.Context(), func() error {
		output, err := cmd.CombinedOutput()
		if err != nil {
			f.t.Logf("git %s: %s", args, output)
		}
		return err
	}))
	requireNoError(f.t, f.Sync(f.t.Context()))
	_, err := f.Reviewer().ListPending()
	requireNoError(f.t, err)
}

func (f gitFixture) commitAll() {
	f.runGit("add", "--all")
	f.runGit("commit", "--message", "commit")
}

func (f gitFixture) waitForPendingCount(expected int) {
	f.t.Helper()
	harness.WaitUntil(f.t, "the pending count is as expected", func() bool {
		pending, err := f.Reviewer().ListPending()
		requireNoError(f.t, err)
		return pending.Total == expected && len(pending.Files) == expected
	})
}

// assertTrackedChanges compares the tracked changes of a.md with expected.
func (f gitFixture) assertTrackedChanges(expected string) {
	f.t.Helper()
	text, _ := formatTrackedChanges(f.t, f.Vault, "a.md")
	requireEqual(f.t, expected, text)
}

func TestReviewSurvivesStashAndPop(t *testing.T) {
	f := newGitFixture(t, tree{"a.md": "one two three four\n", "old.md": "moved\n", "gone.md": "deleted\n"})
	applyAs(t, f.Vault, ByAgent, newReplaceOperation("a", "one two three four", "1 two three 4"))
	_, changes := formatTrackedChanges(t, f.Vault, "a.md")
	requireNoError(t, f.Reviewer().ResolveHunk(changes.File, changes.Hash, 1, false))
	applyAs(t, f.Vault, ByUser, newReplaceOperation("a", "three", "mine"))
	applyAs(t, f.Vault, ByAgent, Create("new", "created\n"))
	applyAs(t, f.Vault, ByAgent, Move("old", "renamed"))
	applyAs(t, f.Vault, ByAgent, Trash("gone.md"))

	for range 2 {
		f.runGit("stash", "--include-untracked")
		f.waitForPendingCount(0)
		requireNoError(t, f.Reviewer().KeepChanges())
		f.runGit("stash", "pop")
		f.waitForPendingCount(4)
		f.assertTrackedChanges("[one>1] two mine 4\n")
	}
	_, err := f.Reviewer().RevertChanges(t.Context())
	requireNoError(t, err)
	for rel, text := range (tree{"a.md": "one two mine 4\n", "old.md": "moved\n", "gone.md": "deleted\n"}) {
		requireEqual(t, text, harness.ReadFile(t, f.Root(), rel))
	}
	requireEqual(t, false, harness.FileExists(f.Root(), "new.md") || harness.FileExists(f.Root(), "renamed.md"))
}

func TestReviewSurvivesPopOntoAChangedNote(t *testing.T) {
	f := newGitFixture(t, tree{"a.md": "one\ntwo\nthree\nfour\nfive\nsix\n"})
	applyAs(t, f.Vault, ByAgent, newReplaceOperation("a", "one\ntwo\nthree\n", "1\ntwo\n"))
	f.runGit("stash")
	applyAs(t, f.Vault, ByAgent, newReplaceOperation("a", "five", "5"))
	requireNoError(t, f.Reviewer().KeepChanges())
	applyAs(t, f.Vault, ByAgent, newReplaceOperation("a", "six", "6"))
	f.commitAll()
	f.runGit("stash", "pop")
	f.assertTrackedChanges("[one>1]\ntwo\n[three\n>]four\n5\n[six>6]\n")
}

func TestEachBranchKeepsItsReview(t *testing.T) {
	f := newGitFixture(t, tree{"a.md": "one two three\n"})
	for branch, word := range map[string]string{"first": "one", "second": "three"} {
		f.runGit("switch", "--create", branch, "main")
		applyAs(t, f.Vault, ByAgent, newReplaceOperation("a", word, branch))
		f.commitAll()
	}
	f.runGit("switch", "main")
	f.waitForPendingCount(0)
	f.runGit("switch", "first")
	f.assertTrackedChanges("[one>first] two three\n")
	f.runGit("switch", "second")
	f.assertTrackedChanges("one two [three>second]\n")

	requireNoError(t, f.Reviewer().KeepChanges())
	f.runGit("switch", "first")
	f.assertTrackedChanges("[one>first] two three\n")
	f.runGit("switch", "second")
	f.waitForPendingCount(0)
}

func TestDiscardedChangesDoNotReturnToReview(t *testing.T) {
	f := newGitFixture(t, tree{"a.md": "one\ntwo words\nthree\n"})
	applyAs(t, f.Vault, ByAgent, newReplaceOperation("a", "two words\n", ""))
	f.runGit("restore", "a.md")
	harness.WriteFile(t, f.Root(), "a.md", "one\ntwo more words\nthree\n")
	requireNoError(t, f.Sync(t.Context()))
	f.assertTrackedChanges("")
}
