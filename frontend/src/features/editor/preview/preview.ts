// Live preview: the file's own text, with its markup hidden except where the caret is.

import { forceParsing, syntaxTree, syntaxTreeAvailable } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { noteLanguage } from "../markdown/syntax";
import { blocks } from "./blocks";
import { languageLoaded, languageLoadTracker } from "./code";
import { DecorationCollector } from "./decorationCollector";
import { lineDecorators } from "./lines";
import { hasRevealStateChanged } from "./reveal";
import { spanDecorators } from "./spans";

const decorators = { ...spanDecorators, ...lineDecorators };
const rightToLeftPattern = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

function buildDecorations({ state, visibleRanges }: EditorView): DecorationSet {
  const collector = new DecorationCollector(state, visibleRanges);
  const decoratedNodes = new Set<string>(); // a fold can split one node across several ranges
  for (const { from, to } of visibleRanges) {
    syntaxTree(state).iterate({
      from,
      to,
      enter(node) {
        const decorator = decorators[node.name];
        if (!decorator || decoratedNodes.has(node.name + node.from)) return;
        if (node.to >= to) decoratedNodes.add(node.name + node.from);
        return decorator(collector, node.node);
      },
    });
  }
  for (const line of collector.iterateLines(collector))
    if (rightToLeftPattern.test(line.text)) collector.styleLine(line).rightToLeft = true;
  return collector.build();
}

const decorationPlugin = ViewPlugin.fromClass(
  class {
    decorations: DecorationSet;
    private isStale = false;

    constructor(view: EditorView) {
      this.decorations = buildDecorations(view);
    }

    update({ view, state, startState, changes, viewportChanged, transactions }: ViewUpdate) {
      this.isStale ||=
        viewportChanged ||
        syntaxTree(state) !== syntaxTree(startState) ||
        hasRevealStateChanged(startState, state) ||
        transactions.some(
          ({ reconfigured, effects }) => reconfigured || effects.some((effect) => effect.is(languageLoaded)),
        );
      // Rebuilding the decorations during IME composition would end the composition.
      if (view.composing && !changes.empty) {
        this.decorations = this.decorations.map(changes);
      } else if (this.isStale) {
        this.decorations = buildDecorations(view);
        this.isStale = false;
      }
    }
  },
  { decorations: (plugin) => plugin.decorations },
);

/** Images, embeds and properties change height without notifying the editor. */
const remeasurePlugin = ViewPlugin.define((view) => {
  const observer = new ResizeObserver(() => view.requestMeasure());
  observer.observe(view.contentDOM);
  return { destroy: () => observer.disconnect() };
});

/**
 * Parses up to the viewport eagerly. CodeMirror parses in idle time, and until it reaches the viewport a long note
 * renders as plain text and each keystroke is slow.
 */
const viewportParsePlugin = ViewPlugin.define((view) => {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const isParseIncomplete = () => !syntaxTreeAvailable(view.state, view.viewport.to);
  const parseToViewport = () => {
    timer = undefined;
    if (isParseIncomplete() && !view.composing) forceParsing(view, view.viewport.to, 30);
    scheduleParse();
  };
  const scheduleParse = () => {
    if (isParseIncomplete()) timer ??= setTimeout(parseToViewport);
  };
  scheduleParse();
  return { update: scheduleParse, destroy: () => clearTimeout(timer) };
});

export const preview: Extension = [
  EditorState.lineSeparator.of("\n"), // preserve lone carriage returns as content
  noteLanguage,
  viewportParsePlugin,
  decorationPlugin,
  blocks,
  languageLoadTracker,
  remeasurePlugin,
  EditorView.lineWrapping,
  EditorView.perLineTextDirection.of(true),
];
