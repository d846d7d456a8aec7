package tools

import (
	"cmp"
	"context"

	"sidenote/backend/index"
	"sidenote/backend/vault"
)

type linksResult struct {
	Path           string         `json:"path"`
	Outgoing       []outgoingLink `json:"outgoing"`
	Backlinks      []backlink     `json:"backlinks"`
	TotalOutgoing  int            `json:"total_outgoing"`
	TotalBacklinks int            `json:"total_backlinks"`
	Truncated      bool           `json:"truncated,omitempty"`
}

type outgoingLink struct {
	Target   string `json:"target"`
	Path     string `json:"path,omitempty"`
	Property string `json:"property,omitempty"`
}

type backlink struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Property string `json:"property,omitempty"`
	Sentence string `json:"sentence,omitempty" jsonschema:"of the first 50"`
}

func getLinks(ctx context.Context, s callScope, input pathInput) (result linksResult, err error) {
	var links vault.Links
	var incoming []vault.Backlink
	err = s.view.ReadIndex(ctx, func(snapshot vault.Snapshot) (err error) {
		result.Path, err = snapshot.FindFile(input.Path)
		if err == nil {
			links = snapshot.GetLinks(result.Path)
			incoming = snapshot.ToBacklinks(links.Incoming)
		}
		return err
	})
	if err != nil {
		return result, err
	}
	seen := map[outgoingLink]bool{}
	for _, l := range links.Outgoing {
		link := outgoingLink{l.Target, l.To, l.Property}
		if !seen[link] {
			seen[link] = true
			result.Outgoing = append(result.Outgoing, link)
		}
	}
	s.view.ReadSentences(incoming[:min(len(incoming), maxListLength)])
	for _, l := range incoming {
		result.Backlinks = append(result.Backlinks, backlink{l.Path, l.Line, l.Property, l.Sentence})
	}
	result.TotalOutgoing = len(result.Outgoing)
	result.TotalBacklinks = len(result.Backlinks)
	result.Outgoing = truncateList(result.Outgoing, maxLinks, &result.Truncated)
	result.Backlinks = truncateList(result.Backlinks, maxLinks, &result.Truncated)
	return result, nil
}

type brokenLinksInput struct {
	Path  string `json:"path,omitempty" jsonschema:"a note or a folder; the whole vault by default"`
	Limit int    `json:"limit,omitempty" jsonschema:"50 by default and 200 at most"`
}

type brokenLink struct {
	Path   string       `json:"path"`
	Target string       `json:"target"`
	Reason index.Reason `json:"reason" jsonschema:"what is missing: file, heading or block"`
}

type brokenLinksResult struct {
	Total     int          `json:"total"`
	Links     []brokenLink `json:"links"`
	Truncated bool         `json:"truncated,omitempty" jsonschema:"there are more: ask for one folder or note"`
}

func findBrokenLinks(ctx context.Context, s callScope, input brokenLinksInput) (result brokenLinksResult, err error) {
	if input.Limit < 0 {
		return result, errNegativeRange
	}
	var links []index.Link
	err = s.view.ReadIndex(ctx, func(snapshot vault.Snapshot) error {
		prefix, err := s.set.vault.Locate(input.Path)
		if err != nil {
			return err
		}
		if _, listErr := snapshot.ListDirectory(prefix); listErr != nil && prefix != "" { // not a directory
			prefix, err = snapshot.FindFile(input.Path)
			if err != nil {
				return err
			}
		}
		links, err = snapshot.ListUnresolvedLinks(prefix)
		return err
	})
	result.Total = len(links)
	result.Links = []brokenLink{}
	for _, l := range truncateList(links, min(cmp.Or(input.Limit, maxListLength), maxLinks), &result.Truncated) {
		result.Links = append(result.Links, brokenLink{l.From, l.Target, l.Reason})
	}
	return result, err
}
