// Package bench measures Sidenote and its baselines in one run, and prints the ratios.
package bench

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sidenote/backend/note"
	"sidenote/test/harness"

	"github.com/gofrs/flock"
)

// A Corpus is a vault on disk.
type Corpus struct {
	Name, Dir string
	Notes     map[string]string // text by path
}

// CreateCorpus returns a vault of count notes. They are those of LoadSourceCorpora, copied into numbered directories,
// each with a unique line. The caller may modify the vault.
func CreateCorpus(t testing.TB, count int) Corpus {
	notes, directoryName := copySourceNotes(t, count)
	return Corpus{fmt.Sprintf("%d notes", count), CreateCachedDir(t, directoryName, notes), notes}
}

// copySourceNotes returns the notes of CreateCorpus, and a name for their directory in the cache.
func copySourceNotes(t testing.TB, count int) (notes map[string]string, directoryName string) {
	pool := map[string]string{}
	var sourceNames strings.Builder
	for _, c := range LoadSourceCorpora(t) {
		sourceNames.WriteString("-" + c.Name)
		for name, text := range c.Notes {
			pool[c.Name+"/"+name] = text
		}
	}
	origin := sourceNames.String()
	names := slices.Sorted(maps.Keys(pool))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	notes = make(map[string]string, count)
	for i := range count {
		name := names[i%len(names)]
		notes[fmt.Sprintf("%03d/%s", i/len(names), name)] = fmt.Sprintf("%s\nserial%dq\n", pool[name], i)
	}
	return notes, fmt.Sprint(count, origin)
}

// LoadSourceCorpora returns the vaults, as directories or .tar.gz archives, in the directory that SIDENOTE_VAULTS
// names. If it is unset, it returns one generated vault. The caller must not modify them.
func LoadSourceCorpora(t testing.TB) (corpora []Corpus) {
	directory := os.Getenv("SIDENOTE_VAULTS")
	if directory == "" {
		notes := generateNotes(2500)
		return []Corpus{{"generated", CreateCachedDir(t, "generated", notes), notes}}
	}
	entries, err := os.ReadDir(directory)
	for _, entry := range entries {
		name, isArchive := strings.CutSuffix(entry.Name(), ".tar.gz")
		dir := filepath.Join(directory, entry.Name())
		if isArchive {
			dir = extractArchive(t, dir)
		} else if !entry.IsDir() {
			continue
		}
		corpora = append(corpora, Corpus{name, dir, readNotes(t, dir)})
	}
	if len(corpora) == 0 {
		t.Fatalf("SIDENOTE_VAULTS: no vault in %s: %v", directory, err)
	}
	return corpora
}

func extractArchive(t testing.TB, archive string) string {
	dir := t.TempDir()
	out, err := exec.Command("tar", "-xzf", archive, "-C", dir, "--strip-components=1").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

func readNotes(t testing.TB, dir string) map[string]string {
	notes := map[string]string{}
	harness.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() && note.IsNote(name) && !strings.Contains("/"+name, "/.") {
			notes[name] = harness.ReadFile(t, dir, name)
		}
		return err
	}))
	return notes
}

// CreateCachedDir returns a directory that contains exactly files. It persists between runs in the user's cache
// directory, under sidenote-bench, and only files that differ are rewritten. Another process that requests the same
// name blocks until this one exits.
func CreateCachedDir(t testing.TB, name string, files map[string]string) string {
	cache, err := os.UserCacheDir()
	harness.Must(t, err)
	dir := filepath.Join(cache, "sidenote-bench", name)
	harness.Must(t, os.MkdirAll(dir, 0o755))
	lock, _ := cacheLocks.LoadOrStore(dir, flock.New(dir+".lock"))
	harness.Must(t, lock.(*flock.Flock).Lock())

	missing := maps.Clone(files)
	directories := map[string]bool{".": true}
	for name := range files {
		for directory := path.Dir(name); !directories[directory]; directory = path.Dir(directory) {
			directories[directory] = true
		}
	}
	harness.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() && directories[name] {
			return err
		}
		text, isExpected := files[name]
		info, err := d.Info()
		if err == nil && isExpected && info.Size() == int64(len(text)) && info.ModTime().Equal(pristineModTime) {
			delete(missing, name)
			return nil
		}
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil || !d.IsDir() {
			return err
		}
		return fs.SkipDir
	}))
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		harness.WriteFile(t, dir, name, files[name])
		harness.Must(t, os.Chtimes(filepath.Join(dir, name), pristineModTime, pristineModTime))
	}
	if len(missing) > 0 {
		time.Sleep(2 * time.Second) // the vault rereads a file younger than this on each scan
	}
	return dir
}

var (
	cacheLocks      sync.Map
	pristineModTime = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC) // the mtime of an unmodified cached file
)

// generateNotes returns count notes with properties, tags and links. Their words, some Chinese, have Zipf frequencies.
func generateNotes(count int) map[string]string {
	random := rand.New(rand.NewPCG(2, 2))
	words := make([]string, 30_000)
	for i := range words {
		for range 2 + random.IntN(3) {
			if i%5 == 4 {
				words[i] += string(rune(0x4e00 + random.IntN(2000)))
			} else {
				words[i] += string([]byte{"bcdfghklmnprstvw"[random.IntN(16)], "aeiou"[random.IntN(5)]})
			}
		}
	}
	zipf := rand.NewZipf(random, 1.1, 2, uint64(len(words)-1))
	buildTitle := func(i int) string { return words[i] + " " + words[i+count] }
	notes := map[string]string{}
	for i := range count {
		var text strings.Builder
		fmt.Fprintf(&text, "---\ntype: %s\ntags:\n  - %s\nup: \"[[%s]]\"\n---\n", words[i%7], words[zipf.Uint64()],
			buildTitle(i/10))
		for range 1 + random.IntN(12) {
			for range 10 + random.IntN(50) {
				text.WriteString(words[zipf.Uint64()] + " ")
			}
			fmt.Fprintf(&text, "[[%s]].\n\n", buildTitle(random.IntN(count)))
		}
		notes[words[i%40]+"/"+buildTitle(i)+".md"] = text.String()
	}
	return notes
}
