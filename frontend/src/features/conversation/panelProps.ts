// What App passes to the panel from other features.

import type { ReactNode } from "react";
import type { Changes } from "../../bridge";
import type { UndoTurns } from "./fork";

/** The file changes of one turn. */
export interface TurnChanges {
  conversation: string;
  turn: number;
  changes: Changes;
  /** Sends a message to the agent. */
  send(text: string): Promise<void>;
}

export interface PanelProps {
  /** Renders the card under a turn that changed files. */
  card(turn: TurnChanges): ReactNode;
  undo: UndoTurns;
  /** Renders the changes of a pending call that touches many files, in place of their diffs. */
  renderProposal(conversation: string, askId: string): ReactNode;
  /** The paths that the user has left out of that call. */
  listExcludedPaths(conversation: string, askId: string): string[];
}
