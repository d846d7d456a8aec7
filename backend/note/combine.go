package note

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Combined is the text of one note, the target, with that of another, the source, appended.
type Combined struct {
	Text                         string
	SourceAnchors, TargetAnchors AnchorMap
}

// Combine appends the body of source to target, whose bytes change only where it gains properties. The target gains
// the source's other keys, the items of its lists, and sourceName as an alias unless that is empty. Where both set a
// key to different values, the target's stays, and the source's is listed at the end of the body.
func Combine(source, sourceName, target string) (Combined, error) {
	sourceFrontmatter := ParseFrontmatter(source)
	if sourceFrontmatter.readOnly {
		return Combined{}, fmt.Errorf("in the note to merge, %s", sourceFrontmatter.Warning)
	}
	text, conflicts, err := combineProperties(sourceFrontmatter, target)
	if err == nil && sourceName != "" {
		text, err = changeItems(text, "aliases", []any{sourceName}, nil)
	}
	if err != nil {
		return Combined{}, err
	}
	body, err := separateLabels(source[sourceFrontmatter.Body:], target)
	if err != nil {
		return Combined{}, err
	}
	sourceAnchors := newAnchorSet(source)
	targetAnchors := newAnchorSet(target)
	var title string
	if sourceName != "" && needsParentHeading(sourceAnchors, targetAnchors) {
		title = "# " + sourceName
	}
	if len(ParseOutline(appendParagraphs(text, "# End")).Headings) == len(targetAnchors.headings) {
		return Combined{}, errors.New("it ends inside a code block, which would contain the merged text; close that")
	}
	text = appendParagraphs(text, title, body, conflicts)
	combined := newAnchorSet(text)
	return Combined{
		Text:          text,
		SourceAnchors: AnchorMap{sourceAnchors, combined, len(combined.headings) - len(sourceAnchors.headings)},
		TargetAnchors: AnchorMap{targetAnchors, combined, 0},
	}, nil
}

// combineProperties returns target with the properties of source, and a Markdown list of those that conflict.
func combineProperties(source Frontmatter, target string) (text, conflicts string, err error) {
	for _, p := range source.Properties {
		f := ParseFrontmatter(target)
		existing := f.getExact(f.getSourceKey(p.Key))
		isEmpty := len(listItemValues(p)) == 0
		isList := existing.Kind == List || existing.Kind == Text && (p.Kind == List || isTextListKey(p.Key))
		switch {
		case existing.Key != "" && (isEmpty || getComparisonKey(p.value) == getComparisonKey(existing.value)):
		case existing.Key == "" || existing.value == nil || existing.value == "":
			target, err = editProperties(target, map[string]valueEdit{p.Key: replaceWith(p.value)}, nil)
		case isList && p.Kind != Nested:
			target, err = changeItems(target, p.Key, listItemValues(p), nil)
		case p.Kind == List:
			conflicts += fmt.Sprintf("- %s: %s\n", p.Key, strings.Join(p.Items, ", "))
		default:
			conflicts += fmt.Sprintf("- %s: %s\n", p.Key, strings.Join(strings.Fields(p.Text), " "))
		}
		if err != nil {
			return "", "", err
		}
	}
	return target, conflicts, nil
}

// needsParentHeading reports whether links could not tell a heading of source from one of target without a new parent.
func needsParentHeading(source, target anchorSet) bool {
	isInTarget := func(h Heading) bool { return target.indexes[hashHeading(h.Text)] != nil }
	return slices.ContainsFunc(source.headings, isInTarget) && source.headings[0].Level > 1
}

// appendParagraphs appends each of paragraphs that is not blank to text, after a blank line, with text's line ending.
func appendParagraphs(text string, paragraphs ...string) string {
	eol := detectLineEnding(text)
	for _, paragraph := range paragraphs {
		if strings.TrimSpace(paragraph) == "" {
			continue
		}
		for text != "" && !strings.HasSuffix(text, "\n\n") && !strings.HasSuffix(text, "\n\r\n") {
			text += eol
		}
		text += convertLineEndings(strings.Trim(paragraph, "\r\n")+"\n", eol)
	}
	return text
}

var (
	definitionPattern = regexp.MustCompile(`(?m)^ {0,3}\[([^\[\]\n]+)\]:(.*)`)
	footnotePattern   = regexp.MustCompile(`\[(\^[^\[\]\s]+)\]`)
)

// parseDefinitions returns the text after `[label]:` for each footnote and link definition, by normalized label.
func parseDefinitions(text string) map[string]string {
	definitions := map[string]string{}
	for b := range iterateBlocks(text, 0) {
		for _, match := range definitionPattern.FindAllStringSubmatch(text[b.start:b.end], -1) {
			definitions[NormalizeName(match[1])] = strings.TrimSpace(match[2])
		}
	}
	return definitions
}

// separateLabels returns body with a suffix on each footnote label that target defines too. It fails
// if both define a block id or a link label, since the references to those cannot be told apart.
func separateLabels(body, target string) (string, error) {
	targetAnchors := Parse(target).Anchors
	for _, block := range ParseOutline("\n" + body).Blocks {
		if targetAnchors.Contains("^" + block.ID) {
			return "", fmt.Errorf("both notes have the block id ^%s; change one", block.ID)
		}
	}
	bodyDefinitions := parseDefinitions(body)
	targetDefinitions := parseDefinitions(target)
	suffixes := map[string]string{}
	for label, definition := range bodyDefinitions {
		other, isShared := targetDefinitions[label]
		switch {
		case isShared && label[0] == '^':
			suffixes[label] = findUnusedSuffix(label, bodyDefinitions, targetDefinitions)
		case isShared && other != definition:
			return "", fmt.Errorf("the notes define the link label [%s] differently; change one", label)
		}
	}
	var splices []splice
	for b := range iterateBlocks(body, 0) {
		for _, match := range footnotePattern.FindAllStringSubmatchIndex(body[b.start:b.end], -1) {
			end := b.start + match[3]
			splices = append(splices, splice{end, end, suffixes[NormalizeName(body[b.start+match[2]:end])]})
		}
	}
	return applySplices(body, splices), nil
}

func findUnusedSuffix(label string, first, second map[string]string) string {
	for number := 2; ; number++ {
		suffix := fmt.Sprint("-", number)
		_, isInFirst := first[label+suffix]
		_, isInSecond := second[label+suffix]
		if !isInFirst && !isInSecond {
			return suffix
		}
	}
}
