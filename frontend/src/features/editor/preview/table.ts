import { syntaxTree } from "@codemirror/language";
import { EditorState, RangeSet } from "@codemirror/state";
import type { Decoration, EditorView } from "@codemirror/view";
import { createElement } from "../../../lib/element";
import { noteContext } from "../../../lib/noteContext";
import { editCellAt } from "../editing/cellEditor";
import { parseCells } from "../markdown/nodes";
import { noteLanguage } from "../markdown/syntax";
import { DecorationCollector } from "./decorationCollector";
import { unmountLiveBlock } from "./liveBlock";
import { spanDecorators } from "./spans";
import { disposeEmbed, Widget } from "./widgets";

/** Renders `text`, one line of Markdown, into `parent` with the editor's inline decorations. */
function renderInlineMarkdown(text: string, view: EditorView, parent: HTMLElement) {
  if (!/[^\p{L}\p{N} ,.]|www/u.test(text)) return parent.append(text);
  // A leading word prevents the line from being parsed as a list, a heading or a quote.
  const prefix = "a ";
  const state = EditorState.create({
    doc: prefix + text,
    extensions: [noteLanguage, noteContext.of(view.state.facet(noteContext))],
  });
  const collector = new DecorationCollector(state, [{ from: 0, to: state.doc.length }]);
  syntaxTree(state).iterate({ enter: (node) => spanDecorators[node.name]?.(collector, node.node) });
  const appendSpan = (content: Node | string, marks: readonly Decoration[]) => {
    for (const { spec } of marks) {
      const span = createElement("span", spec.class, content);
      for (const [name, value] of Object.entries<string>(spec.attributes ?? {})) span.setAttribute(name, value);
      content = span;
    }
    parent.append(content);
  };
  RangeSet.spans([collector.build()], prefix.length, state.doc.length, {
    span: (from, to, marks) => appendSpan(state.sliceDoc(from, to).replaceAll("\\|", "|"), marks),
    point: (_, __, { spec }, marks) => spec.widget && appendSpan(spec.widget.toDOM(view), marks),
  });
}

const maxRowCount = 500;

export class Table extends Widget<[source: string]> {
  toDOM(view: EditorView) {
    const lines = this.values[0].split("\n");
    const delimiterRow = lines[1] ?? "";
    const alignments = parseCells(delimiterRow).map(({ from, to }) =>
      delimiterRow[to - 1] !== ":" ? "start" : delimiterRow[from] === ":" ? "center" : "end",
    );
    const table = createElement("table");
    let offset = 0;
    for (const [rowIndex, line] of lines.slice(0, maxRowCount + 2).entries()) {
      const cells = parseCells(line);
      const row = rowIndex === 1 ? null : table.insertRow();
      for (const [column, align] of alignments.entries()) {
        const { from, to } = cells[column] ?? { from: line.length, to: line.length };
        const cell = createElement(rowIndex ? "td" : "th");
        cell.dir = "auto";
        cell.style.textAlign = align;
        cell.dataset.offset = String(offset + to);
        renderInlineMarkdown(line.slice(from, to), view, cell);
        row?.append(cell);
      }
      offset += line.length + 1;
    }
    table.onclick = (event) => {
      const cell = (event.target as Element).closest<HTMLElement>("[data-offset], [data-target], a, .md-embed");
      if (cell?.dataset.offset === undefined) return;
      const { from } = view.state.doc.lineAt(view.posAtDOM(table));
      if (editCellAt(view, from + Number(cell.dataset.offset))) event.stopPropagation();
    };
    const hiddenRowCount = lines.length - 2 - maxRowCount;
    return createElement(
      "span",
      "md-table",
      table,
      hiddenRowCount > 0 ? createElement("span", "md-message", `${hiddenRowCount} more rows. Click to see them.`) : "",
    );
  }

  destroy(container: HTMLElement) {
    container.querySelectorAll<HTMLElement>(".md-embed").forEach(disposeEmbed);
    container.querySelectorAll<HTMLElement>(".md-live").forEach(unmountLiveBlock);
  }
}
