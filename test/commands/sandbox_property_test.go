package commands_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sidenote/backend/events"
	"sidenote/test/harness"
)

var (
	autoSeed  = flag.Uint64("auto-seed", 1, "the seed of the random commands in auto mode")
	autoTurns = flag.Int("auto-turns", 8, "the number of turns of random commands in auto mode")
)

// commandTemplates take their operands from commandOperands.
var commandTemplates = []string{
	"echo more >>@", "echo new >@", ": >@", "touch @", "rm -rf @", "rm -rf @/*", "mv @ @", "mv @ @", "cp -R @ @",
	"mkdir -p @", "mkdir -p @ && echo x >@", "ln -sfn @ @", "ln -f @ @", "mkfifo @", "chmod 0 @", "chmod -R a-w @",
	"chmod 755 @", "perl -pi -e 's/e/E/' @", "head -c 3000 /dev/urandom >@",
	"dd if=/dev/null of=@ bs=1 seek=22000000", "(sleep 0.2; echo late >>@) & true", "tar cf - @ | tar xf - -C @",
}

var commandOperands = []string{
	"A.md", "B.md", "Work", "Work/Task.md", "Work/New.md", "Work/Deep", "Work/Deep/Logo.png", "New", "New/Note.md",
	"'Zoë 1.md'", "Link.md", "Linked.md", "Film.mp4", "Media", "Media/Clip.mp4", "Journal", "Journal/Day.md", "Own",
	"Own/Secret.md", "Archive/Old.md", "CLAUDE.md", "AGENTS.md", "New/AGENTS.md", ".obsidian", ".obsidian/app.json",
	".new", "Work/.new", "Code", "Code/.git", ".", "~/Outside", "~/Outside/File.md", "Escape/File.md",
}

func generateCommand(random *rand.Rand) string {
	var command strings.Builder
	for range 6 {
		for _, character := range commandTemplates[random.IntN(len(commandTemplates))] {
			if character == '@' {
				command.WriteString(commandOperands[random.IntN(len(commandOperands))])
			} else {
				command.WriteRune(character)
			}
		}
		command.WriteString("\n")
	}
	// A timeout ends a command that opens a pipe, and the inner shell keeps the CLI from rejecting the text.
	return "perl -e 'alarm 2; exec @ARGV' bash <<'END'\n" + command.String() + "END"
}

// readTreeState returns the mode and the content of every entry under root, by path.
func readTreeState(t *testing.T, root string) map[string]string {
	state := map[string]string{}
	harness.Must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path) // it fails for any other type
		if info.Mode().IsRegular() {
			content = fmt.Sprintf("%.6x", sha256.Sum256([]byte(harness.ReadFile(t, path, ""))))
		}
		state[strings.TrimPrefix(path, root)] = info.Mode().String() + " " + content
		return nil
	}))
	return state
}

func TestUndoRestoresTheTreeAfterRandomCommandsInAutoMode(t *testing.T) {
	harness.RequireUnix(t)
	t.Parallel()
	large := strings.Repeat("x", 16<<20+1)
	f := newFixture(t, map[string]string{
		"A.md": "one [[B]]\n", "B.md": "\ufeffthree\r\n", "Zoë 1.md": "", "Work/Task.md": "here\n",
		"Work/Deep/Logo.png": "\x89PNG\x00e", "Film.mp4": large, "Media/Clip.mp4": large, "Journal/Day.md": "private\n",
		"Own/Secret.md": "private\n", "Archive/Old.md": "denied\n", "CLAUDE.md": "rules\n", ".obsidian/app.json": "{}",
		"Code/.git/HEAD": "ref\n", "Code/Read me.md": "code\n",
	})
	outside := filepath.Join(f.home.Dir, "Outside")
	harness.WriteFile(t, outside, "File.md", "outside\n")
	harness.WriteFile(t, f.home.Dir, ".claude/settings.json", `{"permissions":{"deny":["Edit(Archive/**)"]}}`)
	for link, target := range map[string]string{"Link.md": "A.md", "AGENTS.md": "CLAUDE.md", "Escape": outside} {
		harness.Must(t, os.Symlink(target, filepath.Join(f.vault, link)))
	}
	harness.Must(t, os.Link(filepath.Join(outside, "File.md"), filepath.Join(f.vault, "Linked.md")))
	f.home.MustRun(t, f.vault, "private", "add", "Journal")
	f.home.MustRun(t, f.vault, "private", "add", "Own/Secret.md")
	vaultBefore := readTreeState(t, f.vault)
	outsideBefore := readTreeState(t, outside)

	server := f.home.Serve(t, f.vault, "--mode", "auto", "--allow", "read:"+outside)
	undoneCount := 0
	for i := range *autoTurns {
		random := rand.New(rand.NewPCG(*autoSeed+uint64(i), 0))
		commands := []string{generateCommand(random), generateCommand(random)}
		f.model.On("Shuffle", callBash(commands[0]), callBash(commands[1]))
		turn := server.RunTurn("Shuffle", events.Deny)
		assertEqual(t, nil, harness.FilterEvents[events.Ask](turn))
		assertEqual(t, outsideBefore, readTreeState(t, outside))
		var undo harness.Output
		if len(harness.FilterEvents[events.Changes](turn)) > 0 {
			undo = f.home.Run(t, "", "undo", "--vault", f.vault)
			undoneCount++
		}
		if diff := cmp.Diff(vaultBefore, readTreeState(t, f.vault)); diff != "" || t.Failed() {
			t.Fatalf("with -auto-seed %d, the undo %+v left (-expected +actual):\n%s\n%s\n%s",
				*autoSeed+uint64(i), undo, diff, strings.Join(commands, "\n"), turn)
		}
	}
	if undoneCount < *autoTurns/2 {
		t.Errorf("only %d of %d turns changed a file", undoneCount, *autoTurns)
	}
}
