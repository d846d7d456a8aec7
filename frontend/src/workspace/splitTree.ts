// The arrangement of panes, as an immutable binary tree whose leaves are pane ids.

export type SplitDirection = "right" | "down";

export interface Split {
  direction: SplitDirection;
  /** The first child's share of the width or the height. */
  ratio: number;
  children: [SplitTree, SplitTree];
}

export type SplitTree = number | Split;

/** In fractions of the area that all panes share. */
export interface Bounds {
  left: number;
  top: number;
  width: number;
  height: number;
}

const minRatio = 0.15;

export const clampRatio = (ratio: number) => Math.min(Math.max(ratio, minRatio), 1 - minRatio);

/** Returns `tree` with `replacement` in place of the node `target`. */
export function replaceNode(tree: SplitTree, target: SplitTree, replacement: SplitTree): SplitTree {
  if (tree === target) return replacement;
  if (typeof tree === "number") return tree;
  const [first, second] = tree.children;
  return { ...tree, children: [replaceNode(first, target, replacement), replaceNode(second, target, replacement)] };
}

/** The sibling of `paneId` takes the place of both. The last pane is never removed. */
export function removePaneNode(tree: SplitTree, paneId: number): SplitTree {
  if (typeof tree === "number") return tree;
  const [first, second] = tree.children;
  if (first === paneId || second === paneId) return first === paneId ? second : first;
  return { ...tree, children: [removePaneNode(first, paneId), removePaneNode(second, paneId)] };
}

/** The ids in reading order. */
export const listPaneIds = (tree: SplitTree): number[] =>
  typeof tree === "number" ? [tree] : tree.children.flatMap(listPaneIds);

/** Returns every node of `tree` with its bounds, each before its children. */
export function layOutTree(tree: SplitTree, bounds: Bounds = { left: 0, top: 0, width: 1, height: 1 }) {
  const nodes: { node: SplitTree; bounds: Bounds }[] = [{ node: tree, bounds }];
  if (typeof tree === "number") return nodes;
  const [start, size] = tree.direction === "right" ? (["left", "width"] as const) : (["top", "height"] as const);
  const firstSize = bounds[size] * tree.ratio;
  const secondBounds = { ...bounds, [start]: bounds[start] + firstSize, [size]: bounds[size] - firstSize };
  nodes.push(...layOutTree(tree.children[0], { ...bounds, [size]: firstSize }));
  nodes.push(...layOutTree(tree.children[1], secondBounds));
  return nodes;
}
