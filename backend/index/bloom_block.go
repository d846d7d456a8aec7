package index

import (
	"iter"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"unique"
)

// A bloomBlock holds up to 64 files of similar size, and a Bloom filter of each file's n-grams.
// The filters are bit-sliced, with one bit per file in every word of grams, so one memory
// read excludes most of the block.
type bloomBlock struct {
	size        int    // each filter has 1<<size bits
	used, notes uint64 // bit sets of the occupied positions, and of those that hold a note
	withTasks   uint64 // the notes that have a task
	inTaskTable uint64 // those of withTasks that the taskTable has
	grams       []uint64
	files       [64]*File
	byteMasks   [64]uint64 // of each file's names and path

	visibility atomic.Pointer[blockVisibility] // cached by View.selectVisible until a file is added
}

// blockVisibility is the bit set of the files of a block that the views with one key contain.
type blockVisibility struct {
	key unique.Handle[string]
	set uint64
}

// A slot is a block's index times 64, plus a position in that block.
type slot int32

type blockList struct {
	all  []*bloomBlock
	free [maxFilterSize + 1][]slot
}

func (s *blockList) getFile(n slot) *File { return s.all[n/64].files[n%64] }

func (s *blockList) putFile(f *File, isNote bool) slot {
	size := 0 // an attachment needs no filter
	if isNote {
		size = chooseFilterSize(f.getSearchText())
	}
	if len(s.free[size]) == 0 {
		for position := 63; position >= 0; position-- {
			s.free[size] = append(s.free[size], slot(len(s.all)*64+position))
		}
		s.all = append(s.all, &bloomBlock{size: size, grams: make([]uint64, 1<<size)})
	}
	last := len(s.free[size]) - 1
	n := s.free[size][last]
	s.free[size] = s.free[size][:last]

	block := s.all[n/64]
	bit := uint64(1) << (n % 64)
	block.files[n%64] = f
	block.byteMasks[n%64] = computeByteMask(f.getPart(pathPart)) | computeByteMask(f.getPart(labelsPart))
	block.used |= bit
	block.visibility.Store(nil)
	if isNote {
		block.notes |= bit
		block.setFilter(f, bit)
	}
	if f.hasTask(AllTasks) {
		block.withTasks |= bit
	}
	return n
}

func (s *blockList) removeFile(n slot) {
	block := s.all[n/64]
	bit := uint64(1) << (n % 64)
	block.files[n%64] = nil
	block.used &^= bit
	block.notes &^= bit
	block.withTasks &^= bit
	block.inTaskTable &^= bit
	for i := range block.grams {
		block.grams[i] &^= bit
	}
	s.free[block.size] = append(s.free[block.size], n)
}

// runParallel calls work once on each of up to GOMAXPROCS goroutines. Together their sequences yield each block once.
func (s *blockList) runParallel(work func(iter.Seq[*bloomBlock])) {
	const batchSize = 4
	var next atomic.Int64
	assigned := func(yield func(*bloomBlock) bool) {
		for {
			start := int(next.Add(batchSize)) - batchSize
			if start >= len(s.all) {
				return
			}
			for _, block := range s.all[start:min(start+batchSize, len(s.all))] {
				if !yield(block) {
					return
				}
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(s.all)/batchSize) {
		workers.Go(func() { work(assigned) })
	}
	work(assigned)
	workers.Wait()
}

// selectFiles yields the files whose bits are in set.
func (block *bloomBlock) selectFiles(set uint64) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for rest := set; rest != 0; rest &= rest - 1 {
			if !yield(block.files[bits.TrailingZeros64(rest)]) {
				return
			}
		}
	}
}

// computeByteMask returns a Bloom filter of the single bytes of text, for fuzzy name matching.
func computeByteMask(text string) (set uint64) {
	for i := range len(text) {
		set |= 1 << (text[i] % 64)
	}
	return set
}
