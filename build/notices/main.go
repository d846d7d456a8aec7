// Notices prints the licence of everything that is built into Sidenote, on any system.
// Run it from the root of the checkout, after the page's packages are installed.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// notices holds the components that have each licence text.
type notices map[string][]string

func main() {
	all := notices{}
	err := errors.Join(
		all.addGoModules("linux"), all.addGoModules("darwin"), all.addGoModules("windows"),
		all.addNPMPackages("frontend"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(all)
}

func (n notices) String() string {
	var sections []string
	for text, components := range n {
		slices.Sort(components)
		sections = append(sections, strings.Join(slices.Compact(components), "\n")+"\n\n"+text+"\n")
	}
	slices.Sort(sections)
	const heading = "Sidenote holds the following work by others, each under the licence below its name.\n" +
		"The source of each is published under that name and version, as a Go module or an npm package.\n"
	return strings.Join(slices.Insert(sections, 0, heading), "\n"+strings.Repeat("-", 78)+"\n")
}

var licenceNamePattern = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents|ofl)([-_.].*)?$`)

// addLicenceFiles records for component the licence files that are directly in dirs.
func (n notices) addLicenceFiles(component string, dirs ...string) (found bool, err error) {
	for _, dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return false, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceNamePattern.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return false, err
			}
			text := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
			n[text] = append(n[text], component)
			found = true
		}
	}
	return found, nil
}

// addGoModules searches from each linked package's directory up to its module's, since modules embed others' code.
func (n notices) addGoModules(goos string) error {
	const format = `{{if .Standard}}Go	{{.Root}}	{{.Root}}` +
		`{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Version}}	{{.Module.Dir}}	{{.Dir}}{{end}}`
	list := exec.Command("go", "list", "-e", "-deps", "-tags", "production,webkit2_41", "-f", format, ".")
	list.Env = append(os.Environ(), "GOOS="+goos, "CGO_ENABLED=1")
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return fmt.Errorf("go list for %s: %w", goos, err)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		component, root, dirs := fields[0], fields[1], fields[2:]
		for len(dirs[0]) > len(root) {
			dirs = slices.Insert(dirs, 0, filepath.Dir(dirs[0]))
		}
		if component == "Go" {
			dirs = append(dirs, filepath.Dir(root)) // Homebrew keeps it there
		}
		if found, err := n.addLicenceFiles(component, dirs...); !found {
			return errors.Join(fmt.Errorf("%s has no licence file", component), err)
		}
	}
	return nil
}

// addNPMPackages covers the packages that the lock file does not mark as for development only.
func (n notices) addNPMPackages(project string) error {
	var lock struct {
		Packages map[string]struct {
			Version, License           string
			Dev, DevOptional, Optional bool
		}
	}
	data, err := os.ReadFile(filepath.Join(project, "package-lock.json"))
	if err == nil {
		err = json.Unmarshal(data, &lock)
	}
	if err != nil {
		return err
	}
	for _, dir := range slices.Sorted(maps.Keys(lock.Packages)) {
		p := lock.Packages[dir]
		if dir == "" || p.Dev || p.DevOptional {
			continue
		}
		names := strings.Split(dir, "node_modules/")
		component := names[len(names)-1] + " " + p.Version
		found, err := n.addLicenceFiles(component, filepath.Join(project, dir))
		switch {
		case found, p.Optional && errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case p.License == "":
			return fmt.Errorf("%s names no licence", component)
		default:
			text := "Licensed under " + p.License + ", by its package.json; it holds no licence file."
			n[text] = append(n[text], component)
		}
	}
	return nil
}
