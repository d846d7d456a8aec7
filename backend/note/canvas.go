package note

import (
	"encoding/json/jsontext"
	"strings"
)

// parseCanvasLinks returns the links of a JSON Canvas: each node's file or background, and the links in its text.
// For malformed JSON it returns the links before the first syntax error.
func parseCanvasLinks(text string) []Link {
	s := scanner{text: text, line: 1}
	decoder := jsontext.NewDecoder(strings.NewReader(text),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	// The state of the current node, whose keys come in any order.
	fileIndex := -1
	var subpath stringLiteral
	for {
		previousEnd := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if err != nil {
			return s.links
		}
		const nodeDepth = 3 // {"nodes": [{
		if decoder.StackDepth() < nodeDepth {
			if anchor := strings.TrimPrefix(subpath.value, "#"); fileIndex >= 0 && anchor != "" {
				l := &s.links[fileIndex]
				l.setAnchor(anchor, subpath.offsets[len(subpath.value)-len(anchor)])
				l.anchorEnd = subpath.offsets[len(subpath.value)] - l.end
			}
			fileIndex = -1
			subpath = stringLiteral{}
			continue
		}
		_, tokenCount := decoder.StackIndex(decoder.StackDepth())
		if decoder.StackDepth() > nodeDepth || token.Kind() != '"' || tokenCount%2 != 0 {
			continue // not the string value of a key
		}
		pointer := decoder.StackPointer()
		if !pointer.Parent().Parent().Contains("/nodes") {
			continue
		}
		literal := decodeLiteral(text, previousEnd+strings.IndexByte(text[previousEnd:], '"'), doubleQuoted)
		switch key := pointer.LastToken(); key {
		case "subpath":
			subpath = literal
		case "file", "background":
			if literal.value == "" || isRemote(literal.value) && strings.Contains(literal.value, "//") {
				continue
			}
			if key == "file" {
				fileIndex = len(s.links)
			}
			l := Link{Target: literal.value, FromRoot: true, end: len(literal.value)}
			l.canvasText = &canvasText{text: literal.value}
			s.addLink(literal.mapLink(l))
		case "text":
			for _, l := range Parse(literal.value).Links {
				if l.Target != "" {
					l.Property = ""
					l.canvasText = &canvasText{literal.value, l.start}
					s.addLink(literal.mapLink(l))
				}
			}
		}
	}
}
