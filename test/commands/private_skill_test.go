package commands_test

import (
	"path/filepath"
	"strings"
	"testing"

	"sidenote/backend/events"
	"sidenote/test/harness"
)

func TestASkillThatLinksToAPrivateFolderIsNeverSent(t *testing.T) {
	f := accessFixture{newFixture(t, map[string]string{"Skills/diary/SKILL.md": "---\ndescription: quokka\n---\nText\n"})}
	harness.WriteFile(t, f.home.Dir, ".claude/skills/other/SKILL.md", "---\ndescription: Other\n---\nText\n")
	f.createSymlink(filepath.Join(f.vault, "Skills", "diary"), filepath.Join(f.home.Dir, ".claude", "skills", "diary"))
	f.home.MustRun(t, f.vault, "private", "add", "Skills")

	server := f.home.Serve(t, f.vault)
	failure := harness.RequireEvent[events.Done](t, server.RunTurn("Hello", events.Allow)).Error
	if failure == nil || !strings.Contains(failure.Message, "leads to a private file") {
		t.Errorf("the turn ended with the error %v", failure)
	}
	f.assertSent("quokka", false)

	f.home.MustRun(t, f.vault, "private", "remove", "Skills")
	server.RunTurn("Hello", events.Allow)
	f.assertSent("quokka", true)
}
