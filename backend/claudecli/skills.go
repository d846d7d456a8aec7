package claudecli

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sidenote/backend/events"
)

// getSkillCallID returns the ID of the Skill call that an inline command belongs to, or "" for a slash command.
func (g *toolGate) getSkillCallID(commandID string) string {
	skillCallID, _, _ := strings.Cut(commandID, ":")
	if g.decoder.calls[skillCallID] == nil {
		return ""
	}
	return skillCallID
}

// finishInlineCommands finishes the inline shell commands that line shows to have ended. No hook marks their end,
// but a skill's text is complete before its call returns, its subagent starts or its slash command is sent.
func (g *toolGate) finishInlineCommands(line *outputLine) {
	for commandID, skillCallID := range g.inlineCommands {
		if !indicatesSkillLoaded(line, skillCallID) {
			continue
		}
		delete(g.inlineCommands, commandID)
		g.finishCall(commandID, false)
		status := events.ToolOK
		reason := g.getDenialReason(commandID)
		if reason != "" {
			status = events.ToolDenied
		}
		g.decoder.finishCall(commandID, status, reason)
	}
}

func indicatesSkillLoaded(line *outputLine, skillCallID string) bool {
	callbackID := line.Request.CallbackID
	if skillCallID == "" {
		return line.Subtype == "init" || line.Subtype == "task_started" || callbackID == beforeToolCallback
	}
	return line.ParentCallID == skillCallID || line.Subtype == "task_started" && line.ToolUseID == skillCallID ||
		isAfterCallback(callbackID) && line.Request.ToolUseID == skillCallID
}

// supportFiles locates the files that the CLI tells the model to read: installed skills, and saved tool output.
type supportFiles struct {
	configDirectories []string // those from which the CLI loads skills
	outputDirectory   string   // where the CLI saves this session's long tool results; empty if unknown
}

func newSupportFiles(configDirectories []string, transcriptPath string) supportFiles {
	files := supportFiles{configDirectories: configDirectories}
	if sessionDirectory, ok := strings.CutSuffix(transcriptPath, ".jsonl"); ok {
		files.outputDirectory = filepath.Join(sessionDirectory, "tool-results")
	}
	return files
}

// containsPath reports whether path, with symbolic links resolved, is a support file. Dot-files do not count.
func (files supportFiles) containsPath(path string) bool {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	if files.outputDirectory != "" && isVisibleDescendant(path, files.outputDirectory) {
		return true
	}
	for _, root := range files.configDirectories {
		skills, _ := os.ReadDir(filepath.Join(root, "skills")) // it is usually absent
		for _, skill := range skills {
			directory := filepath.Join(root, "skills", skill.Name())
			if isSkillDirectory(directory) && isVisibleDescendant(path, directory) {
				return true
			}
		}
		if isVisibleDescendant(path, filepath.Join(root, "plugins")) && hasSkillAncestor(path) {
			return true
		}
	}
	return false
}

// listDirectories returns the directories of the support files, for a sandboxed command. Some may not exist.
func (files supportFiles) listDirectories() (directories []string) {
	if files.outputDirectory != "" {
		directories = append(directories, files.outputDirectory)
	}
	for _, root := range files.configDirectories {
		for _, pattern := range []string{"skills/*/SKILL.md", "plugins/cache/*/*/*/skills/*/SKILL.md"} {
			matches, _ := fs.Glob(os.DirFS(root), pattern) // the patterns are well formed
			for _, match := range matches {
				directories = append(directories, filepath.Join(root, filepath.Dir(match)))
			}
		}
	}
	return directories
}

// isVisibleDescendant reports whether resolvedPath is directory, or is below it with no dot-file in between.
func isVisibleDescendant(resolvedPath, directory string) bool {
	directory, err := filepath.EvalSymlinks(directory)
	if err != nil {
		return false
	}
	relativePath, err := filepath.Rel(directory, resolvedPath)
	return err == nil && (relativePath == "." || !strings.Contains("/"+filepath.ToSlash(relativePath), "/."))
}

func isSkillDirectory(directory string) bool {
	_, err := os.Stat(filepath.Join(directory, "SKILL.md"))
	return err == nil
}

// hasSkillAncestor reports whether path is, or lies in, a plugin's skills/NAME.
func hasSkillAncestor(path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if filepath.Base(filepath.Dir(path)) == "skills" && isSkillDirectory(path) {
			return true
		}
	}
	return false
}
