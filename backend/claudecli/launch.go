package claudecli

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// launchSpec is what differs between the agent's process and a plain model's.
type launchSpec struct {
	directory string // the working directory; empty for a private, empty one
	flags     []string
	// fileFlags maps a flag's name to the content of the file that it names. One argument is limited to 128 KiB.
	fileFlags map[string]string
	env       []string
	// buildSettings, if not nil, returns the file of --settings. shellPrefix is empty if there is no shellWrapper.
	buildSettings func(shellPrefix string) launchSettings
	usesSandbox   bool
	hooks         map[string][]hookMatcher // nil for a CLI that has no tools
	server        *mcp.Server
	isResumed     bool
	newSessionID  string // empty unless the launch creates a stored session
	shouldPrime   bool
	formatFailure func(failure) string

	configDirectories []string // those from which the CLI loads skills
	isMCPManaged      bool     // set by startSession; see hasManagedMCP
}

var (
	commonFlags = []string{
		"--print", "--input-format=stream-json", "--output-format=stream-json", "--verbose",
		"--include-partial-messages",
	}
	commonEnv = []string{
		"CLAUDE_CODE_MAX_RETRIES=3", // the default of ten takes three minutes, even for an invalid key
		"CLAUDE_CODE_DISABLE_FILE_MENTIONS=1",
		"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
		"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", // they would keep writing after the turn
	}
)

const mcpConfigFlag = "mcp-config"

// hasManagedMCP reports whether an organisation decides which MCP servers run. The CLI then exits on the flags that
// name servers. It still accepts an in-process one from its host, by a control request.
func hasManagedMCP() bool {
	_, err := os.Stat(filepath.Join(getManagedDirectory(runtime.GOOS), "managed-mcp.json"))
	return err == nil
}

// buildArguments writes the files of fileFlags into tempDirectory, and returns the command line.
func (spec launchSpec) buildArguments(tempDirectory, shellPrefix string) ([]string, error) {
	args := slices.Concat(commonFlags, spec.flags)
	if !spec.isMCPManaged {
		args = append(args, "--strict-mcp-config")
	}
	fileFlags := maps.Clone(spec.fileFlags)
	if spec.buildSettings != nil {
		fileFlags["settings"] = string(mustMarshal(spec.buildSettings(shellPrefix)))
	}
	for flag, content := range fileFlags {
		if spec.isMCPManaged && flag == mcpConfigFlag {
			continue
		}
		path := filepath.Join(tempDirectory, flag)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return nil, err
		}
		args = append(args, "--"+flag+"="+path)
	}
	return args, nil
}
