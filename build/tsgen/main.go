// Tsgen writes the page's view of Go: the event types in events.gen.ts, and in
// api.gen.ts the methods of the desktop services with every other type that they reach.
// Run it from the root of the checkout.
package main

import (
	"errors"
	"go/types"
	"log"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/packages"
)

func main() {
	if err := writeGeneratedFiles(); err != nil {
		log.Fatal("tsgen: ", err)
	}
}

func writeGeneratedFiles() error {
	files, err := generateFiles(".")
	for path, text := range files {
		err = errors.Join(err, os.WriteFile(path, []byte(text), 0o644))
	}
	return err
}

// generateFiles returns, by path, the content of each generated file of the checkout at root.
func generateFiles(root string) (map[string]string, error) {
	// Loading syntax keeps the parameter names. Every package is loaded, because one that is imported only indirectly
	// has no constants in its scope, and its enumerations would become plain strings.
	config := &packages.Config{Mode: packages.LoadSyntax, Dir: root}
	loaded, err := packages.Load(config, "./backend/...")
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, errors.New("the Go code does not compile")
	}
	byName := map[string]*types.Package{}
	for _, p := range loaded {
		byName[p.Name] = p.Types
	}
	events, api, err := generateTypeScript(byName["events"], byName["desktop"])
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(root, "frontend", "src", "bridge")
	return map[string]string{
		filepath.Join(dir, "events.gen.ts"): events,
		filepath.Join(dir, "api.gen.ts"):    api,
	}, nil
}
