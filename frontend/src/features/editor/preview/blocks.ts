// Block widgets for tables, formulas, diagrams, HTML and live fences, which replace several lines. CodeMirror accepts
// block decorations only from a state field, so a plugin reports the viewport to the field, which decorates that range.

import { syntaxTree } from "@codemirror/language";
import { type EditorState, type Range, StateEffect, StateField } from "@codemirror/state";
import {
  type Command,
  Decoration,
  type DecorationSet,
  EditorView,
  keymap,
  ViewPlugin,
  type WidgetType,
} from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { createElement } from "../../../lib/element";
import { noteContext } from "../../../lib/noteContext";
import { findFence } from "../../../workspace/noteBlocks";
import { parseCallout, parseLinePrefix, sliceText } from "../markdown/nodes";
import { getCalloutColor } from "./callouts";
import { showSource } from "./context";
import { Diagram, Formula } from "./figures";
import { createHtmlBlock } from "./html";
import { getFenceSource, LiveBlock } from "./liveBlock";
import { isControlEvent } from "./media";
import { hasRevealStateChanged, isRevealed, overlapsTrackedChange } from "./reveal";
import { Table } from "./table";
import { Widget } from "./widgets";

/** Renders a figure at full width. A click moves the caret into the figure's source. */
class BlockWidget extends Widget<[figure: WidgetType, lineCount: number, isQuoted: boolean, calloutColor: string]> {
  eq({ values: [figure, , isQuoted, calloutColor] }: this) {
    return (
      figure.constructor === this.values[0].constructor &&
      figure.eq(this.values[0]) &&
      isQuoted === this.values[2] &&
      calloutColor === this.values[3]
    );
  }

  get estimatedHeight() {
    return 32 * this.values[1];
  }

  toDOM(view: EditorView) {
    const [figure, lineCount, isQuoted, calloutColor] = this.values;
    const container = createElement("div", isQuoted ? "md-block md-quote" : "md-block", figure.toDOM(view));
    if (calloutColor) {
      container.classList.add("md-callout");
      container.style.setProperty("--callout", calloutColor);
    }
    container.addEventListener("click", (event) => {
      if (view.state.readOnly || !lineCount || isControlEvent(event)) return;
      const start = view.state.doc.lineAt(view.posAtDOM(container));
      const cell = (event.target as Element).closest<HTMLElement>("[data-offset]");
      view.focus();
      view.dispatch({ selection: { anchor: cell ? start.from + Number(cell.dataset.offset) : start.to } });
    });
    return container;
  }

  destroy(container: HTMLElement) {
    this.values[0].destroy(container);
  }

  ignoreEvent() {
    return true;
  }
}

function createFigureWidget(state: EditorState, node: SyntaxNode): WidgetType | null {
  const { doc } = state;
  if (node.name === "Paragraph") return createHtmlBlock(state, node);
  if (node.name === "Table") return new Table(doc.sliceString(doc.lineAt(node.from).from, node.to));
  if (node.name === "MathBlock") {
    const source = /^\$\$([\s\S]*)\$\$\s*$/.exec(sliceText(doc, node))?.[1];
    const isQuoted = parseLinePrefix(doc.lineAt(node.from).text).quotes !== "";
    return source?.trim() ? new Formula(isQuoted ? source.replace(/^[ \t>]*/gm, "") : source, true) : null;
  }
  const info = node.name === "FencedCode" && node.getChild("CodeInfo");
  if (!info || node.getChildren("CodeMark").length < 2) return null;
  const language = sliceText(doc, info).toLowerCase();
  if (language === "mermaid") return new Diagram(getFenceSource(state, node), state.facet(EditorView.darkTheme));
  const block = findFence(language);
  return block ? new LiveBlock(block, getFenceSource(state, node), state.facet(noteContext).path, true) : null;
}

/** Returns the colour of the innermost callout around `node`, or "" if there is none. */
function findCalloutColor({ doc }: EditorState, node: SyntaxNode): string {
  for (let ancestor = node.parent; ancestor; ancestor = ancestor.parent) {
    const callout = ancestor.name === "Blockquote" && parseCallout(doc, ancestor);
    if (callout) return getCalloutColor(callout.kind);
  }
  return "";
}

const containerNodePattern = /^(Document|Blockquote|ListItem|\w+List)$/;

function buildBlockDecorations(state: EditorState, from: number, to: number): Range<Decoration>[] {
  const ranges: Range<Decoration>[] = [];
  const decorateNode = ({ node }: { node: SyntaxNode }) => {
    const callout = node.name === "Blockquote" ? parseCallout(state.doc, node) : null;
    if (callout?.collapsed && callout.line.to < node.to && !isRevealed(state, node.from, node.to)) {
      ranges.push(Decoration.replace({}).range(callout.line.to, node.to));
      return false;
    }
    const figure = createFigureWidget(state, node);
    if (!figure) return containerNodePattern.test(node.name);
    const first = state.doc.lineAt(node.from);
    const last = state.doc.lineAt(node.to);
    const isQuoted = parseLinePrefix(first.text).quotes !== "";
    const calloutColor = findCalloutColor(state, node);
    if (!isRevealed(state, first.from, last.to) && !overlapsTrackedChange(state, first.from, last.to)) {
      const lineCount = last.number - first.number + 1;
      const widget = figure instanceof LiveBlock ? figure : new BlockWidget(figure, lineCount, isQuoted, calloutColor);
      ranges.push(Decoration.replace({ widget, block: true }).range(first.from, last.to));
    } else if (figure instanceof Formula) {
      ranges.push(
        Decoration.widget({ widget: new BlockWidget(figure, 0, isQuoted, calloutColor), block: true, side: 1 }).range(
          last.to,
        ),
      );
    }
    return false;
  };
  syntaxTree(state).iterate({ from, to, enter: decorateNode });
  return ranges;
}

interface BlockState {
  from: number;
  to: number;
  /** Decorations outside from..to are retained from earlier builds, which keeps the document height stable. */
  decorations: DecorationSet;
}

const viewportMargin = 2000;
const setDecoratedRange = StateEffect.define<{ from: number; to: number }>();

function rebuildBlockState(state: EditorState, { from, to, decorations }: BlockState): BlockState {
  if (state.facet(showSource)) return { from, to, decorations: Decoration.none };
  const add = buildBlockDecorations(state, from, to);
  const filterFrom = Math.min(from, add[0]?.from ?? from);
  const filterTo = Math.max(to, add.at(-1)?.to ?? to);
  return { from, to, decorations: decorations.update({ filterFrom, filterTo, filter: () => false, add }) };
}

const blockField = StateField.define<BlockState>({
  create: (state) =>
    rebuildBlockState(state, {
      from: 0,
      to: Math.min(3 * viewportMargin, state.doc.length),
      decorations: Decoration.none,
    }),
  update(previous, { changes, effects, startState, state, reconfigured }) {
    const requestedRange = effects.find((effect) => effect.is(setDecoratedRange))?.value;
    const treeChanged = syntaxTree(state) !== syntaxTree(startState);
    if (!requestedRange && !treeChanged && changes.empty && !reconfigured && !hasRevealStateChanged(startState, state))
      return previous;
    const { from, to } = requestedRange ?? {
      from: changes.mapPos(previous.from, -1),
      to: changes.mapPos(previous.to, 1),
    };
    return rebuildBlockState(state, { from, to, decorations: previous.decorations.map(changes) });
  },
  provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
});

const followViewport = ViewPlugin.define((view) => {
  let isActive = true;
  const syncViewport = () => {
    if (!isActive) return;
    const { from, to } = view.viewport;
    const decorated = view.state.field(blockField);
    const coversViewport = decorated.from <= from && decorated.to >= to;
    const isOversized = decorated.to - decorated.from > to - from + 8 * viewportMargin;
    if (coversViewport && !isOversized) return;
    view.dispatch({
      effects: setDecoratedRange.of({
        from: Math.max(0, from - viewportMargin),
        to: Math.min(view.state.doc.length, to + viewportMargin),
      }),
    });
  };
  queueMicrotask(syncViewport);
  return {
    update: ({ viewportChanged }) => void (viewportChanged && queueMicrotask(syncViewport)),
    destroy() {
      isActive = false;
    },
  };
});

/** Moves the caret into the source of a block widget, which Up and Down would otherwise skip. */
const moveIntoBlock =
  (forward: boolean): Command =>
  (view) => {
    const { main } = view.state.selection;
    const [from, to] = [main.head, view.moveVertically(main, forward).head].sort((a, b) => a - b) as [number, number];
    const edges: number[] = [];
    view.state.field(blockField).decorations.between(from, to, (start, end, { spec }) => {
      if (spec.block && start < end) edges.push(forward ? start : end);
    });
    const anchor = forward ? edges[0] : edges.at(-1);
    if (!main.empty || anchor === undefined) return false;
    view.dispatch({ selection: { anchor }, scrollIntoView: true, userEvent: "select" });
    return true;
  };

export const blocks = [
  blockField,
  followViewport,
  keymap.of([
    { key: "ArrowDown", run: moveIntoBlock(true) },
    { key: "ArrowUp", run: moveIntoBlock(false) },
  ]),
];
