package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sidenote/backend/events"
	"sidenote/backend/permission"
)

// newApprover returns an Approver that prompts on the terminal, or that denies if stdin is not one.
func (inv *invocation) newApprover() permission.Approver {
	if inv.isInteractive() {
		return &terminalApprover{input: bufio.NewReader(inv.Stdin), output: inv.Stderr}
	}
	return nonInteractiveApprover{inv}
}

// nonInteractiveApprover denies every request, and prints the flag that would allow it.
type nonInteractiveApprover struct{ inv *invocation }

func (a nonInteractiveApprover) Approve(ctx context.Context, ask events.Ask) events.Answer {
	reason := "There is no terminal to ask on. " + suggestFlag(ask)
	if ask.Kind == events.AskPlan && !a.inv.JSON {
		fmt.Fprintln(a.inv.Stdout, sanitizeText(ask.Plan))
	}
	fmt.Fprintf(a.inv.Stderr, "Not allowed: %s. %s\n", sanitizeText(ask.Title), reason)
	return permission.Unattended{Reason: reason}.Approve(ctx, ask)
}

func suggestFlag(ask events.Ask) string {
	const needsAnswer = "it needs an answer, in a terminal, the window or `sidenote serve`."
	toolFlag := formatAllowFlags(permission.NewToolGrant(ask.Tool))
	var flags []string
	if ask.CanAllowAlways && ask.IsSandboxed() {
		flags = append(flags, "--mode auto")
	} else if ask.CanAllowAlways && ask.Diff != "" {
		flags = append(flags, "--mode edit")
	}
	if ask.CanAllowAlways {
		flags = append(flags, toolFlag)
	}
	if len(ask.Grants) > 0 {
		flags = append(flags, formatAllowFlags(ask.Grants...))
	}
	switch {
	case len(flags) > 0:
		return "Pass " + strings.Join(flags, " or ") + " to allow it."
	case ask.Sandboxed != nil:
		return fmt.Sprintf("It would run without the sandbox. Pass --no-sandbox %s to allow that. "+
			"In a vault with private paths %s", toolFlag, needsAnswer)
	default:
		return "No flag allows this: " + needsAnswer
	}
}

func formatAllowFlags(grants ...events.Grant) string {
	var flags []string
	for _, grant := range grants {
		flags = append(flags, "--allow "+permission.QuoteWord(grant.String()))
	}
	return strings.Join(flags, " ")
}

// terminalApprover prompts for one request at a time. The end of input, or of the context, is a denial.
type terminalApprover struct {
	mu     sync.Mutex
	input  *bufio.Reader
	output io.Writer
}

func (a *terminalApprover) Approve(ctx context.Context, ask events.Ask) events.Answer {
	a.mu.Lock()
	defer a.mu.Unlock()
	if ask.Kind == events.AskQuestion {
		return a.promptForAnswers(ctx, ask)
	}
	return a.promptForChoice(ctx, ask)
}

func (a *terminalApprover) promptForLine(ctx context.Context, prompt string) (string, error) {
	if err := ctx.Err(); err != nil { // an abandoned read may still be using input
		return "", err
	}
	fmt.Fprint(a.output, sanitizeText(prompt))
	line, err := readWithContext(ctx, func() (string, error) { return a.input.ReadString('\n') })
	return strings.TrimSpace(line), err
}

func (a *terminalApprover) promptForAnswers(ctx context.Context, ask events.Ask) events.Answer {
	answer := events.Answer{ID: ask.ID, Choice: events.Deny, Answers: map[string]string{}}
	for _, question := range ask.Questions {
		prompt := fmt.Appendf(nil, "\n%s\n", question.Question)
		for i, option := range question.Options {
			prompt = fmt.Appendf(prompt, "  %d. %s: %s\n", i+1, option.Label, option.Description)
		}
		line, err := a.promptForLine(ctx, string(prompt)+"Numbers, or your own words: ")
		if err != nil {
			return answer
		}
		answer.Answers[question.Question] = resolveOptionNumbers(question, line)
	}
	answer.Choice = events.Allow
	return answer
}

// terminalChoice is an answer other than yes and no, and the letter that selects it.
type terminalChoice struct {
	letter, description string
	answer              events.Answer
}

func listTerminalChoices(ask events.Ask) (choices []terminalChoice) {
	addGrantChoice := func(letter string, scope events.GrantScope, isNarrow bool) {
		grants := ask.Grants
		if !isNarrow {
			grants = []events.Grant{permission.NewToolGrant(ask.Tool)}
		}
		description := fmt.Sprintf("always allow %q in this %s", grants, scope)
		answer := events.Answer{Choice: events.AllowAlways, Narrow: isNarrow, Scope: scope}
		choices = append(choices, terminalChoice{letter, description, answer})
	}
	hasNarrowGrants := len(ask.Grants) > 0
	if ask.CanAllowAlways {
		addGrantChoice("a", events.ScopeConversation, false)
	}
	if hasNarrowGrants {
		addGrantChoice("c", events.ScopeConversation, true)
	}
	isUnconfined := ask.Sandboxed != nil && !ask.IsSandboxed() // the vault's grants do not cover such a command
	if (ask.CanAllowAlways || hasNarrowGrants) && !isUnconfined {
		addGrantChoice("v", events.ScopeVault, hasNarrowGrants)
	}
	if ask.IsSandboxed() {
		answer := events.Answer{Choice: events.Allow, Sandbox: new(false)}
		choices = append(choices, terminalChoice{"u", "run it without the sandbox. " + ask.UnsandboxedWarning, answer})
	}
	return choices
}

// formatAskDetails returns what the call of ask would do, and the user's choices.
func formatAskDetails(ask events.Ask, choices []terminalChoice) string {
	lines := []string{ask.Warning}
	if ask.IsSandboxed() {
		lines = append(lines, "Sandboxed: it has no network, and can change only the vault.")
	} else if ask.Sandboxed != nil {
		lines = append(lines, "Not sandboxed.")
	}
	if ask.Directory != "" {
		lines = append(lines, "In "+ask.Directory+":")
	}
	lines = append(lines, strings.TrimSpace(cmp.Or(ask.Diff, ask.Command, ask.Detail, ask.Plan)))
	for _, choice := range choices {
		lines = append(lines, "  "+choice.letter+": "+choice.description)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (a *terminalApprover) promptForChoice(ctx context.Context, ask events.Ask) events.Answer {
	choices := listTerminalChoices(ask)
	hint := "y for yes, n for no, or say why not: "
	if len(choices) > 0 {
		hint = "y for yes, n for no, a letter above, or say why not: "
	}
	prompt := fmt.Sprintf("\n%s\n%s? %s", formatAskDetails(ask, choices), ask.Title, hint)
	for {
		line, _ := a.promptForLine(ctx, prompt) // an empty line is a denial
		answer := events.Answer{Choice: events.Deny}
		switch word := strings.ToLower(line); word {
		case "y", "yes":
			answer.Choice = events.Allow
		case "a", "always", "c", "u", "v":
			index := slices.IndexFunc(choices, func(choice terminalChoice) bool { return choice.letter == word[:1] })
			if index < 0 {
				prompt = "That is not offered for this call. " + hint
				continue
			}
			answer = choices[index].answer
		case "n", "no":
		default:
			answer.Text = line
		}
		answer.ID = ask.ID
		return answer
	}
}

// resolveOptionNumbers converts a list of 1-based option numbers to their labels. Any other line is a free-text
// answer, and is returned unchanged.
func resolveOptionNumbers(question events.Question, line string) string {
	var labels []string
	for field := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ',' || r == ' ' }) {
		number, err := strconv.Atoi(field)
		if err != nil || number < 1 || number > len(question.Options) {
			return line
		}
		labels = append(labels, question.Options[number-1].Label)
	}
	return strings.Join(labels, ", ")
}
