package claudecli

import (
	"fmt"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"sidenote/backend/access"
	"sidenote/backend/events"
	"sidenote/backend/note"
	"sidenote/backend/vault"
)

const (
	// maxInstructionsSize is the most bytes of a vault's instructions that are sent, imports included.
	maxInstructionsSize = 256 << 10
	// maxImportDepth is the CLI's own limit.
	maxImportDepth = 4
)

// instructionReader returns the vault path and the text of the file that an absolute or vault-relative name leads to.
// ok is false for a file that is missing, or that may not be sent.
type instructionReader func(name string) (vaultPath, text string, ok bool)

// newInstructionReader reads only text files that are inside v, not hidden, and allowed by filter.
func newInstructionReader(v *vault.Vault, filter *access.Filter) instructionReader {
	return func(name string) (vaultPath, text string, ok bool) {
		vaultPath, err := v.Locate(name)
		if err != nil || v.NewView(filter).CheckPath(access.Read, name) != nil {
			return "", "", false
		}
		file, err := v.OpenFile(vaultPath)
		if err != nil {
			return "", "", false
		}
		defer file.Close()
		data, err := io.ReadAll(io.LimitReader(file, maxInstructionsSize))
		text, _, _ = note.Decode(data) // a legacy encoding, or a character truncated at the limit, is still readable
		return vaultPath, text, err == nil && !strings.ContainsRune(text, 0)
	}
}

// readInstructions returns the name of the vault's CLAUDE.md, or else of its AGENTS.md, and that file's text
// followed by the text of each file that it imports with @path. name is "" if there is neither.
func readInstructions(readFile instructionReader) (name, text string) {
	for _, name := range []string{"CLAUDE.md", "AGENTS.md"} {
		if vaultPath, text, ok := readFile(name); ok {
			return name, expandImports(vaultPath, text, readFile)
		}
	}
	return "", ""
}

func expandImports(vaultPath, text string, readFile instructionReader) string {
	type importer struct {
		vaultPath, text string
		depth           int
	}
	var expanded strings.Builder
	expanded.WriteString(text)
	included := map[string]bool{vaultPath: true}
	queue := []importer{{vaultPath, text, 0}}
	for len(queue) > 0 && queue[0].depth < maxImportDepth {
		current := queue[0]
		queue = queue[1:]
		for _, name := range findImports(current.text) {
			if !filepath.IsAbs(name) {
				name = path.Join(path.Dir(current.vaultPath), name)
			}
			vaultPath, text, ok := readFile(name)
			if !ok || included[vaultPath] || expanded.Len() >= maxInstructionsSize {
				continue
			}
			included[vaultPath] = true
			fmt.Fprintf(&expanded, "\n\nImported from %s:\n\n%s", vaultPath, text)
			queue = append(queue, importer{vaultPath, text, current.depth + 1})
		}
	}
	clipped, _ := events.TruncateText(expanded.String(), maxInstructionsSize)
	return clipped
}

var (
	importReference = regexp.MustCompile(`(?:^|\s)@((?:\\ |\S)+)`)
	// codeOrComment matches a fenced code block, an HTML comment or a code span.
	codeOrComment = regexp.MustCompile("(?ms)" + strings.Join([]string{
		"^[ \t]*```[^`\n]*$.*?(?:^[ \t]*```|\\z)", `^[ \t]*~~~.*?(?:^[ \t]*~~~|\z)`,
		`<!--.*?-->`, "``[^\n]+?``", "`[^`\n]+`",
	}, "|"))
)

// findImports returns the paths of the @path references in Markdown text, without #fragment and final period.
func findImports(text string) (paths []string) {
	for _, match := range importReference.FindAllStringSubmatch(codeOrComment.ReplaceAllString(text, " "), -1) {
		name, _, _ := strings.Cut(strings.ReplaceAll(match[1], `\ `, " "), "#")
		paths = append(paths, strings.TrimSuffix(name, "."))
	}
	return paths
}
