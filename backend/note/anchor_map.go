package note

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// An AnchorMap translates the anchors of the links to a note from one version of its text to the next.
type AnchorMap struct {
	before, after anchorSet
	offset        int // added to a heading's index in before, it gives that in after; negative if that is unknown
}

// An anchorSet is the anchors of one text.
type anchorSet struct {
	all      Anchors
	headings []Heading
	indexes  map[uint32][]int // into headings, by hashHeading
}

func newAnchorSet(text string) anchorSet {
	set := anchorSet{Parse(text).Anchors, ParseOutline(text).Headings, map[uint32][]int{}}
	for i, h := range set.headings {
		hash := hashHeading(h.Text)
		set.indexes[hash] = append(set.indexes[hash], i)
	}
	return set
}

// NewAnchorMap returns the map for an edit. Headings correspond by index, unless their number has changed.
func NewAnchorMap(before, after string) AnchorMap {
	m := AnchorMap{before: newAnchorSet(before), after: newAnchorSet(after)}
	if len(m.before.headings) != len(m.after.headings) {
		m.offset = -1
	}
	return m
}

// resolveHeadings returns the index of the heading that each segment of anchor names, by the rule of
// Anchors.Contains, or nil.
func (s anchorSet) resolveHeadings(anchor string) (path []int) {
	if strings.HasPrefix(anchor, "^") {
		return nil
	}
	if indexes := s.indexes[hashHeading(anchor)]; len(indexes) > 0 {
		return indexes[:1]
	}
	next := 0
	for segment := range strings.FieldsFuncSeq(anchor, func(r rune) bool { return r == '#' }) {
		indexes := s.indexes[hashHeading(segment)]
		i, _ := slices.BinarySearch(indexes, next)
		if i == len(indexes) {
			return nil
		}
		path = append(path, indexes[i])
		next = indexes[i] + 1
	}
	return path
}

func (s anchorSet) resolvesTo(anchor string, index int) bool {
	path := s.resolveHeadings(anchor)
	return len(path) > 0 && path[len(path)-1] == index
}

// findParent returns the index of the heading whose section contains the heading at index, or -1.
func (s anchorSet) findParent(index int) int {
	parent := index - 1
	for parent >= 0 && s.headings[parent].Level >= s.headings[index].Level {
		parent--
	}
	return parent
}

// mapAnchor returns the unencoded segments of the anchor that reaches what that of l did, or nil if l needs no change.
func (m AnchorMap) mapAnchor(l Link) ([]string, error) {
	anchor := l.DecodeAnchor()
	if !m.before.all.Contains(anchor) {
		return nil, nil
	}
	errBroken := fmt.Errorf("its link to #%s on line %d would break", anchor, l.Line)
	oldPath := m.before.resolveHeadings(anchor)
	if oldPath == nil || m.offset < 0 {
		if !m.after.all.Contains(anchor) {
			return nil, errBroken
		}
		return nil, nil
	}
	oldIndex := oldPath[len(oldPath)-1]
	if m.after.resolvesTo(anchor, oldIndex+m.offset) {
		return nil, nil
	}
	formatSegment := formatHeadingAnchor
	if oldText := m.before.headings[oldIndex].Text; l.Markdown && anchor != oldText && anchor == formatSlug(oldText) {
		formatSegment = formatSlug
	}
	var segments []string
	for _, index := range oldPath {
		segments = append(segments, formatSegment(m.after.headings[index+m.offset].Text))
	}
	// Where an earlier heading has the same text, ancestors tell them apart.
	for first := oldPath[0] + m.offset; !m.after.resolvesTo(strings.Join(segments, "#"), oldIndex+m.offset); {
		first = m.after.findParent(first)
		if first < 0 && m.offset > 0 {
			return nil, nil // a merge of two sections with the same names: the link reaches the first
		} else if first < 0 {
			return nil, fmt.Errorf("%w, since an earlier heading would have the same text", errBroken)
		}
		segments = slices.Insert(segments, 0, formatSegment(m.after.headings[first].Text))
	}
	return segments, nil
}

// anchorSyntaxReplacer removes what Obsidian leaves out of a link to a heading.
var anchorSyntaxReplacer = strings.NewReplacer(
	"#", " ", "|", " ", "^", " ", ":", " ", "%%", " ", "[", " ", "]", " ", `\`, " ", "`", " ")

func formatHeadingAnchor(heading string) string {
	return strings.Join(strings.Fields(anchorSyntaxReplacer.Replace(heading)), " ")
}

// formatSlug returns the anchor that GitHub and static site generators give heading.
func formatSlug(heading string) string {
	slug := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
	return cmp.Or(strings.Trim(slug, "-"), formatHeadingAnchor(heading))
}

// RewriteAnchors returns text, of the file name, with each link's anchor still reaching its heading or block.
// getMap returns the map of the file that a link resolves to, or nil if that is unchanged.
func RewriteAnchors(name, text string, getMap func(Link) *AnchorMap) (string, error) {
	links := ParseLinks(name, text)
	var splices []splice
	expectedAnchors := map[int]string{}
	for i, l := range links {
		if l.Anchor == "" {
			continue
		}
		anchorMap := getMap(l)
		if anchorMap == nil {
			continue
		}
		segments, err := anchorMap.mapAnchor(l)
		if err != nil {
			return "", err
		} else if segments == nil {
			continue
		}
		expectedAnchors[i] = strings.Join(segments, "#")
		for j, segment := range segments {
			segments[j] = l.escapeForSource(l.encodeAddress(segment, l.Anchor))
		}
		splices = append(splices, splice{l.end + l.anchorStart, l.end + l.anchorEnd, strings.Join(segments, "#")})
	}
	if len(splices) == 0 {
		return text, nil
	}
	text = applySplices(text, splices)
	rewritten := ParseLinks(name, text)
	for i, l := range links {
		expected, isRewritten := expectedAnchors[i]
		if isRewritten && (len(rewritten) != len(links) || rewritten[i].DecodeAnchor() != expected) {
			return "", fmt.Errorf("its link on line %d cannot be written with the heading %q", l.Line, expected)
		}
	}
	return text, nil
}
