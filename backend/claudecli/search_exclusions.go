package claudecli

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// searchExclusions makes Grep and Glob skip paths. The CLI has no input for that, but it omits whatever a Read deny
// rule matches, and ignores a negation in doing so. Each pattern is therefore denied and then negated,
// which leaves Read itself to the host's approval.
type searchExclusions struct {
	mu           sync.Mutex
	patterns     []string        // in effect in the CLI
	runningCalls map[string]bool // by call ID; nil while the CLI's patterns are unknown

	// loadPrivatePatterns is Provider.loadPrivatePatterns, or nil without a vault.
	loadPrivatePatterns    func(ctx context.Context, directories []string) ([]string, error)
	privatePatterns        []string // denied in the CLI, and not negated
	instructionDirectories []string // those with instruction files, above the files that the model has read
}

var (
	errSearchConflict = errors.New("a search that skips other paths is still running; repeat this call on its own")
	errManagedRules   = errors.New("the organisation's settings prevent Grep and Glob from skipping hidden files; " +
		"use search_notes")
)

// beginSearch puts patterns, in gitignore syntax and relative to the vault, into effect until endSearch(callID).
func (s *Session) beginSearch(ctx context.Context, callID string, patterns []string) error {
	state := &s.searches
	state.mu.Lock()
	defer state.mu.Unlock()
	if state.runningCalls == nil || !slices.Equal(state.patterns, patterns) {
		if len(state.runningCalls) > 0 {
			return errSearchConflict
		}
		state.runningCalls = nil
		if err := s.applyExclusions(ctx, patterns); err != nil {
			return err
		}
		state.patterns = patterns
		state.runningCalls = map[string]bool{}
	}
	state.runningCalls[callID] = true
	return nil
}

func (s *Session) endSearch(callID string) {
	s.searches.mu.Lock()
	defer s.searches.mu.Unlock()
	delete(s.searches.runningCalls, callID)
}

// applyDenyRules replaces the rules of its previous call. Those from the launch stay.
func (s *Session) applyDenyRules(ctx context.Context, patterns, privatePatterns []string) error {
	denyRules := []string{}
	for _, pattern := range patterns {
		denyRules = append(denyRules, "Read(./"+pattern+")")
	}
	for _, pattern := range patterns {
		denyRules = append(denyRules, "Read(!"+pattern+")")
	}
	denyRules = append(denyRules, formatDenyRules(privatePatterns)...)
	settings := &runtimeSettings{Permissions: permissionSettings{Deny: denyRules}}
	return s.roundTrip(ctx, hostRequest{Subtype: "apply_flag_settings", Settings: settings}, nil)
}

// applyExclusions puts patterns into effect, or fails if the CLI would ignore them. s.searches.mu is held.
func (s *Session) applyExclusions(ctx context.Context, patterns []string) error {
	if err := s.applyDenyRules(ctx, patterns, s.searches.privatePatterns); err != nil {
		return err
	}
	var rules permissionRulesResult
	if err := s.roundTrip(ctx, hostRequest{Subtype: "list_permission_rules"}, &rules); err != nil {
		return err
	}
	if rules.State.ManagedOnly && len(patterns) > 0 {
		return errManagedRules
	}
	return nil
}
