package events

// GrantKind says what the value of a Grant names.
type GrantKind string

const (
	GrantTool    GrantKind = "tool"    // every call of a tool; a vault tool's name has no prefix
	GrantCommand GrantKind = "command" // the commands that start with these words, in shell syntax
	GrantDomain  GrantKind = "domain"  // fetches from exactly this host, with its port unless that is the default
	GrantEdit    GrantKind = "edit"    // changes below a directory of the vault
	GrantRead    GrantKind = "read"    // reads below an absolute directory outside the vault
)

// Grant is a class of calls that run without an approval. One of an unknown kind covers no call.
type Grant struct {
	Kind  GrantKind `json:"kind"`
	Value string    `json:"value"`
}

// String returns g as the flag --allow takes it, such as "Bash" or "domain:example.com".
func (g Grant) String() string {
	if g.Kind == GrantTool {
		return g.Value
	}
	return string(g.Kind) + ":" + g.Value
}

// GrantScope is the lifetime of a Grant.
type GrantScope string

const (
	ScopeConversation GrantScope = "conversation"
	ScopeVault        GrantScope = "vault"
)
