package sandbox

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// seatbeltPreamble allows what a command-line program needs to start. It allows no socket, and no service that acts
// for its client, such as Launch Services or the keychain. Sysctls are listed because kern.procargs2 would return
// another process's environment.
const seatbeltPreamble = `(version 1)
(deny default)
(deny process-info* file-link)
(allow process-exec process-fork ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name-prefix "kern.max") (sysctl-name-prefix "sysctl.proc_") (sysctl-name "kern.version")
  (sysctl-name "kern.hostname") (sysctl-name "kern.argmax") (sysctl-name "kern.ngroups")
  (sysctl-name "kern.usrstack64") (sysctl-name "kern.secure_kernel") (sysctl-name "vm.loadavg"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow file-read-metadata (literal "/dev") (literal "/dev/stdin") (literal "/dev/stdout") (literal "/dev/stderr"))
`

var seatbeltActions = map[ruleKind]string{
	allowRead:  "allow file-read*",
	allowWrite: "allow file-read* file-write*",
	denyWrite:  "deny file-write*",
	denyAll:    "deny file-read* file-write*",
}

// formatSeatbeltProfile returns the profile for sandbox-exec, in which the last rule that matches a path wins.
func formatSeatbeltProfile(rules []rule, root, scratchPath string) string {
	var profile strings.Builder
	profile.WriteString(seatbeltPreamble)
	addRule := func(action, filter, rulePath string) {
		fmt.Fprintf(&profile, "(%s (%s \"%s\"))\n", action, filter, seatbeltEscaper.Replace(rulePath))
	}
	traversed := map[string]bool{} // resolving a path reads the metadata of each component
	for _, r := range append(slices.Clip(rules), rule{path: scratchPath, kind: allowWrite}) {
		if r.kind != keepSymlink {
			addRule(seatbeltActions[r.kind], "subpath", r.path)
		}
		for ancestor := r.path; !traversed[ancestor]; ancestor = path.Dir(ancestor) {
			traversed[ancestor] = true
		}
	}
	for _, ancestor := range slices.Sorted(maps.Keys(traversed)) {
		addRule("allow file-read-metadata", "literal", ancestor)
	}
	for _, directory := range append(listPinnedDirectories(rules, root), root, scratchPath) {
		addRule("deny file-write-unlink", "literal", directory)
	}
	return profile.String()
}

var seatbeltEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
