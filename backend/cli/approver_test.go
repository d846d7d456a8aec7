package cli

import (
	"bufio"
	"io"
	"reflect"
	"strings"
	"testing"

	"sidenote/backend/events"
)

func TestTerminalApproverChoices(t *testing.T) {
	for _, test := range []struct {
		input          string
		canAllowAlways bool
		expectedChoice events.Choice
		expectedText   string
	}{
		{"YES\n", false, events.Allow, ""},
		{"a\n", true, events.AllowAlways, ""},
		{"a\nn\n", false, events.Deny, ""},
		{"a\ny\n", false, events.Allow, ""},
		{"not that file\n", true, events.Deny, "not that file"},
		{"", true, events.Deny, ""},
	} {
		approver := &terminalApprover{input: bufio.NewReader(strings.NewReader(test.input)), output: io.Discard}
		answer := approver.Approve(t.Context(), events.Ask{ID: "1", CanAllowAlways: test.canAllowAlways})
		if answer.ID != "1" || answer.Choice != test.expectedChoice || answer.Text != test.expectedText {
			t.Errorf("%+v: answer = %+v", test, answer)
		}
	}
}

func TestTerminalApproverOffersGrantsAndTheSandbox(t *testing.T) {
	ask := events.Ask{
		Tool: "Bash", Command: "git status", CanAllowAlways: true, Sandboxed: new(true),
		UnsandboxedWarning: "It can read your private files.",
		Grants:             []events.Grant{{Kind: events.GrantCommand, Value: "git status"}},
	}
	for input, expected := range map[string]events.Answer{
		"a\n": {Choice: events.AllowAlways, Scope: events.ScopeConversation},
		"c\n": {Choice: events.AllowAlways, Scope: events.ScopeConversation, Narrow: true},
		"v\n": {Choice: events.AllowAlways, Scope: events.ScopeVault, Narrow: true},
		"u\n": {Choice: events.Allow, Sandbox: new(false)},
	} {
		var output strings.Builder
		approver := &terminalApprover{input: bufio.NewReader(strings.NewReader(input)), output: &output}
		if answer := approver.Approve(t.Context(), ask); !reflect.DeepEqual(answer, expected) {
			t.Errorf("%q: answer = %+v, expected %+v", input, answer, expected)
		}
		for _, text := range []string{"Sandboxed", "command:git status", ask.UnsandboxedWarning} {
			if !strings.Contains(output.String(), text) {
				t.Errorf("the prompt lacks %q:\n%s", text, output.String())
			}
		}
	}
	const expectedHint = "Pass --mode auto or --allow Bash or --allow 'command:git status' to allow it."
	if hint := suggestFlag(ask); hint != expectedHint {
		t.Errorf("hint = %q, expected %q", hint, expectedHint)
	}
}
