package vault

import (
	"context"

	"sidenote/backend/index"
)

// Each method here is one read of a Snapshot. For several, call ReadIndex.

// ResolveLink is Snapshot.ResolveLink.
func (v *Vault) ResolveLink(ctx context.Context, from, target string) (string, error) {
	return queryIndex(ctx, v.NewView(nil), func(s Snapshot) string { return s.ResolveLink(from, target) })
}

// GetLinkText is Snapshot.GetLinkText.
func (v *Vault) GetLinkText(ctx context.Context, from, rel string) (string, error) {
	return queryIndex(ctx, v.NewView(nil), func(s Snapshot) string { return s.GetLinkText(from, rel) })
}

// DescribeFiles is Snapshot.DescribeFiles.
func (v *Vault) DescribeFiles(ctx context.Context, paths ...string) ([]index.NameMatch, error) {
	return queryIndex(ctx, v.NewView(nil), func(s Snapshot) []index.NameMatch { return s.DescribeFiles(paths...) })
}

// SearchNames is Snapshot.SearchNames.
func (v *Vault) SearchNames(ctx context.Context, name string, limit int) ([]index.NameMatch, error) {
	return v.NewView(nil).SearchNames(ctx, name, limit)
}

// ListTags is Snapshot.ListTags.
func (v *Vault) ListTags(ctx context.Context) ([]index.Tag, error) {
	return v.NewView(nil).ListTags(ctx)
}

// ListTypes is Snapshot.ListTypes.
func (v *Vault) ListTypes(ctx context.Context) ([]index.Type, error) {
	return v.NewView(nil).ListTypes(ctx)
}

// ListProblems is Snapshot.ListProblems.
func (v *Vault) ListProblems(ctx context.Context) ([]Problem, error) {
	return v.NewView(nil).ListProblems(ctx)
}
