// The widget for a fence or an embed that another feature renders: see workspace/noteBlocks.ts.

import type { ChangeSpec, EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { Code } from "lucide-react";
import type { KeyboardEvent } from "react";
import { createRoot, type Root } from "react-dom/client";
import { IconButton } from "../../../components/Button";
import { ErrorBoundary } from "../../../components/ErrorBoundary";
import { createElement } from "../../../lib/element";
import { findEnclosingNode } from "../../../lib/syntaxTree";
import type { NoteBlock } from "../../../workspace/noteBlocks";
import { sliceText } from "../markdown/nodes";
import { Widget } from "./widgets";

export const getFenceSource = (state: EditorState, fence: SyntaxNode) =>
  fence
    .getChildren("CodeText")
    .map((part) => sliceText(state.doc, part))
    .join("");

/** The change that gives `fence` the text `source`. Each line gets the quote marks and indentation of the last. */
function createSourceChange({ doc }: EditorState, fence: SyntaxNode, source: string): ChangeSpec {
  const closingLine = doc.lineAt(fence.to);
  const prefix = /^[\s>]*/.exec(closingLine.text)?.[0] ?? "";
  const lines = source.replace(/\n$/, "").split("\n");
  const insert = lines.map((line) => `${line ? prefix + line : prefix.trimEnd()}\n`).join("");
  return { from: doc.lineAt(fence.from).to + 1, to: closingLine.from, insert };
}

const mountedBlocks = new WeakMap<HTMLElement, { root: Root; block: NoteBlock }>();

export function unmountLiveBlock(container: HTMLElement) {
  // React cannot unmount a root while it renders another.
  queueMicrotask(() => mountedBlocks.get(container)?.root.unmount());
}

export class LiveBlock extends Widget<[block: NoteBlock, source: string, notePath: string, isFence: boolean]> {
  get estimatedHeight() {
    return 200;
  }

  toDOM(view: EditorView) {
    const container = createElement("div", "md-live");
    mountedBlocks.set(container, { root: createRoot(container), block: this.values[0] });
    this.updateDOM(container, view);
    return container;
  }

  updateDOM(container: HTMLElement, view: EditorView) {
    const [block, source, notePath, isFence] = this.values;
    const mounted = mountedBlocks.get(container);
    if (mounted?.block !== block) return false;

    function replaceSource(newSource: string) {
      const line = view.state.doc.lineAt(view.posAtDOM(container));
      const fence = findEnclosingNode(view.state, line.to, "FencedCode");
      if (!container.isConnected || !fence) throw new Error("The block is no longer displayed, so it was not changed.");
      view.dispatch({ changes: createSourceChange(view.state, fence, newSource), filter: false });
    }
    function editSource() {
      const anchor = view.state.doc.lineAt(view.posAtDOM(container)).to;
      view.focus();
      view.dispatch({ selection: { anchor } });
    }
    function onKeyDown(event: KeyboardEvent) {
      if (event.key === "Escape" && !event.defaultPrevented) view.focus();
    }
    const isEditable = !view.state.readOnly;
    mounted.root.render(
      // biome-ignore lint/a11y/noStaticElementInteractions: it only handles events that bubble from its controls
      <div onKeyDown={onKeyDown}>
        <ErrorBoundary name={block.label}>
          <block.View
            source={source}
            notePath={notePath}
            replaceSource={isFence && isEditable ? replaceSource : undefined}
          />
        </ErrorBoundary>
        {isEditable && (
          <IconButton className="md-live-source" icon={Code} label="Edit the source" onClick={editSource} />
        )}
      </div>,
    );
    return true;
  }

  destroy(container: HTMLElement) {
    unmountLiveBlock(container);
  }

  ignoreEvent() {
    return true;
  }
}

/** Focuses the first live block that ends after the caret, or else the first one that is rendered. */
export function focusLiveBlock(view: EditorView): boolean {
  const blocks = [...view.contentDOM.querySelectorAll<HTMLElement>(".md-live")];
  const caretLineStart = view.state.doc.lineAt(view.state.selection.main.head).from;
  const block = blocks.find((candidate) => view.posAtDOM(candidate) >= caretLineStart) ?? blocks[0];
  const target = block?.querySelector<HTMLElement>("[tabindex='0']") ?? block?.querySelector("button");
  target?.focus();
  return Boolean(target);
}
