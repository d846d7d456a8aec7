package claudecli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"sidenote/backend/access"
	"sidenote/backend/note"
	"sidenote/backend/vault"
)

// maxSettingsSize is the largest settings file that is read, in bytes.
const maxSettingsSize = 8 << 20

// getManagedDirectory returns the directory of an organisation's policy files.
func getManagedDirectory(goos string) string {
	switch goos {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	default:
		return "/etc/claude-code"
	}
}

// LoadVaultFilter returns all that restricts a model in v: the rules of the CLI's settings, and the private paths.
// It needs only in.Env.
func (in Installation) LoadVaultFilter(ctx context.Context, v *vault.Vault) (*access.Filter, error) {
	rules, err := in.loadRules(v.Root())
	if err != nil {
		return nil, err
	}
	return v.PrivateList().ExtendFilter(ctx, rules)
}

// loadRules reads the deny and ask rules of the organisation's, the user's and the vault's settings files.
// The vault's apply even while it is untrusted, since they can only restrict.
func (in Installation) loadRules(vaultRoot string) (*access.Filter, error) {
	managedDirectory := getManagedDirectory(runtime.GOOS)
	configDirectory := in.getConfigDirectory()
	dropInPattern := filepath.Join(managedDirectory, "managed-settings.d", "*.json")
	dropIns, _ := filepath.Glob(dropInPattern) // the pattern is well formed
	managedFiles := append(dropIns, filepath.Join(managedDirectory, "managed-settings.json"),
		filepath.Join(configDirectory, "remote-settings.json"))

	managedRules, managedErr := readRuleSets(vaultRoot, managedFiles...)
	userRules, userErr := readRuleSets(configDirectory, filepath.Join(configDirectory, "settings.json"))
	vaultRules, vaultErr := readVaultRuleSets(vaultRoot)
	if err := errors.Join(managedErr, userErr, vaultErr); err != nil {
		return nil, err
	}
	home := getHomeDirectory(in.Env, runtime.GOOS)
	return access.New(vaultRoot, home, slices.Concat(managedRules, userRules, vaultRules)...), nil
}

// readVaultDenyRules returns the deny rules of the vault's settings, for agentConfig.denyRules. It omits those
// whose path starts at the settings file's directory, which differs for --settings; the filter enforces them.
func readVaultDenyRules(vaultRoot string) ([]string, error) {
	sets, err := readVaultRuleSets(vaultRoot)
	var rules []string
	for _, set := range sets {
		rules = append(rules, slices.DeleteFunc(set.Deny, settingsRelativeRule.MatchString)...)
	}
	return rules, err
}

var (
	settingsRelativeRule = regexp.MustCompile(`^(Read|Edit)\(/[^/]`)
	restrictingKey       = regexp.MustCompile(`\b(deny|ask)\b["']?\s*:`)
)

func readVaultRuleSets(vaultRoot string) ([]access.RuleSet, error) {
	directory := filepath.Join(vaultRoot, ".claude")
	return readRuleSets(vaultRoot,
		filepath.Join(directory, "settings.json"), filepath.Join(directory, "settings.local.json"))
}

// readRuleSets fails if a file may hold rules but cannot be parsed: ignoring it would expose what they protect.
func readRuleSets(baseDirectory string, files ...string) ([]access.RuleSet, error) {
	var sets []access.RuleSet
	for _, file := range files {
		text, err := readSettingsFile(file)
		var settings struct {
			Permissions struct {
				Deny ruleStrings `json:"deny"`
				Ask  ruleStrings `json:"ask"`
			} `json:"permissions"`
		}
		if err == nil && restrictingKey.MatchString(text) {
			err = json.Unmarshal([]byte(text), &settings)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the permission rules in %s: %w; correct that file", file, err)
		}
		rules := settings.Permissions
		sets = append(sets, access.RuleSet{BaseDirectory: baseDirectory, Deny: rules.Deny, Ask: rules.Ask})
	}
	return sets, nil
}

// readSettingsFile returns "" if there is no regular file at path.
func readSettingsFile(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), err == nil && !isRegularFile(info.Mode()):
		return "", nil
	case err != nil:
		return "", err
	case info.Size() > maxSettingsSize:
		return "", fmt.Errorf("it is larger than %d MiB", maxSettingsSize>>20)
	}
	data, err := os.ReadFile(path)
	text, _, _ := note.Decode(data) // a legacy encoding leaves the JSON syntax intact
	return text, err
}

// ruleStrings is a JSON array of rules, or one rule. Like the CLI, it skips elements that are not strings.
type ruleStrings []string

func (r *ruleStrings) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	err := unmarshalLenient(data, (*[]string)(r))
	*r = slices.DeleteFunc(*r, func(rule string) bool { return strings.TrimSpace(rule) == "" })
	return err
}
