import type { VaultChange } from "../lib/vaultChange";

export type { VaultChange };

const listeners = new Set<(change: VaultChange) => void>();

/** Subscribes until the returned function is called. Listeners receive a move before the tabs are updated for it. */
export function onVaultChange(listener: (change: VaultChange) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function emitVaultChange(change: VaultChange) {
  for (const listener of [...listeners]) listener(change);
}
