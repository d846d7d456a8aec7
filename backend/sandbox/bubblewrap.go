package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	scratchMountPoint = "/tmp"
	seccompDescriptor = "9"
)

// isolationFlags exist from bubblewrap 0.5. With --as-pid-1 the kernel kills every other process before bubblewrap
// exits, and no process in the sandbox holds the original environment.
var isolationFlags = []string{
	"--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1",
	"--seccomp", seccompDescriptor, "--clearenv", "--proc", "/proc", "--dev", "/dev",
}

// initCommand is process 1, which ignores most signals and so cannot be the command itself.
var initCommand = []string{"--", "/bin/sh", "-c", `"$@"; exit`, "sh"}

// buildBubblewrapArguments returns a command line that lacks only the confined command.
func (s *Sandbox) buildBubblewrapArguments(rules []rule, root string) ([]string, error) {
	args := append([]string{s.program}, isolationFlags...)
	for _, entry := range s.buildEnv(scratchMountPoint) {
		name, value, _ := strings.Cut(entry, "=")
		args = append(args, "--setenv", name, value)
	}
	args = append(args, "--bind", s.getScratchPath(), scratchMountPoint)
	guards, err := s.guardMountPoints(rules)
	return slices.Concat(args, formatMounts(slices.Concat(guards, rules), root), initCommand), err
}

// guardMountPoints returns a mask for each child of scratchMountPoint that has mounts at or below it. Otherwise their
// mount points would be in the scratch directory, where a command could replace them with symbolic links.
func (s *Sandbox) guardMountPoints(rules []rule) (guards []rule, err error) {
	for _, r := range rules {
		relativePath, isInScratch := strings.CutPrefix(r.path, scratchMountPoint+"/")
		name, _, _ := strings.Cut(relativePath, "/")
		guard := rule{path: scratchMountPoint + "/" + name, kind: denyAll, fileType: fs.ModeDir}
		if !isInScratch || slices.Contains(guards, guard) || r.path == guard.path && r.kind == keepSymlink {
			continue
		}
		mountPoint := filepath.Join(s.getScratchPath(), name)
		if info, statErr := os.Lstat(mountPoint); statErr == nil && !info.IsDir() {
			if err := os.Remove(mountPoint); err != nil {
				return nil, err
			}
		}
		if r.path != guard.path {
			guards = append(guards, guard)
		}
	}
	return guards, nil
}

// formatMounts returns the arguments that enforce rules.
func formatMounts(rules []rule, root string) (args []string) {
	emptyDirectories := []string{"/"} // they stay writable until the mount points in them exist
	for i, r := range rules {
		isBelow := func(later rule) bool { return isWithin(later.path, r.path) }
		emptyDirectories = slices.DeleteFunc(emptyDirectories, func(path string) bool { return path == r.path })
		switch {
		case r.fileType == fs.ModeSymlink: // a mount would follow it
		case r.kind == keepSymlink:
			args = append(args, "--symlink", r.linkTarget, r.path)
		case r.kind == allowWrite:
			args = append(args, formatPins(listPinnedDirectories(rules, root), root)...)
			args = append(args, "--bind", r.path, r.path)
		case r.kind != denyAll:
			args = append(args, "--ro-bind-try", r.path, r.path)
		case r.fileType == fs.ModeDir && !slices.ContainsFunc(rules[i+1:], isBelow):
			// Each remount parses the whole mount table, so it is cheaper now than at the end.
			args = append(args, "--tmpfs", r.path, "--remount-ro", r.path)
		case r.fileType == fs.ModeDir:
			args = append(args, "--tmpfs", r.path)
			emptyDirectories = append(emptyDirectories, r.path)
		default:
			args = append(args, "--ro-bind", os.DevNull, r.path) // opening it fails, since the mount is nodev
		}
	}
	for _, path := range emptyDirectories {
		args = append(args, "--remount-ro", path)
	}
	return args
}

// formatPins mounts over each of directories in a copy of root, which the writable mount of root then covers. Linux
// refuses to rename a directory that is a mount point anywhere in the namespace. Unlike a mount in the visible copy,
// this one does not make a rename into the directory fail with EXDEV.
func formatPins(directories []string, root string) []string {
	if len(directories) == 0 {
		return nil
	}
	args := []string{"--ro-bind", root, root}
	for _, directory := range directories {
		args = append(args, "--tmpfs", directory)
	}
	return args
}
