import { usePanelStore } from "./panelStore";
import "./conversationList.css";

const labels = { asking: "Needs your answer", running: "Working", unread: "Has a new reply" };

/** A dot for the most urgent status among the conversations whose ID `matchesId` accepts. */
export function StatusBadge({ matchesId }: { matchesId(id: string): boolean }) {
  const status = usePanelStore(({ states, unreadIds }) => {
    const conversations = Object.values(states).filter(({ id }) => matchesId(id));
    if (conversations.some(({ asking }) => asking)) return "asking";
    if (conversations.some(({ running }) => running)) return "running";
    return unreadIds.some(matchesId) ? "unread" : null;
  });
  return status && <span className={`badge ${status}`} role="img" aria-label={labels[status]} title={labels[status]} />;
}
