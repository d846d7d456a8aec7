package cli

import "github.com/alecthomas/kong"

// rootCommand is the grammar of the command line.
type rootCommand struct {
	Invocation invocation       `embed:""`
	Version    kong.VersionFlag `help:"Print the version."`

	Window        windowCommand        `cmd:"" default:"withargs" help:"Open the window. This is the default: sidenote [DIR]."`
	Demo          demoCommand          `cmd:"" help:"Try Sidenote on sample notes, with a scripted model."`
	Run           runCommand           `cmd:"" help:"Take one agent turn."`
	Serve         serveCommand         `cmd:"" help:"Hold one warm conversation for another program."`
	Chat          chatCommand          `cmd:"" help:"Take one turn with a plain model: no agent, and no files but those attached."`
	Search        searchCommand        `cmd:"" help:"Search the notes."`
	Query         queryCommand         `cmd:"" help:"Print the rows of a Base or of a view of Tolaria."`
	MCP           mcpCommand           `cmd:"" name:"mcp" help:"Serve the vault tools over stdio, to any MCP client."`
	Conversations conversationsCommand `cmd:"" help:"List conversations, or print, rename, export or delete one."`
	Grants        grantsCommand        `cmd:"" help:"List, add or remove what runs unasked in every conversation of the vault."`
	Undo          undoCommand          `cmd:"" help:"Take back a turn's changes."`
	Redo          redoCommand          `cmd:"" help:"Restore the changes that undo took back."`
	Private       privateCommand       `cmd:"" help:"List or change the paths that are hidden from every model."`
	Identify      identifyCommand      `cmd:"" help:"Print the vault's data directory, or say which known vault this directory is."`
	Doctor        doctorCommand        `cmd:"" help:"Check the set-up, and say how to mend it."`
	Usage         usageCommand         `cmd:"" help:"Sum tokens and nominal cost by day and model."`
	Key           keyCommand           `cmd:"" help:"Store an Anthropic API key, read from standard input, in the system's keychain."`
	Completion    completionCommand    `cmd:"" help:"Print the completion script for a shell."`
}
