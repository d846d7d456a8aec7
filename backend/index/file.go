package index

import (
	"cmp"
	"iter"
	"math"
	"strings"
	"time"

	"sidenote/backend/note"
)

// File is the index entry of a note or an attachment. Its strings are packed into one,
// which reduces a large vault's memory use and the garbage collector's work.
type File struct {
	Path    string
	Title   string
	Type    string
	Warning string // why the note may be parsed incorrectly

	data           string
	partEnds       [partCount]uint32
	key            string // note.NormalizeName(Path)
	links          []link
	typeDefinition *Type        // set if the note defines a type
	bitmap         *bloomBitmap // the filter of a long note, until it is copied into a bloomBlock
	modified       int64        // in Unix milliseconds
	created        int64        // in Unix milliseconds
	size           int64
	slot           slot
	hasOwnTitle    bool // Title comes from the note's text, not from its stem
	incomplete     bool // some or all of the text could not be read
	isSymlink      bool // links[0] is its target

	isOnlyCaseFolded bool // see differsOnlyInCase
}

// The parts of a file's data, in order. The first four are folded. Links' targets and properties follow the last.
const (
	textPart       = iota // the whole note
	labelsPart            // "\nstem\ntitle\nalias\n"; a title that is only the stem is empty
	propertiesPart        // "\nkey\x00value\x00value" for each
	pathPart
	aliasesPart          // one per line
	tagsPart             // one per line
	anchorsPart          // note.Anchors
	packedPropertiesPart // note.PackedValue
	tasksPart            // see appendTasks
	partCount
)

func (f *File) getPart(n int) string { return f.getParts(n, n) }

func (f *File) getParts(first, last int) string {
	if first == 0 {
		return f.data[:f.partEnds[last]]
	}
	return f.data[f.partEnds[first-1]:f.partEnds[last]]
}

// getSearchText returns the parts that the Bloom filter covers.
func (f *File) getSearchText() string { return f.getParts(textPart, propertiesPart) }

// listLines yields the newline-terminated lines of part n.
func (f *File) listLines(n int) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := f.getPart(n)
		for {
			line, after, found := strings.Cut(rest, "\n")
			if !found || !yield(line) {
				return
			}
			rest = after
		}
	}
}

type link struct {
	target, property span   // target is the address to resolve; empty within the note
	name             uint32 // see hashName
	line             int32
	anchorLength     uint16 // the anchor follows target in the file's data
	labelLength      uint16 // the label follows the anchor
	prefixLength     uint8  // the bytes of target that the source implies but does not contain
	hidden           bool
	isEmbed          bool
}

func (f *File) getWrittenTarget(l link) string { return f.getText(l.target)[l.prefixLength:] }

func (f *File) getAnchor(l link) string {
	return f.getText(span{l.target.end, l.target.end + uint32(l.anchorLength)})
}

// A span is a byte range of a file's data.
type span struct{ start, end uint32 }

func (f *File) getText(s span) string { return f.data[s.start:s.end] }

// Source is a file as read from disk. Text is empty unless note.CanContainLinks(Path).
type Source struct {
	Path, Text string
	Modified   time.Time
	Created    time.Time
	Size       int64
	Err        error // why Text is incomplete

	// SymlinkTarget is the slash-separated target of a symbolic link: a relative path,
	// or "/" and a path from the vault's root. It is empty for any other absolute target.
	SymlinkTarget string
}

// Parser builds index entries from sources. It reuses a buffer, so each goroutine needs its own.
type Parser struct{ data []byte }

// Parse returns the entry for s.
func (r *Parser) Parse(s Source) *File {
	r.data = r.data[:0]
	if !note.IsNote(s.Path) {
		return r.packFile(s, note.Note{Links: note.ParseLinks(s.Path, s.Text)}, nil)
	}
	r.data = note.AppendFold(r.data, s.Text)
	f := r.packFile(s, note.Parse(s.Text), note.ParseTasks(s.Text))
	if chooseFilterSize(f.getSearchText()) == maxFilterSize {
		f.bitmap = buildBitmap(f.getSearchText())
	}
	return f
}

// packFile builds the entry for the folded text in r.data. It copies every string, so that s.Text can be freed.
func (r *Parser) packFile(s Source, n note.Note, tasks []note.Task) *File {
	f := &File{
		Path:        s.Path,
		Title:       note.GetStem(s.Path),
		Warning:     n.Warning,
		modified:    s.Modified.UnixMilli(),
		created:     s.Created.UnixMilli(),
		size:        s.Size,
		hasOwnTitle: n.Title != "",
		incomplete:  s.Err != nil,
	}
	if f.incomplete {
		f.Warning = s.Err.Error()
	}
	if n.Title == f.Title {
		n.Title = ""
	}
	f.isOnlyCaseFolded = differsOnlyInCase(s.Text, len(r.data))
	r.packParts(f, n)
	r.data = appendTasks(r.data, tasks)
	f.partEnds[tasksPart] = uint32(len(r.data))
	title := r.appendText(n.Title)
	noteType := r.appendText(n.Type)
	f.links = r.packLinks(s, n.Links)
	if s.SymlinkTarget != "" {
		f.links = []link{r.packSymlink(s.SymlinkTarget)}
		f.isSymlink = true
	}
	f.data = string(r.data)
	f.Title = cmp.Or(f.getText(title), f.Title)
	f.Type = f.getText(noteType)
	f.key = note.NormalizeName(s.Path)
	if f.key == f.getPart(pathPart) {
		f.key = f.getPart(pathPart) // shares f.data, which frees the separate copy
	}
	if strings.EqualFold(f.Type, "type") {
		getProperty := func(key string) string { return strings.Clone(cmp.Or(n.Get(key).Text, n.Get("_"+key).Text)) }
		f.typeDefinition = &Type{
			Name:     f.Title,
			Path:     s.Path,
			Icon:     getProperty("icon"),
			Color:    getProperty("color"),
			Template: getProperty("template"),
		}
	}
	return f
}

func (r *Parser) packParts(f *File, n note.Note) {
	b := r.data
	endPart := func(part int) { f.partEnds[part] = uint32(len(b)) }
	endPart(textPart)
	b = append(b, '\n')
	for _, label := range append([]string{f.Title, n.Title}, n.Aliases...) {
		b = append(note.AppendFold(b, flattenLines(label)), '\n')
	}
	endPart(labelsPart)
	for _, p := range n.Properties {
		b = note.AppendFold(append(b, '\n'), p.Key)
		for _, value := range p.Values() {
			b = note.AppendFold(append(b, 0), flattenLines(value))
		}
	}
	endPart(propertiesPart)
	b = note.AppendFold(b, f.Path)
	endPart(pathPart)
	for i, names := range [][]string{n.Aliases, n.Tags} {
		for _, name := range names {
			b = append(append(b, flattenLines(name)...), '\n')
		}
		endPart(aliasesPart + i)
	}
	b = append(b, n.Anchors...)
	endPart(anchorsPart)
	b = n.AppendPacked(b)
	endPart(packedPropertiesPart)
	r.data = b
}

func flattenLines(s string) string { return strings.ReplaceAll(s, "\n", " ") }

func (r *Parser) packLinks(s Source, parsed []note.Link) []link {
	links := make([]link, len(parsed))
	var property span
	for i, l := range parsed {
		if i == 0 || l.Property != parsed[i-1].Property {
			property = r.appendText(l.Property)
		}
		address := l.GetAddress()
		anchor := l.DecodeAnchor()
		if len(anchor) > math.MaxUint16 {
			anchor = ""
		}
		links[i] = link{
			target:       r.appendText(address),
			property:     property,
			name:         hashName(note.NormalizeName(address)),
			line:         int32(l.Line),
			anchorLength: uint16(len(anchor)),
			prefixLength: uint8(len(address) - len(l.Target)),
			hidden:       l.Hidden,
		}
		r.appendText(anchor)
		if note.IsNote(s.Path) {
			label, isEmbed := l.ReadLabel(s.Text)
			r.appendText(label)
			links[i].labelLength = uint16(len(label))
			links[i].isEmbed = isEmbed
		}
	}
	return links
}

func (r *Parser) packSymlink(target string) link {
	prefix := "./"
	if isRelative(target) || target[0] == '/' {
		prefix = ""
	}
	return link{
		target:       r.appendText(prefix + target),
		name:         hashName(note.NormalizeName(target)),
		line:         1,
		prefixLength: uint8(len(prefix)),
	}
}

func (r *Parser) appendText(s string) span {
	r.data = append(r.data, s...)
	return span{uint32(len(r.data) - len(s)), uint32(len(r.data))}
}
