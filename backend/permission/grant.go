package permission

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sidenote/backend/agent"
	"sidenote/backend/events"
)

// NewToolGrant returns the grant for every call of the tool toolName.
func NewToolGrant(toolName string) events.Grant {
	return events.Grant{Kind: events.GrantTool, Value: strings.TrimPrefix(toolName, agent.VaultToolPrefix)}
}

// ParseGrant is the inverse of events.Grant.String. It normalizes a prefix and a host, and leaves a path as given.
func ParseGrant(text string) (events.Grant, error) {
	kind, value, hasKind := strings.Cut(text, ":")
	if !hasKind {
		return NewToolGrant(text), nil
	}
	grant := events.Grant{Kind: events.GrantKind(kind), Value: value}
	switch grant.Kind {
	case events.GrantCommand:
		words, err := parsePrefix(value)
		grant.Value = formatPrefix(words)
		return grant, err
	case events.GrantDomain:
		grant.Value = parseDomain("https://" + value)
		if grant.Value == "" || strings.ContainsAny(value, "/?#") {
			return grant, fmt.Errorf("%q is not a host; give one exact host, such as docs.example.com", value)
		}
		return grant, nil
	case events.GrantEdit, events.GrantRead:
		if value == "" {
			return grant, fmt.Errorf("%q names no folder", text)
		}
		return grant, nil
	default:
		return grant, fmt.Errorf("unknown grant %q; the forms are TOOL, command:PREFIX, domain:HOST, "+
			"edit:FOLDER and read:FOLDER", text)
	}
}

// hasGrant reports whether covers is true for the value of any of the policy's grants of kind.
func (p Policy) hasGrant(kind events.GrantKind, covers func(value string) bool) bool {
	return slices.ContainsFunc(p.Grants, func(grant events.Grant) bool {
		return grant.Kind == kind && grant.Value != "" && covers(grant.Value)
	})
}

// isGranted reports whether the grants cover all of request, which has no warning.
func (p Policy) isGranted(request Request) bool {
	call := request.Call
	toolName := NewToolGrant(call.Name).Value
	if p.hasGrant(events.GrantTool, func(name string) bool { return strings.EqualFold(name, toolName) }) {
		return true
	}
	switch call.Kind {
	case agent.KindExecute:
		return areAllCovered(listCommands(call), p.isCommandGranted)
	case agent.KindFetch:
		domain := parseDomain(call.Object)
		return p.hasGrant(events.GrantDomain, func(granted string) bool { return granted == domain })
	case agent.KindEdit, agent.KindVault:
		return areAllCovered(request.ChangedPaths, p.isEditGranted)
	default:
		return false
	}
}

// areAllCovered reports whether items is not empty, and isCovered is true for each.
func areAllCovered[T any](items []T, isCovered func(T) bool) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item T) bool { return !isCovered(item) })
}

// listCommands returns the invocations of call, or none if prefixes cannot describe it.
func listCommands(call agent.ToolCall) []simpleCommand {
	if !call.IsPOSIXShell {
		return nil
	}
	return parseCommands(call.Command)
}

func (p Policy) isCommandGranted(command simpleCommand) bool {
	return p.hasGrant(events.GrantCommand, command.hasPrefix)
}

func (p Policy) isEditGranted(relativePath string) bool {
	return p.hasGrant(events.GrantEdit, func(directory string) bool {
		return strings.HasPrefix(relativePath, directory+"/")
	})
}

func (p Policy) isReadGranted(file Path) bool {
	const separator = string(filepath.Separator)
	isResolved := file.Location == Outside && file.Requested != ""
	return isResolved && p.hasGrant(events.GrantRead, func(directory string) bool {
		return strings.HasPrefix(file.Resolved+separator, strings.TrimSuffix(directory, separator)+separator)
	})
}

// WouldAllow reports whether request would run without an approval if the policy also had grants.
func (p Policy) WouldAllow(request Request, grants ...events.Grant) bool {
	p.Grants = slices.Concat(p.Grants, grants)
	return p.Evaluate(request).Outcome == Allow
}

// SuggestGrants returns the grants, narrower than its tool, with which request would be allowed, or none.
func (p Policy) SuggestGrants(request Request) []events.Grant {
	var grants []events.Grant
	addGrant := func(kind events.GrantKind, value string) {
		if grant := (events.Grant{Kind: kind, Value: value}); value != "" && !slices.Contains(grants, grant) {
			grants = append(grants, grant)
		}
	}
	switch request.Call.Kind {
	case agent.KindExecute:
		for _, command := range listCommands(request.Call) {
			if !p.isCommandGranted(command) {
				addGrant(events.GrantCommand, command.suggestPrefix())
			}
		}
	case agent.KindFetch:
		addGrant(events.GrantDomain, parseDomain(request.Call.Object))
	case agent.KindEdit, agent.KindVault:
		addGrant(events.GrantEdit, findCommonDirectory(request.ChangedPaths))
	case agent.KindRead, agent.KindSearch:
		for _, file := range request.Paths {
			addGrant(events.GrantRead, suggestReadDirectory(file))
		}
	default:
	}
	if !p.WouldAllow(request, grants...) {
		return nil
	}
	return grants
}

// findCommonDirectory returns the deepest directory that contains all of relativePaths; "" is the vault's root.
func findCommonDirectory(relativePaths []string) string {
	if len(relativePaths) == 0 || !filepath.IsLocal(relativePaths[0]) {
		return ""
	}
	for directory := path.Dir(relativePaths[0]); directory != "."; directory = path.Dir(directory) {
		if areAllCovered(relativePaths, func(file string) bool { return strings.HasPrefix(file, directory+"/") }) {
			return directory
		}
	}
	return ""
}

// suggestReadDirectory returns the outside directory of file, or "" for a dot-directory, where keys are usually kept.
func suggestReadDirectory(file Path) string {
	if file.Location != Outside || strings.Contains(filepath.ToSlash(file.Resolved), "/.") {
		return ""
	}
	if file.IsDirectory {
		return file.Resolved
	}
	return filepath.Dir(file.Resolved)
}
