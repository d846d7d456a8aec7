import { indentLess, indentMore } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { ChangeSet, type ChangeSpec, type EditorState, type Line, type StateCommand } from "@codemirror/state";
import type { Command, EditorView } from "@codemirror/view";
import { findEnclosingNode } from "../../../lib/syntaxTree";
import { parseLinePrefix } from "../markdown/nodes";
import { renumberItems } from "./renumber";

/** Returns the list indent unit used in `text`. Without a nested list it is a tab, as in Obsidian. */
export function detectIndentUnit(text: string): string {
  return (
    /^(?:[-*+]|\d+[.)]) .*\n(\t| {2,4})(?:[-*+]|\d+[.)]) /m.exec(text.slice(text.indexOf("\n---") + 1, 100_000))?.[1] ??
    "\t"
  );
}

export function getSelectedLines({ doc, selection }: EditorState, endOffset = selection.main.to): Line[] {
  const { from, to, empty } = selection.main;
  const first = doc.lineAt(from);
  const endsAtLineStart = !empty && endOffset === to && doc.lineAt(to).from === to;
  const last = doc.lineAt(endsAtLineStart ? to - 1 : endOffset);
  return Array.from({ length: last.number - first.number + 1 }, (_, i) => doc.line(first.number + i));
}

/** Returns a transaction that applies `specs` to line prefixes and maps the caret to after the inserted text. */
export function createPrefixTransaction(state: EditorState, specs: ChangeSpec) {
  const changes = state.changes(specs);
  return state.update({
    changes,
    selection: state.selection.map(changes, 1),
    userEvent: "input.format",
    scrollIntoView: true,
  });
}

function createTaskToggle(line: Line): ChangeSpec {
  const { marker, checkbox, length } = parseLinePrefix(line.text);
  const end = line.from + length;
  if (!checkbox) return { from: end, insert: marker ? "[ ] " : "- [ ] " };
  const from = end - checkbox.length + 1;
  return { from, to: from + 1, insert: checkbox[1] === " " ? "x" : " " };
}

export function toggleTaskAt(view: EditorView, pos: number) {
  if (!view.state.readOnly)
    view.dispatch({ changes: createTaskToggle(view.state.doc.lineAt(pos)), userEvent: "input.format" });
}

/** Makes each selected line a task, or toggles its checkbox if it is one. */
export const toggleTask: StateCommand = ({ state, dispatch }) => {
  const lines = getSelectedLines(state);
  dispatch(
    createPrefixTransaction(
      state,
      lines.filter((line) => lines.length === 1 || line.text.trim()).map(createTaskToggle),
    ),
  );
  return true;
};

export const toggleList =
  (numbered: boolean): StateCommand =>
  ({ state, dispatch }) => {
    const selected = getSelectedLines(state);
    const lines = selected.filter((line) => selected.length === 1 || line.text.trim());
    const isAlreadyList = lines.every(({ text }) => (numbered ? /\d/ : /[-*+]/).test(parseLinePrefix(text).marker));
    const changes = lines.map((line, i) => {
      const { quotes, indent, marker, checkbox } = parseLinePrefix(line.text);
      const from = line.from + quotes.length + indent.length;
      return {
        from,
        to: from + marker.length + (isAlreadyList ? checkbox.length : 0),
        insert: isAlreadyList ? "" : numbered ? `${i + 1}. ` : "- ",
      };
    });
    dispatch(createPrefixTransaction(state, changes));
    return true;
  };

/** Returns the prefix of the nearest list item above `line` whose indent width satisfies `matchesIndent`. */
function findItemAbove({ doc }: EditorState, line: Line, matchesIndent: (indent: number) => boolean) {
  for (let number = line.number - 1; number > 0; number--) {
    const { text } = doc.line(number);
    const prefix = parseLinePrefix(text);
    if (prefix.marker && matchesIndent(prefix.indent.length)) return prefix;
    if (!prefix.marker && !prefix.indent && text.length > prefix.length) break;
  }
  return undefined;
}

/** Indents or outdents the selected items and their children by one level. Outside a list it indents as in code. */
export const changeIndent =
  (increase: boolean): Command =>
  (view) => {
    const { state } = view;
    const { from, to, empty } = state.selection.main;
    const first = state.doc.lineAt(from);
    const ownPrefix = parseLinePrefix(first.text);
    if (state.readOnly) return false;
    if (!ownPrefix.marker || findEnclosingNode(state, from, "FencedCode")) {
      if (!increase || !empty) return (increase ? indentMore : indentLess)(view);
      view.dispatch({ ...state.replaceSelection(state.facet(indentUnit)), userEvent: "input" });
      return true;
    }
    const level = ownPrefix.indent.length;
    const referenceItem = findItemAbove(state, first, (indentWidth) =>
      increase ? indentWidth <= level : indentWidth < level,
    );
    if (increase ? referenceItem?.indent.length !== level : level === 0) return true;
    const unit = state.facet(indentUnit);
    const candidateSibling = increase
      ? findItemAbove(
          state,
          first,
          (indentWidth) => indentWidth <= level + Math.max(unit.length, referenceItem?.marker.length ?? 0),
        )
      : referenceItem;
    const sibling = increase && candidateSibling?.indent.length === level ? undefined : candidateSibling;
    const newIndent =
      sibling?.indent ??
      (increase ? ownPrefix.indent + (unit === "\t" ? unit : unit.padEnd(referenceItem?.marker.length ?? 0)) : "");
    const last = state.doc.lineAt(to);
    const enclosingItem = empty ? findEnclosingNode(state, last.to, "ListItem") : null;
    const changes: ChangeSpec[] = getSelectedLines(
      state,
      enclosingItem && enclosingItem.from >= first.from ? enclosingItem.to : to,
    ).flatMap((line) => {
      const { quotes, indent } = parseLinePrefix(line.text);
      const offset = line.from + quotes.length;
      return line.text.trim() ? [{ from: offset, to: offset + Math.min(level, indent.length), insert: newIndent }] : [];
    });
    const indentation = state.changes(changes);
    const indented = indentation.apply(state.doc);
    const numbering = ChangeSet.of(renumberItems(indented, first.number, [level, newIndent.length]), indented.length);
    view.dispatch(createPrefixTransaction(state, indentation.compose(numbering)));
    return true;
  };

/** Enter on an empty last item or quoted line ends the block, with the blank line that Markdown needs after it. */
export const exitBlock: StateCommand = ({ state, dispatch }) => {
  const { head, empty } = state.selection.main;
  const line = state.doc.lineAt(head);
  const isEmptyItem =
    /^(> ?|([-*+]|\d+[.)]) (\[ \] ?)?)$/.test(line.text) && empty && head === line.to && line.number > 1;
  if (!isEmptyItem || state.readOnly || findEnclosingNode(state, head, "FencedCode", "Frontmatter")) return false;
  const insert = state.doc.line(line.number - 1).length ? "\n" : "";
  dispatch(
    state.update({
      changes: { from: line.from, to: line.to, insert },
      selection: { anchor: line.from + insert.length },
      userEvent: "input",
      scrollIntoView: true,
    }),
  );
  return true;
};

/** Enter on a continuation line of an item starts the next item, as it does on the first line. */
export const insertNextItem: StateCommand = ({ state, dispatch }) => {
  const { head, empty } = state.selection.main;
  const item = findEnclosingNode(state, head, "Paragraph", "Task")?.parent;
  if (!empty || state.readOnly || item?.name !== "ListItem") return false;
  const first = state.doc.lineAt(item.from);
  if (head <= first.to || head < state.doc.lineAt(head).to) return false;
  const { quotes, indent, marker, checkbox } = parseLinePrefix(first.text);
  const next = marker.replace(/\d+/, (number) => String(Number(number) + 1));
  const insert = `\n${quotes}${indent}${next}${checkbox && "[ ] "}`;
  dispatch(state.update(state.replaceSelection(insert), { userEvent: "input", scrollIntoView: true }));
  return true;
};

/** Inserts a line indented to the current item's text. CodeMirror's own command would convert spaces to tabs. */
export const breakLine: StateCommand = ({ state, dispatch }) => {
  if (state.readOnly) return false;
  const { from, to } = state.selection.main;
  const line = state.doc.lineAt(from);
  const before = state.sliceDoc(line.from, from);
  const { quotes, indent, marker } = parseLinePrefix(before);
  const literalBlock = findEnclosingNode(state, from, "FencedCode", "MathBlock", "Frontmatter");
  const newPrefix =
    quotes && !findEnclosingNode(state, from, "Blockquote")
      ? ""
      : quotes + indent + " ".repeat(literalBlock ? 0 : marker.length);
  const start = before.trim() ? from : line.from; // remove the whitespace of a blank line
  dispatch(
    state.update({
      changes: { from: start, to, insert: `\n${newPrefix}` },
      selection: { anchor: start + 1 + newPrefix.length },
      userEvent: "input",
      scrollIntoView: true,
    }),
  );
  return true;
};

/** Home moves to the start of an item's text, and from there to the start of the line. */
export const moveToTextStart =
  (extend: boolean): Command =>
  (view) => {
    const { main } = view.state.selection;
    const line = view.state.doc.lineAt(main.head);
    const start = line.from + parseLinePrefix(line.text).length;
    if (start === line.from || main.head <= start || view.moveToLineBoundary(main, false).head > start) return false;
    view.dispatch({ selection: { anchor: extend ? main.anchor : start, head: start }, userEvent: "select" });
    return true;
  };
