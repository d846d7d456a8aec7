import type { ReactNode } from "react";
import { formatCount } from "../lib/text";
import { useVaultStatus } from "./session";

/** `children` are rendered at the right end. */
export function StatusBar({ children }: { children?: ReactNode }) {
  return (
    <footer className="status-bar">
      <div className="status-vault">
        <VaultStatusLabel />
      </div>
      <div className="status-items">{children}</div>
    </footer>
  );
}

function VaultStatusLabel() {
  const { status } = useVaultStatus();
  switch (status?.state) {
    case "ready":
      return formatCount(status.notes, "note");
    case "failed":
      return <span className="needs-attention">The vault cannot be read</span>;
    case "indexing":
      return (
        <>
          Indexing {status.indexed.toLocaleString("en")} of {formatCount(status.notes, "note")}
          <progress aria-label="Indexing" value={status.indexed} max={status.notes} />
        </>
      );
    default:
      return "Reading the folder…";
  }
}
