// Package note parses and edits the text of one Markdown note: its frontmatter,
// links, tags and headings. It does no I/O. Parsing never fails and takes
// linear time; an edit changes as few bytes as possible.
package note

import (
	"path"
	"strings"
)

// Note is the metadata parsed from a note's text. Its strings are substrings of that text.
type Note struct {
	Frontmatter
	Title   string // empty if the text has no title; callers then use the file's stem
	Type    string
	Aliases []string
	Tags    []string // without the #, deduplicated
	Links   []Link   // in source order
	Anchors Anchors
}

// Parse parses the frontmatter and the body of text.
func Parse(text string) Note {
	n := ParseHeader(text)
	s := scanner{text: text, line: 1}
	for _, e := range n.entries {
		s.scanProperty(e)
	}
	for b := range iterateBlocks(text, n.Body) {
		s.scanBlock(b)
	}
	n.Links = s.links
	n.Anchors = Anchors(s.anchors)
	n.Tags = dedupeNames(append(n.Tags, s.tags...))
	return n
}

// ParseHeader is Parse without the links, the anchors and the inline tags, which require scanning the whole body.
func ParseHeader(text string) Note {
	n := Note{Frontmatter: ParseFrontmatter(text)}
	for _, p := range n.Properties {
		switch strings.ToLower(p.Key) {
		case "title":
			n.Title = omitPlaceholder(p.Text)
		case "type", "is a", "is_a":
			if values := p.Values(); len(values) > 0 {
				n.Type = omitPlaceholder(parseTypeName(values[0]))
			}
		case "aliases", "alias":
			n.Aliases = append(n.Aliases, parseAliases(p)...)
		case "tags", "tag":
			n.Tags = append(n.Tags, parsePropertyTags(p)...)
		}
	}
	for b := range iterateBlocks(text, n.Body) {
		isLeadingH1 := b.level == 1 && strings.TrimSpace(text[n.Body:b.start]) == ""
		if isLeadingH1 && omitPlaceholder(b.getHeadingText(text)) != "" {
			n.Title = b.getHeadingText(text)
		}
		break
	}
	if len(n.Title) > maxTitleBytes {
		n.Title = n.Title[:findRuneStart(n.Title, maxTitleBytes)] + "…"
	}
	return n
}

// maxTitleBytes bounds the size of results that list a note which is one very long heading.
const maxTitleBytes = 500

// IsNote reports whether name has the extension of a note.
func IsNote(name string) bool { return hasExtension(name, ".md") }

func hasExtension(name, extension string) bool {
	return len(name) > len(extension) && strings.EqualFold(name[len(name)-len(extension):], extension)
}

// GetStem returns the name of file without its directory and, for a note, without its extension.
func GetStem(file string) string {
	name := path.Base(file)
	if IsNote(name) {
		return name[:len(name)-3]
	}
	return name
}

// omitPlaceholder returns value trimmed, or "" if it contains an unexpanded template placeholder.
func omitPlaceholder(value string) string {
	if strings.Contains(value, "{{") && strings.Contains(value, "}}") || strings.Contains(value, "<%") {
		return ""
	}
	return strings.TrimSpace(value)
}

// parseTypeName accepts both `Project` and `[[types/Project|label]]`.
func parseTypeName(value string) string {
	if inner, ok := strings.CutPrefix(value, "[["); ok {
		return GetStem(ParseWikilinkTarget(strings.TrimSuffix(inner, "]]")))
	}
	return value
}

func parseAliases(p Property) []string {
	values := p.Items
	if p.Kind != List {
		values = strings.Split(p.Text, ",")
	}
	var names []string
	for _, value := range values {
		if name := omitPlaceholder(value); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func parsePropertyTags(p Property) []string {
	var tags []string
	for _, value := range p.Values() {
		isSeparator := func(r rune) bool { return r == ',' || r == '，' || r == '#' || r == ' ' && p.Kind != List }
		for tag := range strings.FieldsFuncSeq(omitPlaceholder(value), isSeparator) {
			tag = strings.TrimSpace(tag)
			if tag != "" {
				tags = append(tags, tag)
			}
		}
	}
	return tags
}

// dedupeNames keeps the first spelling of each name, in place.
func dedupeNames(names []string) []string {
	if len(names) < 2 {
		return names
	}
	seen := map[string]bool{}
	unique := names[:0]
	for _, name := range names {
		if key := NormalizeName(name); !seen[key] {
			seen[key] = true
			unique = append(unique, name)
		}
	}
	return unique
}
