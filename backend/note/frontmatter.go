package note

import (
	"fmt"
	"regexp"
	"strings"
)

// Frontmatter is the YAML block at the top of a note.
type Frontmatter struct {
	Properties []Property `json:"properties"`        // in source order; a repeated key has its last value
	Warning    string     `json:"warning,omitempty"` // why some of it may be parsed incorrectly
	Body       int        `json:"body"`              // the byte offset of the body

	entries  []entry
	closing  int  // the offset of the closing line
	readOnly bool // it cannot be edited safely; Warning says why
	isFlow   bool // one JSON object or YAML flow mapping; its entries are members, not whole lines
}

// An entry is the source range of one key. Parsing each separately isolates an
// invalid value from the others, and lets an edit replace only that range.
type entry struct {
	key        string
	start, end int
	indent     int
	valueStart int // the offset after the colon
}

// ParseFrontmatter parses the frontmatter of text. It returns no properties if there is none.
func ParseFrontmatter(text string) Frontmatter {
	f := splitFrontmatter(text)
	f.Properties = make([]Property, 0, len(f.entries))
	r := valueReader{text: text, closing: f.closing, isFlow: f.isFlow, budget: 4*f.closing + 1024}
	seen := make(map[string]int, 8)
	for _, e := range f.entries {
		value, valid := r.readValue(e)
		source := text[e.valueStart:e.end]
		if value == nil && strings.EqualFold(e.key, "tags") {
			// YAML parses `tags: #idea` as a comment, but its author meant a tag.
			written := strings.TrimSpace(source)
			if strings.HasPrefix(written, "#") && parseTag(written+" ", 0) != "" {
				value = written
			}
		}
		if !valid && f.Warning == "" {
			f.Warning = fmt.Sprintf("the property %q on line %d is not valid YAML, and was read as plain text",
				e.key, getLineNumber(text, e.start))
		}
		p := newProperty(e.key, value, source)
		if i, repeated := seen[e.key]; repeated {
			f.Properties[i] = p
			if f.Warning == "" {
				f.Warning = fmt.Sprintf("the property %q is repeated on line %d; the last value counts",
					e.key, getLineNumber(text, e.start))
			}
			continue
		}
		seen[e.key] = len(f.Properties)
		f.Properties = append(f.Properties, p)
	}
	return f
}

// Get returns the first property whose key equals key case-insensitively, or the zero value.
func (f Frontmatter) Get(key string) Property {
	for _, p := range f.Properties {
		if strings.EqualFold(p.Key, key) {
			return p
		}
	}
	return Property{}
}

func getLineNumber(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }

// splitFrontmatter locates the frontmatter and the source range of each key.
func splitFrontmatter(text string) (f Frontmatter) {
	first, start := readLine(text, 0)
	if start == len(text) && strings.Contains(first, "\r") {
		return Frontmatter{
			Warning:  "its lines end in a bare CR, so it was read as one line; save it with LF or CRLF",
			readOnly: true,
		}
	}
	if strings.TrimRight(first, " \t") != "---" {
		return f
	}
	opening := start
	strayOffset := 0 // of the first line that belongs to no key
	for end := 0; start < len(text); start = end {
		var line string
		line, end = readLine(text, start)
		line = strings.TrimRight(line, " \t")
		if line == "---" || line == "..." {
			if strayOffset > 0 && flowMappingStart.MatchString(text[opening:start]) {
				return splitFlowMapping(text, opening, start, end)
			}
			if strayOffset > 0 && len(f.entries) == 0 {
				return Frontmatter{} // prose between two thematic breaks
			}
			if strayOffset > 0 {
				f.Warning = fmt.Sprintf("line %d of the frontmatter is not a `key: value` line",
					getLineNumber(text, strayOffset))
			}
			f.closing = start
			f.Body = end
			return f
		}
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		nested := len(f.entries) > 0 && indent > f.entries[0].indent
		if content == "" || content[0] == '#' && !nested {
			continue
		}
		if !nested {
			if key, n := parseKey(content); n > 0 {
				f.entries = append(f.entries, entry{key, start, end, indent, start + indent + n})
				continue
			}
		}
		if len(f.entries) > 0 {
			f.entries[len(f.entries)-1].end = end
		} else if strayOffset == 0 {
			strayOffset = start
		}
	}
	if len(f.entries) == 0 || strayOffset > 0 {
		return Frontmatter{}
	}
	return Frontmatter{
		Warning:  "the frontmatter has no closing --- line, so it was read as part of the body; add one",
		readOnly: true,
	}
}

// parseKey returns the key that starts line and its source length including the colon, or 0.
func parseKey(line string) (string, int) {
	if quote := line[0]; quote == '"' || quote == '\'' {
		n := strings.Index(line[1:], string(quote)+":")
		if n < 0 {
			return "", 0
		}
		return unescapeYAML(line[1:n+1], quote), n + 3
	}
	isListItem := line == "-" || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "-\t")
	if isListItem || strings.IndexByte("[]{}", line[0]) >= 0 {
		return "", 0
	}
	n := strings.Index(line, ": ")
	if n < 0 && strings.HasSuffix(line, ":") {
		n = len(line) - 1
	} else if n < 0 && !strings.Contains(line, "://") {
		n = strings.IndexByte(line, ':') // `key:value`, which ParseFrontmatter reports as invalid
	}
	if n <= 0 {
		return "", 0
	}
	return strings.TrimSpace(line[:n]), n + 1
}

var flowMappingStart = regexp.MustCompile(`^(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*\{\s*(?:["'}]|[^\n{}:]+:)`)

// splitFlowMapping finds the keys of the JSON frontmatter in text[opening:closing].
func splitFlowMapping(text string, opening, closing, body int) Frontmatter {
	f := Frontmatter{Body: body, closing: closing, isFlow: true}
	object, isValid := parseFlowCollection(text[opening:closing])
	for _, m := range object.members {
		quotedLength := getQuotedLength(m.body)
		colon := strings.IndexByte(m.body[quotedLength:], ':')
		if colon < 0 {
			isValid = false
			break
		}
		colon += quotedLength
		key := strings.TrimSpace(m.body[:colon])
		if quotedLength > 0 {
			key = unescapeYAML(key[1:quotedLength-1], key[0])
		}
		start := opening + m.offset
		f.entries = append(f.entries, entry{
			key:        key,
			start:      start,
			end:        start + len(m.body),
			valueStart: start + colon + 1,
		})
	}
	if !isValid {
		f.Warning = "the frontmatter starts with { but is not one valid JSON object; correct it as text"
		f.readOnly = true
	}
	return f
}

// StripFrontmatter returns the body of text. It does not parse the properties' values.
func StripFrontmatter(text string) string { return text[splitFrontmatter(text).Body:] }
