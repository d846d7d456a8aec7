import { defaultKeymap } from "@codemirror/commands";
import { deleteMarkupBackward, insertNewlineContinueMarkupCommand } from "@codemirror/lang-markdown";
import { indentUnit } from "@codemirror/language";
import { closeSearchPanel, findNext, findPrevious, search } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { createCompletion } from "../../workspace/fields/completion";
import { cellEditor } from "./editing/cellEditor";
import { folding } from "./editing/folding";
import { closeFence, selectionWrapping } from "./editing/format";
import { breakLine, changeIndent, detectIndentUnit, exitBlock, insertNextItem, moveToTextStart } from "./editing/lists";
import { markdownPaste } from "./editing/paste";
import { exitTable, moveToAdjacentCell } from "./editing/tables";
import { preview } from "./preview/preview";
import { revealField } from "./preview/reveal";
import { wordCountField } from "./wordCount";

/** Default bindings that the window's commands override, or that apply only to source code. */
const excludedKeys = /^(Mod-i|Shift-Mod-k|Mod-Enter|Mod-\/|Alt-l|Alt-A|Alt-Arrow(Left|Right)|Mod-Alt-.*|Shift-Mod-\\)$/;
const editorAndSearchScope = "editor search-panel";

/** Moves from the search field to the replace field, skipping the panel's buttons between them. */
function focusReplaceField({ dom }: EditorView) {
  const replaceField =
    document.activeElement?.matches("[name=search]") && dom.querySelector<HTMLInputElement>("[name=replace]");
  if (replaceField) replaceField.select();
  return Boolean(replaceField);
}

const noteKeymap = keymap.of([
  ...[exitTable, exitBlock, closeFence, insertNextItem].map((run) => ({ key: "Enter", run })),
  { key: "Enter", run: insertNewlineContinueMarkupCommand({ nonTightLists: false }) },
  { key: "Enter", run: breakLine, shift: breakLine },
  { key: "Backspace", run: deleteMarkupBackward },
  { key: "Tab", run: moveToAdjacentCell(1), shift: moveToAdjacentCell(-1) },
  { key: "Tab", run: changeIndent(true), shift: changeIndent(false) },
  { key: "Home", run: moveToTextStart(false), shift: moveToTextStart(true) },
  { key: "Mod-g", run: findNext, shift: findPrevious, scope: editorAndSearchScope, preventDefault: true },
  { key: "Tab", run: focusReplaceField, scope: "search-panel" },
  { key: "Escape", run: closeSearchPanel, scope: editorAndSearchScope },
  ...defaultKeymap.filter(({ key }) => !excludedKeys.test(key ?? "")),
]);

/** The extensions of a note's editor, mounted or not. The undo history belongs to the Document. */
export const createNoteExtensions = (text: string): Extension => [
  revealField,
  createCompletion(),
  preview,
  noteKeymap,
  search({ top: true, scrollToMatch: (range) => EditorView.scrollIntoView(range, { yMargin: 120 }) }),
  EditorState.phrases.of({
    next: "Next",
    previous: "Previous",
    all: "All",
    "match case": "Match case",
    regexp: "Regex",
    "by word": "Whole word",
    replace: "Replace",
    "replace all": "Replace all",
  }),
  folding,
  markdownPaste,
  cellEditor,
  selectionWrapping,
  wordCountField,
  indentUnit.of(detectIndentUnit(text)),
  placeholder("Start writing…"),
  EditorView.clipboardInputFilter.of((pastedText) => pastedText.replace(/\r\n?/g, "\n")),
  EditorView.scrollMargins.of(() => ({ top: 24, bottom: 48 })),
  EditorView.contentAttributes.of({ "aria-label": "Note", spellcheck: "true" }),
];
