package events

import (
	"bufio"
	"bytes"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
)

// lineIndex holds the offset and the event type of each line of a log. It is built without decoding the lines.
type lineIndex struct {
	lines           []indexedLine
	promptPositions []int // the position at which each turn starts
	maxVersion      int   // the highest format version of any Prompt
}

type indexedLine struct {
	endOffset int64
	typeID    int // an index into typeNames, or -1 for an unknown type
}

const linePrefix = `{"type":"`

var typeNames = slices.Sorted(maps.Keys(codecs))

func getTypeID(name string) int {
	if i, known := slices.BinarySearch(typeNames, name); known {
		return i
	}
	return -1
}

// ParseType returns the stored type name of the event on line, which must have "type" as its first field.
func ParseType(line []byte) string {
	name, _ := bytes.CutPrefix(line, []byte(linePrefix))
	return string(name[:max(0, bytes.IndexByte(name[:min(len(name), 30)], '"'))])
}

// extractField returns the bytes of line between the first key and the next byte in terminators, or none.
func extractField(line []byte, key, terminators string) []byte {
	_, rest, _ := bytes.Cut(line, []byte(key))
	return rest[:max(0, bytes.IndexAny(rest, terminators))]
}

// normalizeLine re-encodes a line that another program has reformatted or reordered. It returns nil for a corrupt one.
func normalizeLine(line []byte) []byte {
	if bytes.HasPrefix(line, []byte(linePrefix)) {
		return line
	}
	var e Event
	err := e.UnmarshalJSON(line)
	if err != nil && e.Body == nil {
		return nil
	}
	line, _ = e.MarshalJSON() // a decoded event can be encoded
	return line
}

func (x *lineIndex) addLine(line []byte) {
	length := len(line)
	line = normalizeLine(line)
	name := ParseType(line)
	if name == TypePrompt {
		version, _ := strconv.Atoi(string(bytes.TrimSpace(extractField(line, `"v":`, ",}")))) // 0 for a corrupt line
		x.promptPositions = append(x.promptPositions, len(x.lines))
		x.maxVersion = max(x.maxVersion, version)
	}
	x.lines = append(x.lines, indexedLine{x.getSize() + int64(length), getTypeID(name)})
}

// scanLines indexes every newline-terminated line of r.
func (x *lineIndex) scanLines(r io.Reader) error {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 64<<10), math.MaxInt)
	scanner.Split(func(data []byte, _ bool) (int, []byte, error) {
		if end := bytes.IndexByte(data, '\n') + 1; end > 0 {
			return end, data[:end], nil
		}
		return 0, nil, nil
	})
	for scanner.Scan() {
		x.addLine(scanner.Bytes())
	}
	return scanner.Err()
}

func (x *lineIndex) getSize() int64 { return x.getOffset(len(x.lines)) }

func (x *lineIndex) getOffset(position int) int64 {
	if position == 0 {
		return 0
	}
	return x.lines[position-1].endOffset
}

func (x *lineIndex) getTurnNumber(position int) int {
	turn, _ := slices.BinarySearch(x.promptPositions, position+1)
	return max(turn, 1)
}

func (x *lineIndex) findTurnsStart(position, count int) int {
	if i, _ := slices.BinarySearch(x.promptPositions, position); i > count {
		return x.promptPositions[i-count]
	}
	return 0
}
