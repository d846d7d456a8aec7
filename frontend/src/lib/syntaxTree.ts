import { syntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";

/** Returns the innermost node at `pos` whose name is in `names`. */
export function findEnclosingNode(state: EditorState, pos: number, ...names: string[]): SyntaxNode | null {
  for (const side of [-1, 1] as const) {
    for (let node: SyntaxNode | null = syntaxTree(state).resolveInner(pos, side); node; node = node.parent) {
      if (names.includes(node.name)) return node;
    }
  }
  return null;
}
