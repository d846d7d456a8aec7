package conventions

import (
	"cmp"
	"path"
	"strings"

	"sidenote/backend/note"
)

// destinationEscaper encodes what would end or split the destination of a Markdown link, and leaves scripts readable.
var destinationEscaper = strings.NewReplacer(
	"%", "%25", " ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C", "#", "%23", `\`, "%5C")

var labelEscaper = strings.NewReplacer("[", `\[`, "]", `\]`)

// RestyleLink rewrites wikilink, a link or an embed in the note from, in the vault's form. resolve returns the path
// that a target reaches from that note, or "".
func (s FileSettings) RestyleLink(from, wikilink string, resolve func(target string) string) string {
	inner, isEmbed := strings.CutPrefix(wikilink, "!")
	embedMark := wikilink[:len(wikilink)-len(inner)]
	inner = strings.TrimSuffix(strings.TrimPrefix(inner, "[["), "]]")
	address, label, _ := strings.Cut(inner, "|")
	address = strings.TrimSuffix(address, `\`) // in a table, the pipe is escaped
	target, anchor, hasAnchor := strings.Cut(address, "#")
	rel := resolve(target)
	restyled := s.chooseTarget(from, target, rel, resolve)
	if !s.UsesMarkdownLinks {
		return embedMark + "[[" + restyled + inner[len(target):] + "]]"
	}
	if restyled != "" && !note.IsNote(restyled) && (rel == "" || note.IsNote(rel)) {
		restyled += ".md"
	}
	destination := destinationEscaper.Replace(restyled)
	if hasAnchor {
		destination += "#" + destinationEscaper.Replace(anchor)
	}
	if !isEmbed && target == "" {
		label = cmp.Or(label, anchor)
	} else if !isEmbed {
		label = cmp.Or(label, path.Base(target))
	}
	return embedMark + "[" + labelEscaper.Replace(label) + "](" + destination + ")"
}

// chooseTarget returns target, which reaches rel, in s.LinkFormat if that reaches the same file.
func (s FileSettings) chooseTarget(from, target, rel string, resolve func(string) string) string {
	if target == "" || rel == "" {
		return target
	}
	name := rel
	if note.IsNote(rel) {
		name = rel[:len(rel)-len(".md")]
	}
	var candidates []string
	switch s.LinkFormat {
	case "absolute":
		candidates = []string{name, "/" + name}
	case "relative":
		relative := computeRelativePath(from, name)
		candidates = []string{relative, "./" + relative}
	}
	for _, candidate := range candidates {
		if resolve(candidate) == rel {
			return candidate
		}
	}
	return target
}

// computeRelativePath returns the path of to from the directory of the file from.
func computeRelativePath(from, to string) string {
	directory, _ := path.Split(from)
	upwardCount := 0
	for !strings.HasPrefix(to, directory) {
		directory, _ = path.Split(strings.TrimSuffix(directory, "/"))
		upwardCount++
	}
	return strings.Repeat("../", upwardCount) + to[len(directory):]
}
