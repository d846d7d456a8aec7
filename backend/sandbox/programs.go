package sandbox

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"sidenote/backend/process"
)

// systemDirectories hold the system's programs, libraries and configuration, by GOOS.
var systemDirectories = map[string][]string{
	"linux": {"/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/var/cache/fontconfig"},
	"darwin": {
		"/usr", "/etc", "/bin", "/sbin", "/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes",
		"/Library/Apple", "/Library/Developer/CommandLineTools", "/Library/Frameworks", "/Library/Fonts",
		"/Applications/Xcode.app", "/var/select", "/var/db/timezone", "/var/db/xcode_select_link", "/nix/store",
	},
}

var (
	// libraryEntries are the siblings of a bin directory that hold code. The directory that contains them is not
	// exposed, since it may also hold keys, as ~/.cargo does.
	libraryEntries = []string{"lib", "lib64", "libexec", "pyvenv.cfg"}
	// packageEntries are the further siblings in an installation of its own. In ~/.local, share is the user's data.
	packageEntries = []string{"include", "share", "Cellar", "Frameworks", "opt"}
	// toolchainEntries are the siblings that a toolchain needs, by the name of its program. The first identifies it.
	toolchainEntries = map[string][]string{
		"go": {"go.env", "VERSION", "src", "pkg"}, "java": {"release", "conf"}, "volta": {"tools"},
	}
	// versionManagerEntries are the siblings of the shims directory of pyenv, rbenv, asdf and their like.
	versionManagerEntries = []string{
		"bin", "libexec", "plugins", "versions", "version", "installs", "pyenv.d", "rbenv.d",
	}
)

// programCache holds the rules that make the programs on PATH work, until one of its directories changes.
type programCache struct {
	modTimes []time.Time
	rules    []rule
}

func (c *programCache) listRules(env process.Env) []rule {
	directories := slices.DeleteFunc(filepath.SplitList(env.Get("PATH")), func(directory string) bool {
		return !filepath.IsAbs(directory)
	})
	modTimes := make([]time.Time, len(directories))
	for i, directory := range directories {
		if info, err := os.Stat(directory); err == nil {
			modTimes[i] = info.ModTime()
		}
	}
	if c.rules == nil || !slices.EqualFunc(modTimes, c.modTimes, time.Time.Equal) {
		c.modTimes = modTimes
		c.rules = listProgramRules(env, directories)
	}
	return c.rules
}

// programFinder collects the paths that programs need. It skips whatever cannot be read, as the shell would.
type programFinder struct {
	env         process.Env
	home        string
	systemPaths map[string]bool
	visited     map[string]bool // programs and installations
	rules       []rule
}

func listProgramRules(env process.Env, directories []string) []rule {
	f := &programFinder{env: env, systemPaths: map[string]bool{}, visited: map[string]bool{}}
	f.home = f.resolvePath(env.Get("HOME"))
	for _, directory := range systemDirectories[runtime.GOOS] {
		if resolved := f.exposePath(directory); resolved != "" {
			f.systemPaths[resolved] = true
		}
	}
	for _, directory := range directories {
		f.addSearchDirectory(directory)
	}
	f.addProgram(env.Get("SHELL"))
	return removeRedundantRules(f.rules)
}

// addSearchDirectory exposes a directory of PATH, and what its programs resolve to.
func (f *programFinder) addSearchDirectory(directory string) {
	directory = f.exposePath(directory)
	if directory == "" || f.visited[directory] {
		return
	}
	f.visited[directory] = true
	isSystem := hasAncestorIn(f.systemPaths, directory)
	if isSystem && !isWithin(directory, "/usr/local") {
		return // the system's packages install nothing elsewhere
	}
	if filepath.Base(directory) == "shims" {
		f.exposeEntries(filepath.Dir(directory), versionManagerEntries)
		f.exposePath(filepath.Join(f.home, ".tool-versions"))
	}
	entries, _ := os.ReadDir(directory) // without a listing, only the directory itself is exposed
	for _, entry := range entries {
		if !entry.IsDir() && (!isSystem || entry.Type() == fs.ModeSymlink) {
			f.addProgram(filepath.Join(directory, entry.Name()))
		}
	}
}

// addProgram exposes the executable at path, its package and its interpreter.
func (f *programFinder) addProgram(path string) {
	if f.visited[path] {
		return
	}
	f.visited[path] = true
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return
	}
	f.addInstallation(path) // a virtual environment's python is a link that leads out of it
	path = f.exposePath(path)
	if path == "" || hasAncestorIn(f.systemPaths, path) {
		return
	}
	f.addInstallation(path)
	if before, _, isPackage := strings.Cut(path, "/node_modules/"); isPackage {
		f.exposePath(before + "/node_modules")
	}
	if filepath.Base(path) == "rustup" {
		rustupHome := cmp.Or(f.env.Get("RUSTUP_HOME"), filepath.Join(f.home, ".rustup"))
		f.exposeEntries(rustupHome, []string{"toolchains", "settings.toml", "update-hashes", "downloads", "tmp"})
	}
	f.addProgram(readInterpreter(path))
}

// addInstallation exposes the code that is installed with the program at path, if that is in a bin directory.
func (f *programFinder) addInstallation(path string) {
	directory := filepath.Dir(path)
	prefix := filepath.Dir(directory)
	isBin := slices.Contains([]string{"bin", "sbin", "libexec"}, filepath.Base(directory))
	if !isBin || isWithin(f.home, prefix) {
		return
	}
	if entries := toolchainEntries[filepath.Base(path)]; entries != nil {
		if f.resolvePath(filepath.Join(prefix, entries[0])) != "" {
			f.exposeEntries(prefix, entries)
		}
	}
	if f.visited[prefix] {
		return
	}
	f.visited[prefix] = true
	f.exposePath(directory)
	f.exposeEntries(prefix, libraryEntries)
	if filepath.Base(prefix) != ".local" {
		f.exposeEntries(prefix, packageEntries)
	}
}

func (f *programFinder) exposeEntries(directory string, names []string) {
	for _, name := range names {
		f.exposePath(filepath.Join(directory, name))
	}
}

// exposePath makes path readable and returns its resolved form, unless it is missing or contains the home directory.
func (f *programFinder) exposePath(path string) string {
	path = f.resolvePath(path)
	if path == "" || path == "/" || isWithin(f.home, path) && !slices.Contains(systemDirectories[runtime.GOOS], path) {
		return ""
	}
	f.rules = append(f.rules, rule{path: path, kind: allowRead})
	return path
}

// resolvePath is filepath.EvalSymlinks, and adds a rule for each link that it follows. It returns "" on any error.
func (f *programFinder) resolvePath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(path) {
		return ""
	}
	if resolved != path {
		f.addSymlinks("/", path)
	}
	return resolved
}

// addSymlinks adds a rule for each link on the way from directory to path, which is known to have no cycle.
// It returns the resolved path.
func (f *programFinder) addSymlinks(directory, path string) string {
	if filepath.IsAbs(path) {
		directory = "/"
	}
	for name := range strings.SplitSeq(path, "/") {
		next := filepath.Join(directory, name)
		if target, err := os.Readlink(next); err == nil {
			f.rules = append(f.rules, rule{path: next, kind: keepSymlink, linkTarget: target})
			next = f.addSymlinks(directory, target)
		}
		directory = next
	}
	return directory
}

// readInterpreter returns the program in the #! line of the script at path, or "".
func readInterpreter(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, 256) // Linux reads no more
	count, _ := file.Read(head)
	line, _, _ := bytes.Cut(head[:count], []byte("\n"))
	line, isScript := bytes.CutPrefix(line, []byte("#!"))
	words := strings.Fields(string(line))
	if !isScript || len(words) == 0 {
		return ""
	}
	return words[0]
}
