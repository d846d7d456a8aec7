package tools

import _ "embed"

// Guide is the part of the agent's system prompt that explains the vault and its tools. Every request includes it,
// so it is short, and constant, which keeps it in the prompt cache.
//
//go:embed guide.txt
var Guide string
