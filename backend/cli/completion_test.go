package cli_test

import (
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestCompletion(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t, "")
	for _, test := range []struct{ shell, input, expected string }{
		{"bash", "se", "serve search"},
		{"bash", "--vault run mc", "mcp"},
		{"bash", "--json run --mod", "--mode --model"},
		{"bash", "search --va", "--vault"},
		{"bash", "run --mode ", "ask edit auto plan"},
		{"bash", "run --mode =", "ask edit auto plan"},
		{"bash", "run --mode = e", "edit"},
		{"zsh", "run --mode=p", "--mode=plan"},
		{"zsh", "sea", "search:Search the notes."},
		{"fish", "completion z", "zsh"},
		{"bash", "--vault ", ""},
		{"bash", "Notes ", ""},
		{"bash", "run -- --mo", ""},
	} {
		out := home.Run(t, "", append([]string{"completion", test.shell, "--"}, strings.Split(test.input, " ")...)...)
		if actual := strings.Join(strings.Fields(out.Stdout), " "); actual != test.expected || out.Code != 0 {
			t.Errorf("%s, after %q: actual %q, expected %q\n%s",
				test.shell, test.input, actual, test.expected, out.Stderr)
		}
	}
	out := home.Run(t, "", "completion", "bash")
	if !strings.Contains(out.Stdout, "complete -o default -F _sidenote sidenote") {
		t.Errorf("the script is %q", out.Stdout)
	}
}
