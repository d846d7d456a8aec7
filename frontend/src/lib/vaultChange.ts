import type { PathMove } from "./paths";

export interface VaultChange {
  /** The files and directories that were created, changed or removed. */
  paths: string[];
  moves: PathMove[];
  /** True if too many paths changed to list: treat every path as changed. */
  all: boolean;
}
