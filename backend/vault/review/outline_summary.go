package review

import (
	"slices"
	"sync"

	"sidenote/backend/hunk"
	"sidenote/backend/vault/journal"
)

const (
	maxCachedSummaries = 50_000
	// summaryBatchSize is the number of old versions that are read before their successors. The history caches
	// one pack, so alternating between the two would decompress a pack for each read.
	summaryBatchSize = 256
)

// summaryCache holds a fileSummary for each diff key, so that an outline is cheap to load again.
type summaryCache struct {
	mu    sync.Mutex
	byKey map[string]fileSummary
}

type fileSummary struct {
	hunk.EditSummary
	isWhole bool // see scopedFile.splitHunks
}

func (c *summaryCache) getSummary(key string) (summary fileSummary, isCached bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	summary, isCached = c.byKey[key]
	return summary, isCached
}

func (c *summaryCache) putSummary(key string, summary fileSummary) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil || len(c.byKey) >= maxCachedSummaries {
		c.byKey = map[string]fileSummary{}
	}
	c.byKey[key] = summary
}

// summarizeFiles returns the OutlineFile of each of files, with the fields that depend on its text.
func (rv *Reviewer) summarizeFiles(files []scopedFile) []OutlineFile {
	var uncached []*scopedFile
	for i := range files {
		file := &files[i]
		file.Version = file.getDiffKey()
		if file.Op == journal.OpDeleted { // deletions are alike, whatever the text
			file.setSummary(fileSummary{isWhole: true})
		} else if summary, isCached := rv.summaries.getSummary(file.Version); isCached {
			file.setSummary(summary)
		} else {
			uncached = append(uncached, file)
		}
	}
	for batch := range slices.Chunk(uncached, summaryBatchSize) {
		oldTexts := make([]string, len(batch))
		for i, file := range batch {
			oldTexts[i] = rv.readText(file.before)
		}
		for i, file := range batch {
			hunks, isWhole := file.splitHunks(oldTexts[i], rv.readText(file.after))
			summary := fileSummary{hunk.Summarize(hunks), isWhole}
			file.setSummary(summary)
			if file.marks == nil || isWhole { // two different subsets of the marks can have one key
				rv.summaries.putSummary(file.Version, summary)
			}
		}
	}
	outlineFiles := make([]OutlineFile, len(files))
	for i, file := range files {
		outlineFiles[i] = file.OutlineFile
	}
	return outlineFiles
}

func (f *scopedFile) setSummary(summary fileSummary) {
	f.summary = summary.EditSummary
	f.IsWholeTurn = summary.isWhole && f.isTurnStart && !f.HasOtherTurns
}
