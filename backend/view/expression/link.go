package expression

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sidenote/backend/index"
	"sidenote/backend/note"
)

const maxCachedTargets = 4096

// A linkCache saves an evaluator from resolving links that cannot be equal, and from repeating work for one file.
type linkCache struct {
	targets map[string]targetNames

	namesFile *index.File
	names     []index.NameHash // of namesFile
	linksFile *index.File
	links     Value // of linksFile
}

type targetNames struct {
	own        index.NameHash
	equivalent []index.NameHash
}

var linkMethods = map[string]function{
	"asFile": newMethod(func(e *Evaluator, link *index.Wikilink, _ []Value) Value { return wrapFile(e.Resolve(link)) }),
	"linksTo": newMethod(func(e *Evaluator, link *index.Wikilink, a []Value) Value {
		f := e.Resolve(link)
		return f != nil && e.hasLink(f, a[0])
	}, anyParameter),
}

// wrapFile returns null for a nil f.
func wrapFile(f *index.File) Value {
	if f == nil {
		return nil
	}
	return f
}

// Resolve returns the file that link reaches, or nil.
func (e *Evaluator) Resolve(link *index.Wikilink) *index.File {
	e.onDependency(Dependency{NameDependency, index.HashTarget(link.Target)})
	return e.Files.GetFile(e.Files.Resolve(link.Source, link.Target))
}

// findFile returns the file that value is or names, or nil.
func (e *Evaluator) findFile(value Value) *index.File {
	if f, isFile := value.(*index.File); isFile || IsEmpty(value) {
		return f
	}
	return e.Resolve(toLink(e.getSourcePath(), value))
}

// getSourcePath returns the path that a link in an expression is resolved from.
func (e *Evaluator) getSourcePath() string {
	if e.file == nil {
		return ""
	}
	return e.file.Path
}

// toLink returns value as a link in the file at source. Text is a wikilink, with or without its brackets.
func toLink(source string, value Value) *index.Wikilink {
	switch value := value.(type) {
	case *index.Wikilink:
		return value
	case *index.File:
		return &index.Wikilink{Source: source, Target: value.Path}
	}
	text := ToString(value)
	if link := index.ParseWikilink(source, strings.TrimPrefix(text, "!")); link != nil {
		return link
	}
	if IsURL(text) {
		return &index.Wikilink{Source: source, Target: text}
	}
	address, label, _ := strings.Cut(text, "|")
	target, anchor, _ := strings.Cut(address, "#")
	return &index.Wikilink{Source: source, Target: strings.TrimSpace(target), Anchor: anchor, Label: label}
}

var urlScheme = regexp.MustCompile(`^(?i:[a-z][a-z0-9+.-]*://|mailto:|data:)`)

// IsURL reports whether the target of a link or an image is outside the vault.
func IsURL(target string) bool { return strings.Contains(target, ":") && urlScheme.MatchString(target) }

func convertToLink(e *Evaluator, arguments []Value) Value {
	if IsEmpty(arguments[0]) {
		return nil
	}
	link := toLink(e.getSourcePath(), arguments[0])
	if len(arguments) == 1 || arguments[1] == nil {
		return link
	}
	labelled := *link
	labelled.Label = GetLabel(arguments[1])
	return &labelled
}

func convertToImage(e *Evaluator, arguments []Value) Value { return e.ToImage(arguments[0]) }

// ToImage returns the result of image(value). Of a list it takes the first item.
func (e *Evaluator) ToImage(value Value) Value {
	if items, isList := value.([]any); isList && len(items) > 0 {
		return e.ToImage(items[0])
	}
	if IsEmpty(value) {
		return nil
	}
	if getType(value) == imageType || isError(value) {
		return value
	}
	return Image(*toLink(e.getSourcePath(), value))
}

// getDefaultLabel returns the text that Obsidian shows for a link without a label.
func getDefaultLabel(link *index.Wikilink) string {
	if link.Anchor == "" {
		return link.Target
	}
	return strings.TrimPrefix(link.Target+" > "+strings.ReplaceAll(link.Anchor, "#", " > "), " > ")
}

func appendLinks(links []any, f *index.File, embeds bool) []any {
	found := f.ListWikilinks(embeds)
	for i := range found {
		found[i].Label = cmp.Or(found[i].Label, getDefaultLabel(&found[i]))
		links = append(links, &found[i])
	}
	return links
}

// listLinks returns the links of f, then its embeds.
func (e *Evaluator) listLinks(f *index.File) Value {
	if e.linksFile != f {
		e.linksFile = f
		e.links = appendLinks(appendLinks(nil, f, false), f, true)
	}
	return e.links
}

// listBacklinks returns one link to each other file that links to f.
func (e *Evaluator) listBacklinks(f *index.File) Value {
	for _, name := range e.trackNames(f) {
		e.onDependency(Dependency{BacklinkDependency, name})
	}
	var links []any
	previous := ""
	for _, backlink := range e.Files.ListBacklinks(f.Path) {
		if backlink.From != previous {
			previous = backlink.From
			links = append(links, &index.Wikilink{Source: f.Path, Target: previous, Label: note.GetStem(previous)})
		}
	}
	return links
}

// trackNames returns the names of f, and records that the evaluation depends on the files that have them.
func (e *Evaluator) trackNames(f *index.File) []index.NameHash {
	if e.namesFile != f {
		e.namesFile = f
		e.names = f.HashNames()
	}
	for _, name := range e.names {
		e.onDependency(Dependency{NameDependency, name})
	}
	return e.names
}

// listEquivalentNames returns a sorted superset of the names of the links that equal target, a file or a link.
func (e *Evaluator) listEquivalentNames(target Value) []index.NameHash {
	link, isLink := target.(*index.Wikilink)
	if !isLink {
		return e.trackNames(target.(*index.File))
	}
	if link.Target == "" { // a link within its own note
		if f := e.Resolve(link); f != nil {
			return e.trackNames(f)
		}
	}
	names, found := e.targets[link.Target]
	if !found {
		if e.targets == nil || len(e.targets) >= maxCachedTargets {
			e.targets = map[string]targetNames{}
		}
		names = targetNames{index.HashTarget(link.Target), e.Files.HashEquivalentNames(link.Target)}
		e.targets[link.Target] = names
	}
	e.onDependency(Dependency{NameDependency, names.own})
	return names.equivalent
}

// haveSameTarget compares two values, of which one at least is a link or a file. Text is read as a link.
// They are equal if they reach the same file, or if they reach none and have the same target in any case.
func (e *Evaluator) haveSameTarget(left, right Value) bool {
	if getType(left) == fileType {
		left, right = right, left
	}
	if f, isFile := left.(*index.File); isFile {
		return f.Path == right.(*index.File).Path
	}
	_, isLeftText := getText(left)
	_, isRightText := getText(right)
	if !isLeftText || !isRightText && getType(right) != fileType || left == "" || right == "" {
		return false
	}
	link := toLink(e.getSourcePath(), left)
	if isRightText {
		right = toLink(e.getSourcePath(), right)
	}
	if other, ok := right.(*index.Wikilink); ok && other.Source == link.Source && other.Target == link.Target {
		return true
	}
	_, mayBeEqual := slices.BinarySearch(e.listEquivalentNames(right), index.HashTarget(link.Target))
	return (mayBeEqual || link.Target == "") && e.reachesTarget(link, right)
}

// reachesTarget is haveSameTarget without its shortcuts. target is a file or a link.
func (e *Evaluator) reachesTarget(link *index.Wikilink, target Value) bool {
	actual, expected := e.Resolve(link), e.findFile(target)
	if other, isLink := target.(*index.Wikilink); isLink && actual == nil && expected == nil {
		return note.NormalizeName(link.Target) == note.NormalizeName(other.Target)
	}
	return actual == expected
}

// hasLink reports whether f has a link or an embed that equals target. Text is resolved from f.
func (e *Evaluator) hasLink(f *index.File, target Value) bool {
	if IsEmpty(target) {
		return false
	}
	if getType(target) != fileType {
		target = toLink(f.Path, target)
	}
	for written := range e.trackContent(f).FindLinkTargets(e.listEquivalentNames(target)) {
		if e.reachesTarget(&index.Wikilink{Source: f.Path, Target: written}, target) {
			return true
		}
	}
	return false
}

// GetGroupKey returns a text that is the same for values that belong to one group, and "" for an empty value.
// Links are grouped by the file that they reach, and a list of one item is grouped with that item.
func (e *Evaluator) GetGroupKey(value Value) string {
	if IsEmpty(value) {
		return ""
	}
	switch value := value.(type) {
	case []any:
		keys := make([]string, len(value))
		for i, item := range value {
			keys[i] = e.GetGroupKey(item)
		}
		return strings.Join(keys, "\n")
	case *index.Wikilink:
		if f := e.Resolve(value); f != nil {
			return e.GetGroupKey(f)
		}
		return "Link " + note.NormalizeName(value.Target)
	case index.TagName:
		return "Tag " + normalizeTag(string(value))
	case *Error:
		return "Error"
	}
	return getType(value).String() + " " + ToString(value)
}
