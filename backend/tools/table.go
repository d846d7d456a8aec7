package tools

import (
	"sync"

	"sidenote/backend/events"
)

// toolTable lists every tool. The MCP server, the chat loop and the titles of calls all derive from it.
var toolTable = sync.OnceValue(func() []Tool {
	return append([]Tool{
		newReadTool(getVaultContext, Tool{
			Name:  "get_vault_context",
			Title: "Look over the vault",
			Kind:  events.ToolKindSearch,
			verb:  "Survey the vault",
			Description: "An overview of the vault: how many notes it has, its folders, note types, most used tags, " +
				"the notes changed last, and notes that could not be read cleanly.",
		}),
		newSearchPassagesTool(),
		newSearchNotesTool(),
		newQueryNotesTool(),
		newListTasksTool(),
		newReadTool(getNote, Tool{
			Name:  "get_note",
			Title: "Read a note",
			Kind:  events.ToolKindRead,
			verb:  "Read",
			Description: "A note's title, properties, tags and whole text, frontmatter included. A long note comes " +
				"in parts: pass next_offset as offset for the next.",
		}),
		newGetNotesTool(),
		newGetDailyNoteTool(),
		newReadTool(getLinks, Tool{
			Name:  "get_links",
			Title: "List a note's links",
			Kind:  events.ToolKindSearch,
			verb:  "List the links of",
			Description: "The links from a note, each with the file it reaches (no path: it reaches nothing), and " +
				"the links to it, each with its sentence. A link in the frontmatter names its property.",
		}),
		newReadTool(findBrokenLinks, Tool{
			Name:         "find_broken_links",
			Title:        "Find broken links",
			Kind:         events.ToolKindLinks,
			verb:         "Find broken links",
			deferred:     true,
			objectPrefix: "in ",
			Description: "Links whose file, heading or block is missing, in one file, one folder or the whole vault, " +
				"canvases and bases included. Some are meant: people link to notes that they have yet to write.",
		}),
		newWriteTool(createNote, toPathResult, Tool{
			Name:          "create_note",
			Title:         "Create a note",
			Kind:          events.ToolKindCreate,
			verb:          "Create",
			insertedField: "content",
			Description:   "Creates a note and any folders above it. It never overwrites.",
		}),
		newWriteTool(appendToNote, toPathResult, Tool{
			Name:          "append_to_note",
			Title:         "Append to a note",
			Kind:          events.ToolKindEdit,
			verb:          "Add to",
			insertedField: "text",
			Description: "Adds text at the end of a note, or at the end of the section under a heading, after its " +
				"subsections. A heading that is not there is an error.",
		}),
		newWriteTool(moveNote, toMoveResult, Tool{
			Name:        "move_note",
			Title:       "Move or rename",
			Kind:        events.ToolKindMove,
			verb:        "Move",
			deferred:    true,
			destructive: true,
			Description: "Moves or renames a note, an attachment or a folder, and rewrites links so that every one " +
				"still reaches what it reached. It never overwrites. Use it in place of mv.",
		}),
		newWriteTool(trashNote, toPathResult, Tool{
			Name:        "trash_note",
			Title:       "Move to the trash",
			Kind:        events.ToolKindDelete,
			verb:        "Trash",
			deferred:    true,
			destructive: true,
			Description: "Moves a note, an attachment or a folder to the vault's .trash folder, from which the user " +
				"can restore it. Links to it stay as they are. Use it in place of rm.",
		}),
		newReadTool(openNote, Tool{
			Name:        "open_note",
			Title:       "Show a note",
			Kind:        events.ToolKindRead,
			verb:        "Open",
			deferred:    true,
			needsWindow: true,
			Description: "Shows a note to the user in the window, at a heading if one is given. It does not return " +
				"the text.",
		}),
	}, listBatchTools()...)
})
