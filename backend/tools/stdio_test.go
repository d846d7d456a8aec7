package tools_test

import (
	"strings"
	"testing"

	"sidenote/test/harness"
)

func TestBatchGetsOneResponsePerCallInEveryProtocolVersion(t *testing.T) {
	const initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	ping := func(id string) string { return `{"jsonrpc":"2.0","id":` + id + `,"method":"ping"}` }
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
		out := harness.NewHome(t, "").Run(t, strings.Join([]string{
			`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"` + version +
				`","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`,
			"[]", "[" + initialized + "," + ping("2") + ",7,[]," + ping("3") + "]", ping("4"),
		}, "\n"), "mcp", "--vault", t.TempDir())
		if out.Code != 0 || strings.Count(out.Stdout, `"result"`) != 4 || strings.Count(out.Stdout, "-32600") != 3 ||
			!strings.Contains(out.Stdout, version) {
			t.Errorf("%s: %+v", version, out)
		}
	}
}
