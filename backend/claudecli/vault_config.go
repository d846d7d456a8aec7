package claudecli

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxVaultConfigSize is the most bytes of a vault's own configuration that the user can trust.
const maxVaultConfigSize = 32 << 20

// vaultConfig is a vault's own configuration of the CLI: .claude/ and .mcp.json.
type vaultConfig struct {
	Fingerprint string   // the hash of all its files; empty when there are none
	Effects     []string // what it would run or change, for the user to read
	Servers     map[string]json.RawMessage
}

// readVaultConfig describes the configuration in vaultRoot, and runs none of it.
func readVaultConfig(vaultRoot string) (vaultConfig, error) {
	var config vaultConfig
	root, err := os.OpenRoot(vaultRoot)
	if err != nil {
		return config, err
	}
	defer root.Close()
	hash := sha256.New()
	var totalSize int64
	visitFile := func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || err == nil && entry.IsDir() {
			return nil
		}
		if err != nil {
			return err
		}
		info, err := root.Stat(name)
		if err != nil {
			return err
		}
		totalSize += info.Size()
		if totalSize > maxVaultConfigSize || !isRegularFile(info.Mode()) {
			return fmt.Errorf("%s is not a plain file, or takes the configuration past %d MiB",
				name, maxVaultConfigSize>>20)
		}
		data, err := root.ReadFile(name)
		fmt.Fprintf(hash, "%q %q\n", name, data)
		config.describeFile(name, data)
		config.Fingerprint = hex.EncodeToString(hash.Sum(nil))
		return err
	}
	err = errors.Join(fs.WalkDir(root.FS(), ".claude", visitFile), fs.WalkDir(root.FS(), ".mcp.json", visitFile))
	if err != nil {
		return vaultConfig{}, err
	}
	return config, nil
}

// isRegularFile also accepts OneDrive's files, which Go reports as irregular.
func isRegularFile(mode fs.FileMode) bool { return (mode &^ fs.ModeIrregular).IsRegular() }

// hookGroup is one matcher's hooks in a settings file.
type hookGroup struct {
	Hooks []json.RawMessage `json:"hooks"`
}

// describeFile adds the effects and the servers of the file name, whose content is data.
func (c *vaultConfig) describeFile(name string, data []byte) {
	var fields map[string]json.RawMessage
	isSettings := name == ".mcp.json" || path.Dir(name) == ".claude" && strings.HasPrefix(path.Base(name), "settings")
	if !isSettings || json.Unmarshal(data, &fields) != nil {
		c.addEffect("Adds %s", name)
		return
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		var hooks map[string][]hookGroup
		switch {
		case key == "hooks" && json.Unmarshal(fields[key], &hooks) == nil:
			c.describeHooks(hooks)
		case name == ".mcp.json" && key == "mcpServers" && json.Unmarshal(fields[key], &c.Servers) == nil:
			for _, server := range slices.Sorted(maps.Keys(c.Servers)) {
				c.addEffect("Starts the MCP server %s: %s", server, formatCommand(c.Servers[server]))
			}
		default:
			c.addEffect("Sets %s: %s", key, mustMarshal(fields[key]))
		}
	}
}

func (c *vaultConfig) describeHooks(groupsByEvent map[string][]hookGroup) {
	for _, event := range slices.Sorted(maps.Keys(groupsByEvent)) {
		for _, group := range groupsByEvent[event] {
			for _, hook := range group.Hooks {
				c.addEffect("Runs on %s: %s", event, formatCommand(hook))
			}
		}
	}
}

func (c *vaultConfig) addEffect(format string, args ...any) {
	c.Effects = append(c.Effects, fmt.Sprintf(format, args...))
}

// formatCommand returns the command line of a hook or a server, or all of config if it has other fields.
func formatCommand(config json.RawMessage) string {
	var command struct {
		Type    string   `json:"type"`
		Program string   `json:"command"`
		Args    []string `json:"args"`
	}
	decoder := json.NewDecoder(bytes.NewReader(config))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&command) != nil {
		return string(mustMarshal(config))
	}
	return strings.Join(append([]string{command.Program}, command.Args...), " ")
}

// readUserServers returns the MCP servers that the user has added to the CLI, globally or for vaultRoot.
func (in Installation) readUserServers(vaultRoot string) (map[string]json.RawMessage, error) {
	var config struct {
		mcpConfig
		Projects map[string]mcpConfig `json:"projects"`
	}
	directory := cmp.Or(in.Env.Get("CLAUDE_CONFIG_DIR"), filepath.Dir(in.getConfigDirectory()))
	file := filepath.Join(directory, ".claude.json")
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &config)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read %s: %w", file, err)
	}
	servers := map[string]json.RawMessage{}
	maps.Copy(servers, config.Servers)
	maps.Copy(servers, config.Projects[filepath.ToSlash(vaultRoot)].Servers)
	return servers, nil
}
