package claudecli

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"slices"

	"sidenote/backend/access"
	"sidenote/backend/agent"
)

const privatePathsPrompt = "\n\nThe user has made some files private. You cannot see or change them, and a link to " +
	"one looks broken: leave a broken link as it is unless the user asks about that link."

// listPrivatePatterns returns the absolute patterns, each starting with //, of the paths that filter makes private.
// It omits a path that contains the vault, for which the CLI has no exemption; the hook alone guards that one.
func listPrivatePatterns(filter *access.Filter, vaultRoot string) (patterns []string) {
	for _, rel := range filter.ListPrivatePaths() {
		patterns = append(patterns, access.FormatAbsolutePattern(filepath.Join(vaultRoot, rel)))
	}
	for _, path := range filter.ListOutsidePrivatePaths() {
		if rel, err := filepath.Rel(path, vaultRoot); err != nil || !filepath.IsLocal(rel) {
			patterns = append(patterns, access.FormatAbsolutePattern(path))
		}
	}
	return patterns
}

// formatDenyRules returns the rules under which the CLI reads nothing that patterns match. They cover what it reads
// with no tool call: imports, and the changes to files that the model has read before.
func formatDenyRules(patterns []string) (rules []string) {
	for _, pattern := range patterns {
		rules = append(rules, "Read("+pattern+")")
	}
	return rules
}

// formatInstructionExclusions returns the globs for claudeMdExcludes: a deny rule does not cover a CLAUDE.md itself.
func formatInstructionExclusions(patterns []string) []string {
	globs := []string{}
	for _, pattern := range patterns {
		glob := "**" + globSyntax.ReplaceAllString(pattern[1:], "?")
		globs = append(globs, glob, glob+"/**")
	}
	return globs
}

// globSyntax matches what is special in claudeMdExcludes, and literal in a permission rule.
var globSyntax = regexp.MustCompile(`[(){}|!+@]`)

// loadPrivatePatterns returns the patterns that the CLI must be denied now. Those for imports cover
// the instructions that it loads at launch, and those of directories, which are absolute.
func (p *Provider) loadPrivatePatterns(ctx context.Context, directories []string) ([]string, error) {
	env, envErr := p.LoadEnvironment(ctx)
	filter, filterErr := p.vault.PrivateList().ExtendFilter(ctx, nil)
	if err := errors.Join(envErr, filterErr); err != nil {
		return nil, err
	}
	return Installation{Env: env}.listDeniedPatterns(filter, p.vault.Root(), directories), nil
}

// listDeniedPatterns is listPrivatePatterns with the results of findPrivateImports.
func (in Installation) listDeniedPatterns(filter *access.Filter, vaultRoot string, directories []string) []string {
	patterns := listPrivatePatterns(filter, vaultRoot)
	if !filter.HasPrivatePaths() {
		return patterns
	}
	for _, path := range in.findPrivateImports(filter, vaultRoot, directories) {
		patterns = append(patterns, access.FormatAbsolutePattern(path))
	}
	return patterns
}

// recordInstructionDirectories notes the directories whose instructions the CLI loads after call, if that is a Read.
func (s *Session) recordInstructionDirectories(call agent.ToolCall) {
	if call.Kind != agent.KindRead {
		return
	}
	rel, err := filepath.Rel(s.spec.directory, getOperandPath(call))
	if err != nil || !filepath.IsLocal(rel) {
		return
	}
	state := &s.searches
	state.mu.Lock()
	defer state.mu.Unlock()
	for rel = filepath.Dir(rel); rel != "."; rel = filepath.Dir(rel) {
		directory := filepath.Join(s.spec.directory, rel)
		if !slices.Contains(state.instructionDirectories, directory) && len(listInstructionFiles(directory)) > 0 {
			state.instructionDirectories = append(state.instructionDirectories, directory)
		}
	}
}

// syncPrivatePatterns gives the running CLI the deny rules that have become necessary since its launch.
func (s *Session) syncPrivatePatterns(ctx context.Context) error {
	state := &s.searches
	if state.loadPrivatePatterns == nil {
		return nil
	}
	state.mu.Lock()
	defer state.mu.Unlock()
	patterns, err := state.loadPrivatePatterns(ctx, state.instructionDirectories)
	if err != nil || slices.Equal(patterns, state.privatePatterns) {
		return err
	}
	if err := s.applyDenyRules(ctx, state.patterns, patterns); err != nil {
		return err
	}
	state.privatePatterns = patterns
	return nil
}
