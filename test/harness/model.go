package harness

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"sidenote/backend/demo"
)

// Model is a scripted Messages API whose replies a test registers by prompt. It answers a prompt that matches no rule
// with "OK.".
type Model struct {
	URL string

	mu       sync.Mutex
	rules    []rule
	requests []demo.Request
}

type rule struct {
	substring string
	script    demo.Script
}

// NewModel starts a Model, and closes it in the test's cleanup.
func NewModel(t testing.TB) *Model {
	t.Helper()
	m := &Model{}
	api, err := demo.Serve(m.handleRequest)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { api.Close() })
	m.URL = api.URL
	return m
}

// On answers a prompt that contains substring with each of steps in order, and then with "Done.".
func (m *Model) On(substring string, steps ...demo.Reply) {
	m.OnFunc(substring, NewStepScript(steps...))
}

var planPathPattern = regexp.MustCompile(`/[^ "]+/plans/[\w-]+\.md`)

// OnPlan is like On, for steps that need the path of the plan file that the CLI assigns.
func (m *Model) OnPlan(substring string, steps func(planPath string) []demo.Reply) {
	m.OnFunc(substring, func(r demo.Request) demo.Reply {
		return NewStepScript(steps(planPathPattern.FindString(r.Body))...)(r)
	})
}

// NewStepScript returns a script that replies with each of steps in order within a turn, and then with "Done.".
func NewStepScript(steps ...demo.Reply) demo.Script {
	return func(r demo.Request) demo.Reply {
		if step := r.GetCurrentTurn().Step; step < len(steps) {
			return steps[step]
		}
		return demo.NewReply(demo.NewTextBlock("Done."))
	}
}

// OnFunc answers a prompt that contains substring with script. The most recently added rule wins.
func (m *Model) OnFunc(substring string, script demo.Script) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.rules = slices.Insert(m.rules, 0, rule{substring, script})
}

// Requests returns every request so far.
func (m *Model) Requests() []demo.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// LastRequest returns the most recent request.
func (m *Model) LastRequest() demo.Request {
	requests := m.Requests()
	return requests[len(requests)-1]
}

func (m *Model) handleRequest(r demo.Request) demo.Reply {
	m.mu.Lock()
	m.requests = append(m.requests, r)
	rules := slices.Clone(m.rules)
	m.mu.Unlock()
	prompt := r.GetCurrentTurn().Prompt
	for _, rule := range rules {
		if strings.Contains(prompt, rule.substring) {
			return rule.script(r)
		}
	}
	return demo.NewReply(demo.NewTextBlock("OK."))
}

// CallTool returns a reply that calls tool. pairs are alternating input keys and values.
func CallTool(tool string, pairs ...any) demo.Reply {
	input := demo.Input{}
	for pair := range slices.Chunk(pairs, 2) {
		input[pair[0].(string)] = pair[1]
	}
	return demo.NewReply(demo.NewToolCallBlock(tool, input))
}

// CallEdit returns a reply that calls the CLI's Edit tool to replace oldText with newText in the file at path.
func CallEdit(path, oldText, newText string) demo.Reply {
	return CallTool("Edit", "file_path", path, "old_string", oldText, "new_string", newText)
}
