package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// completionScripts contain no command or flag. They query the program, so they cannot become stale,
// and fall back to file names when it prints no candidate.
var completionScripts = map[string]string{
	"bash": `_sidenote() {
  local IFS=$'\n'
  COMPREPLY=($("$1" completion bash -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _sidenote sidenote
`,
	"zsh": `#compdef sidenote
_sidenote() {
  local -a candidates=(${(f)"$($words[1] completion zsh -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  _describe sidenote candidates || { compset -P '--*='; _files }
}
if [[ $funcstack[1] = _sidenote ]]; then _sidenote; else compdef _sidenote sidenote; fi
`,
	"fish": `function __sidenote_list_candidates
    set -l last (commandline -ct)
    sidenote completion fish -- (commandline -opc)[2..] "$last" 2>/dev/null | string match -r '.+'
end
complete -c sidenote -f -n '__sidenote_list_candidates >/dev/null' -a '(__sidenote_list_candidates)'
`,
}

type completionCommand struct {
	Shell string   `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
	Words []string `arg:"" optional:"" help:"Print what the last of these words could become. The script uses this."`
}

func (cmd *completionCommand) Run(parsed *kong.Context, inv *invocation) error {
	var out strings.Builder
	if len(cmd.Words) == 0 {
		out.WriteString(completionScripts[cmd.Shell])
	} else {
		for _, item := range listCandidates(parsed.Model.Node, cmd.Words) {
			out.WriteString(item.formatLine(cmd.Shell) + "\n")
		}
	}
	_, err := fmt.Fprint(inv.Stdout, out.String())
	return err
}

type candidate struct{ word, help string }

func (item candidate) formatLine(shell string) string {
	switch {
	case shell == "bash" || item.help == "":
		return item.word
	case shell == "zsh":
		return item.word + ":" + item.help
	default:
		return item.word + "\t" + item.help
	}
}

// listCandidates returns the completions of the last of words.
func listCandidates(command *kong.Node, words []string) (candidates []candidate) {
	last := words[len(words)-1]
	var pendingFlag *kong.Flag // the flag whose value comes next
	positionalCount := 0
	for _, word := range words[:len(words)-1] {
		child := slices.IndexFunc(command.Children, func(n *kong.Node) bool { return n.Name == word })
		switch {
		case word == "--":
			return nil
		case word == "=": // bash splits --mode=ask in three
		case pendingFlag != nil:
			pendingFlag = nil
		case strings.HasPrefix(word, "-"):
			pendingFlag = findValueFlag(command, word)
		case child >= 0:
			command = command.Children[child]
		default:
			positionalCount++
		}
	}

	addEnumValues := func(prefix string, argument *kong.Value) {
		for value := range strings.FieldsFuncSeq(argument.Enum, func(r rune) bool { return r == ',' }) {
			candidates = append(candidates, candidate{word: prefix + value})
		}
	}
	name, _, hasValue := strings.Cut(last, "=")
	flag := findValueFlag(command, name)
	switch {
	case pendingFlag != nil:
		last = strings.TrimPrefix(last, "=")
		addEnumValues("", pendingFlag.Value)
	case hasValue && flag != nil:
		addEnumValues(name+"=", flag.Value)
	case strings.HasPrefix(last, "-"):
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			candidates = append(candidates, candidate{"--" + flag.Name, flag.Help})
		}
	case positionalCount < len(command.Positional):
		addEnumValues("", command.Positional[positionalCount])
	case positionalCount == 0:
		for _, child := range command.Children {
			if !child.Hidden {
				candidates = append(candidates, candidate{child.Name, child.Help})
			}
		}
	}
	return slices.DeleteFunc(candidates, func(item candidate) bool { return !strings.HasPrefix(item.word, last) })
}

// findValueFlag returns the flag that word names, if it takes a value.
func findValueFlag(command *kong.Node, word string) *kong.Flag {
	for _, flag := range slices.Concat(command.AllFlags(false)...) {
		if word == "--"+flag.Name && !flag.IsBool() {
			return flag
		}
	}
	return nil
}
