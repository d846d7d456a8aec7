import { Ellipsis, MessagesSquare } from "lucide-react";
import { useState } from "react";
import { api, type Summary } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { EmptyState } from "../../components/EmptyState";
import { Menu } from "../../components/Menu";
import { useCombobox } from "../../components/useCombobox";
import { formatCount } from "../../lib/text";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { getConversationActions, useConversationListRevision } from "./conversationActions";
import { retainUnread, showConversation, usePanelStore } from "./panelStore";
import { StatusBadge } from "./StatusBadge";

function formatTimestamp(time: string) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, isToday ? { timeStyle: "short" } : { dateStyle: "medium" });
}

const formatSummary = ({ kind, turns, updated }: Summary) =>
  [formatTimestamp(updated), kind === "chat" && "Chat", formatCount(turns, "turn")].filter(Boolean).join(" · ");

/** Also clears the unread state of conversations that were deleted from the command line. */
async function listConversations(query: string) {
  const summaries = await api.ListConversations(query);
  if (!query) retainUnread((id) => summaries?.some((other) => other.id === id) ?? false);
  return summaries;
}

export function ConversationList() {
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(100);
  const activityKey = usePanelStore(({ states }) =>
    Object.values(states)
      .map(({ id, running }) => id + running)
      .join(),
  );
  const queryKey = `${useConversationListRevision()} ${activityKey} ${query}`;
  const { key, value: summaries, errorMessage } = useVaultQuery(queryKey, () => listConversations(query));
  const visibleSummaries = summaries?.slice(0, limit) ?? [];
  const choice = useCombobox({
    optionCount: visibleSummaries.length,
    query,
    isUpToDate: key === queryKey,
    onSelect: (index) => visibleSummaries[index] && showConversation(visibleSummaries[index].id),
  });

  return (
    <>
      <input
        {...choice.inputProps}
        // biome-ignore lint/a11y/noAutofocus: it is mounted only when the user opens the list
        autoFocus
        className="field search-field"
        aria-label="Search the conversations"
        placeholder="Search what was said"
        value={query}
        onChange={({ target }) => setQuery(target.value)}
      />
      {errorMessage && <EmptyState title="The conversations could not be listed">{errorMessage}</EmptyState>}
      {key && !errorMessage && visibleSummaries.length === 0 && (
        <EmptyState icon={MessagesSquare} title={query ? "No conversation has those words" : "No conversations yet"}>
          {query ? "Try fewer words." : "Ask the agent something, and it is kept here."}
        </EmptyState>
      )}
      <div className="navigator-list">
        <div {...choice.listProps}>
          {visibleSummaries.map((summary, index) => (
            <div key={summary.id} className="conversation">
              <div {...choice.getOptionProps(index)} className="hit">
                <div className="conversation-title">
                  <bdi className="truncate">{summary.title}</bdi>
                  <StatusBadge matchesId={(id) => id === summary.id} />
                </div>
                <p dir="auto">{summary.snippet ?? formatSummary(summary)}</p>
              </div>
              <Menu
                trigger={<IconButton icon={Ellipsis} label={`More for ${summary.title}`} />}
                items={getConversationActions(summary)}
              />
            </div>
          ))}
        </div>
        {(summaries?.length ?? 0) > limit && (
          <Button kind="quiet" className="more" onClick={() => setLimit(limit * 2)}>
            Show more
          </Button>
        )}
      </div>
    </>
  );
}
