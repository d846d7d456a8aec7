package permission

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// maxCommandBytes bounds the time and the recursion depth of a parse. A longer command matches no prefix.
const maxCommandBytes = 16 << 10

// simpleCommand is one program invocation.
type simpleCommand struct {
	words      []string // the leading words that the shell passes on unchanged, without their quotes
	hasPattern bool     // they are followed by a word with a glob, a brace, a tilde or an escape
}

// parseCommands returns every invocation in script. It returns nil unless script is only simple commands joined by
// newlines, ;, &&, || and |, so that it can run no other program and redirect to no file.
func parseCommands(script string) (commands []simpleCommand) {
	// Shells disagree on control characters: the parser takes a backslash before CRLF for a line continuation.
	hasControlCharacter := strings.ContainsFunc(script, func(r rune) bool {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	})
	if hasControlCharacter || len(script) > maxCommandBytes {
		return nil
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		if !isInertNode(node) {
			return nil
		}
		if call, isCall := node.(*syntax.CallExpr); isCall {
			commands = append(commands, newSimpleCommand(call))
		}
	}
	return commands
}

// isInertNode reports whether node, apart from its children, has no effect beyond running a named program.
func isInertNode(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.File, *syntax.BinaryCmd, *syntax.CallExpr, *syntax.Word, *syntax.Lit:
		return true
	case *syntax.Stmt:
		return node.Cmd != nil && !node.Background && !node.Coprocess
	case *syntax.SglQuoted:
		return !node.Dollar
	case *syntax.DblQuoted:
		return !node.Dollar
	case *syntax.Redirect:
		target := node.Word.Lit()
		mergesOutput := node.Op == syntax.DplOut && (target == "1" || target == "2")
		discardsOutput := node.Op == syntax.RdrOut && target == "/dev/null"
		isStandardStream := node.N == nil || node.N.Value == "1" || node.N.Value == "2"
		return isStandardStream && (mergesOutput || discardsOutput)
	default:
		return false
	}
}

func newSimpleCommand(call *syntax.CallExpr) (command simpleCommand) {
	for _, word := range call.Args {
		text, isLiteral := unquoteWord(word.Parts, `\*?[{~$`)
		if !isLiteral {
			command.hasPattern = true
			break
		}
		command.words = append(command.words, text)
	}
	return command
}

// unquoteWord joins parts without their quotes. isLiteral is false if text outside single quotes has any of special.
func unquoteWord(parts []syntax.WordPart, special string) (text string, isLiteral bool) {
	var joined strings.Builder
	for _, part := range parts {
		var partText string
		switch part := part.(type) {
		case *syntax.Lit:
			partText, isLiteral = part.Value, !strings.ContainsAny(part.Value, special)
		case *syntax.SglQuoted:
			partText, isLiteral = part.Value, true
		case *syntax.DblQuoted:
			partText, isLiteral = unquoteWord(part.Parts, `\$`)
		default:
			isLiteral = false
		}
		if !isLiteral {
			return "", false
		}
		joined.WriteString(partText)
	}
	return joined.String(), true
}

// parsePrefix returns the words of a command grant's value.
func parsePrefix(prefix string) ([]string, error) {
	commands := parseCommands(prefix)
	if len(commands) != 1 || commands[0].hasPattern {
		return nil, fmt.Errorf("%q is not a command prefix; give plain words, such as wc -l", prefix)
	}
	return commands[0].words, nil
}

// formatPrefix is the inverse of parsePrefix.
func formatPrefix(words []string) string {
	quotedWords := make([]string, len(words))
	for i, word := range words {
		quotedWords[i] = QuoteWord(word)
	}
	return strings.Join(quotedWords, " ")
}

// QuoteWord returns word as one argument in a POSIX shell.
func QuoteWord(word string) string {
	if plainWordPattern.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
}

var (
	plainWordPattern  = regexp.MustCompile(`^[\pL\pN_./:+-]+$`)
	subcommandPattern = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)
	// launcherPattern matches the programs whose arguments are another program: their name alone restricts nothing.
	launcherPattern = regexp.MustCompile(`^(\.|(ba|da|fi|k|z)?sh|builtin|bunx?|command|deno|doas|env|eval|exec|` +
		`g?awk|nice|node|nohup|npx|osascript|perl|php|pwsh|python[0-9.]*|ruby|setsid|source|sudo|timeout|trap|uvx|` +
		`watch|xargs)$`)
	programsWithSubcommands = strings.Fields("brew cargo docker gh git go make npm pip pip3 pnpm uv yarn")
)

func (c simpleCommand) hasPrefix(prefix string) bool {
	words, err := parsePrefix(prefix)
	return err == nil && len(words) <= len(c.words) && slices.Equal(words, c.words[:len(words)])
}

// suggestPrefix returns the program of c, with its subcommand if it takes one, or "" if no prefix describes c.
func (c simpleCommand) suggestPrefix() string {
	if len(c.words) == 0 {
		return ""
	}
	program := path.Base(c.words[0])
	switch {
	case launcherPattern.MatchString(program):
		return ""
	case !slices.Contains(programsWithSubcommands, program):
		return formatPrefix(c.words[:1])
	case len(c.words) > 1 && subcommandPattern.MatchString(c.words[1]):
		return formatPrefix(c.words[:2])
	default:
		return ""
	}
}
