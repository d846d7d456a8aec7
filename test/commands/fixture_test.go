package commands_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sidenote/test/harness"
)

// A fixture is a vault, and a home whose CLI uses a scripted model.
type fixture struct {
	t     *testing.T
	model *harness.Model
	home  harness.Home
	vault string
}

// newFixture returns a fixture whose vault contains files, keyed by slash-separated path.
func newFixture(t *testing.T, files map[string]string) fixture {
	model := harness.NewModel(t)
	return fixture{t: t, model: model, home: harness.NewHome(t, model.URL), vault: harness.CreateDir(t, files)}
}

func assertEqual[T any](t *testing.T, expected, actual T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("(-expected +actual)\n%s", diff)
	}
}

// An mcpClient is connected to one `sidenote mcp` process.
type mcpClient struct {
	t       *testing.T
	session *mcp.ClientSession
}

// startMCPClient starts `sidenote mcp` on vault, and closes it in the test's cleanup.
func startMCPClient(t *testing.T, home harness.Home, vault string) mcpClient {
	t.Helper()
	transport := &mcp.CommandTransport{Command: home.Command(t, "mcp", "--vault", vault)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	harness.Must(t, err)
	t.Cleanup(func() { session.Close() })
	return mcpClient{t, session}
}

// sendToolCall returns an error only for a protocol failure. A tool's own failure is in the result.
func (c mcpClient) sendToolCall(tool string, arguments any) (*mcp.CallToolResult, error) {
	return c.session.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
}

// runTool calls tool with pairs, which are alternating argument names and values, and returns any failure.
// It does not fail the test, so any goroutine may call it.
func (c mcpClient) runTool(tool string, pairs ...string) error {
	arguments := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		arguments[pair[0]] = pair[1]
	}
	result, err := c.sendToolCall(tool, arguments)
	if err == nil && result.IsError {
		return fmt.Errorf("%s: %s", tool, getToolError(result))
	}
	return err
}

// getToolError returns the error message in result, or "" if the call succeeded.
func getToolError(result *mcp.CallToolResult) string {
	if !result.IsError {
		return ""
	}
	return result.Content[0].(*mcp.TextContent).Text
}
