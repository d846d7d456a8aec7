import { redo, undo } from "@codemirror/commands";
import { foldAll, unfoldAll } from "@codemirror/language";
import { openSearchPanel } from "@codemirror/search";
import type { Command as EditorCommand, EditorView } from "@codemirror/view";
import { showError } from "../../components/toast";
import { createHistoryCommand, type DocumentView } from "../../documents/documentView";
import { getReplaceShortcut } from "../../lib/keys";
import type { Command } from "../../workspace/commands";
import { promptForRemoteImages } from "../../workspace/remoteImages";
import { createGridCommand, editCellAtCaret } from "./editing/cellEditor";
import { toggleFoldAt } from "./editing/folding";
import { surroundSelection, toggleHeading, toggleMarks, toggleQuote } from "./editing/format";
import { toggleList, toggleTask } from "./editing/lists";
import { pastePlainText } from "./editing/paste";
import { findGrid, gridOperations } from "./editing/tableGrid";
import { alignTable } from "./editing/tables";
import { followLinkAtCaret } from "./links";
import { focusLiveBlock } from "./preview/liveBlock";

type CommandSpec = [id: string, title: string, run: EditorCommand, key?: string];

function openReplacePanel(view: EditorView) {
  const { main } = view.state.selection;
  openSearchPanel(view);
  if (!main.empty) view.dom.querySelector<HTMLInputElement>(".cm-search [name=replace]")?.select();
  return true;
}

const searchSpecs: CommandSpec[] = [
  ["find", "Find in this note", openSearchPanel, "Mod+F"],
  ["replace", "Find and replace in this note", openReplacePanel, getReplaceShortcut()],
];

const navigationSpecs: CommandSpec[] = [
  ["follow-link", "Follow the link at the caret", followLinkAtCaret, "Alt+Enter"],
  ["focus-block", "Go to the view or query in this note", focusLiveBlock, "Mod+Alt+Enter"],
  ["fold", "Fold or unfold", (view) => toggleFoldAt(view, view.state.selection.main.head), "Mod+."],
  ["fold-all", "Fold all", foldAll],
  ["unfold-all", "Unfold all", unfoldAll],
];

const editingSpecs: CommandSpec[] = [
  ["undo", "Undo typing", createHistoryCommand(undo), "Mod+Z"],
  ["redo", "Redo typing", createHistoryCommand(redo), "Mod+Shift+Z"],
  ["bold", "Bold", toggleMarks("**", "StrongEmphasis"), "Mod+B"],
  ["italic", "Italic", toggleMarks("*", "Emphasis"), "Mod+I"],
  ["strike", "Strike through", toggleMarks("~~", "Strikethrough"), "Mod+Shift+X"],
  ["highlight", "Highlight", toggleMarks("==", "Highlight"), "Mod+Shift+H"],
  ["code", "Inline code", toggleMarks("`", "InlineCode"), "Mod+Shift+C"],
  ["link", "Link to a web page", surroundSelection("[", "]()", 1), "Mod+Shift+K"],
  ["task", "Make a task, or tick it", toggleTask, "Mod+Enter"],
  ["bullets", "Bulleted list", toggleList(false)],
  ["numbers", "Numbered list", toggleList(true)],
  ["quote", "Quote", toggleQuote],
  ...[1, 2, 3, 4].map(
    (level): CommandSpec => [`heading-${level}`, `Heading ${level}`, toggleHeading(level), `Mod+${level}`],
  ),
  ["callout", "Insert a callout", surroundSelection("> [!note]\n> ", "")],
  ["code-block", "Insert a code block", surroundSelection("```\n", "\n```")],
  ["formula", "Insert a formula", surroundSelection("$$\n", "\n$$")],
  ["table", "Insert a table", surroundSelection("\n| ", " |  |\n| --- | --- |\n|  |  |")],
  ["paste-plain", "Paste as plain text", pastePlainText, "Mod+Shift+V"],
  ["align-table", "Align the table's columns", alignTable],
];

const tableSpecs: CommandSpec[] = [
  ["edit-cell", "Table: edit cell by cell", editCellAtCaret, "Mod+Alt+T"],
  ...gridOperations.map(
    ({ id, title, run }): CommandSpec => [id, `Table: ${title.toLowerCase()}`, createGridCommand(run)],
  ),
];

export function createEditorCommands(editor: DocumentView): Command[] {
  const createCommands = (specs: CommandSpec[], options: Pick<Command, "getKeyTarget" | "when">) =>
    specs.map(([id, title, run, key]) => ({
      id: `editor.${id}`,
      title,
      key,
      run() {
        editor.view?.focus();
        if (editor.view) run(editor.view);
      },
      ...options,
    }));
  // Ctrl+Z in another field must not reach the note, and Ctrl+Enter in the note must not answer an approval.
  const getKeyTarget = () => editor.view?.contentDOM;
  const isInEditableTable = () =>
    !editor.state.readOnly && findGrid(editor.state, editor.state.selection.main.head) !== null;
  return [
    ...createCommands(searchSpecs, {}),
    {
      id: "editor.remote-images",
      title: "Allow or stop remote images in this vault",
      run: () => promptForRemoteImages().catch(showError),
    },
    ...createCommands(navigationSpecs, { getKeyTarget }),
    ...createCommands(editingSpecs, { getKeyTarget, when: () => !editor.state.readOnly }),
    ...createCommands(tableSpecs, { getKeyTarget, when: isInEditableTable }),
  ];
}
