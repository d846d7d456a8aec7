package index

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
)

// RankOptions says which matches a Ranking retains, and in which order.
type RankOptions struct {
	Limit int // the maximum number of matches to retain
	Order Order

	Exclusions       Exclusions
	IncludesExcluded bool   // rank the excluded matches too, besides counting them
	OmittedPath      string // a file that is neither ranked nor counted
}

// Ranking counts matches and retains the best ones.
type Ranking struct {
	RankOptions
	Total         int
	ExcludedCount int // the matches among Exclusions; Total has them only with IncludesExcluded

	best      []scoredFile
	undecided []*File // see Query.FinishSearch

	// Once there are more than Limit matches, cutoff is the best that was dropped, and minScore a lower bound on the
	// scores that need to be exact.
	cutoff   *File
	minScore float64
}

type scoredFile struct {
	file  *File
	score float64
}

// addMatch counts f, unless score is 0.
func (r *Ranking) addMatch(f *File, score float64) {
	if score == 0 || r.OmittedPath != "" && f.Path == r.OmittedPath {
		return
	}
	if score == undecidedScore {
		r.undecided = append(r.undecided, f)
		return
	}
	if !r.Exclusions.IsEmpty() && r.Exclusions.containsFile(f) {
		r.ExcludedCount++
		if !r.IncludesExcluded {
			return
		}
	}
	r.Total++
	r.retainIfBest(scoredFile{f, score})
}

func (r *Ranking) retainIfBest(s scoredFile) {
	if r.Order.isByScore() && s.score < r.minScore {
		return
	}
	if !r.Order.isByScore() && r.cutoff != nil && r.Order.compareFiles(s.file, r.cutoff) > 0 {
		return
	}
	r.best = append(r.best, s)
	if len(r.best)/2 > r.Limit+16 {
		r.trimToLimit()
	}
}

func (r *Ranking) trimToLimit() {
	slices.SortFunc(r.best, func(a, b scoredFile) int {
		order := cmp.Compare(b.score, a.score)
		if !r.Order.isByScore() {
			order = r.Order.compareFiles(a.file, b.file)
		}
		if order != 0 {
			return order
		}
		return cmp.Or(len(a.file.Path)-len(b.file.Path), strings.Compare(a.file.Path, b.file.Path))
	})
	if len(r.best) <= r.Limit {
		return
	}
	r.cutoff = r.best[r.Limit].file
	r.minScore = r.best[r.Limit].score
	if !r.Order.isByScore() {
		r.minScore = math.Inf(1)
	}
	r.best = r.best[:r.Limit]
}

// Merge adds the matches of another ranking with the same options.
func (r *Ranking) Merge(other *Ranking) {
	for _, s := range other.best {
		r.retainIfBest(s)
	}
	r.Total += other.Total
	r.ExcludedCount += other.ExcludedCount
	r.undecided = append(r.undecided, other.undecided...)
}

// Files returns the best matches, the best first.
func (r *Ranking) Files() []*File {
	r.trimToLimit()
	files := make([]*File, len(r.best))
	for i, s := range r.best {
		files[i] = s.file
	}
	return files
}

// A scoreFunc returns 0 for a file that does not match. A score that cannot reach minScore need not be exact.
type scoreFunc func(f *File, minScore float64) float64

// rankFiles scores the files that selectCandidates returns for each block, on all cores.
func (v View) rankFiles(limit int, selectCandidates func(*bloomBlock) uint64, score scoreFunc) *Ranking {
	return v.rankWithOptions(RankOptions{Limit: limit}, selectCandidates, score)
}

func (v View) rankWithOptions(
	options RankOptions, selectCandidates func(*bloomBlock) uint64, score scoreFunc,
) *Ranking {
	merged := &Ranking{RankOptions: options}
	var mu sync.Mutex
	v.index.blocks.runParallel(func(assigned iter.Seq[*bloomBlock]) {
		local := &Ranking{RankOptions: options}
		for block := range assigned {
			set := selectCandidates(block)
			if set != 0 && v.isCached() {
				set &= v.selectVisible(block)
			}
			for f := range block.selectFiles(set) {
				if s := score(f, local.minScore); s != 0 && (v.isCached() || v.contains(f)) {
					local.addMatch(f, s)
				}
			}
		}
		mu.Lock()
		defer mu.Unlock()
		merged.Merge(local)
	})
	return merged
}
