// Copies the states of the open conversations from Go into the panel's store.

import { api, type State, type States } from "../../bridge";
import { poll } from "../../bridge/poll";
import { showToast } from "../../components/toast";
import { useLayout } from "../../workspace/layout";
import { isLeaving } from "../../workspace/workspace";
import { selectActiveConversation, showConversation, usePanelStore } from "./panelStore";

/** Long-polls the states until the page unloads. */
export function pollConversationStates() {
  let revision = -1;
  function handleUpdate(update: States) {
    revision = update.revision;
    applyConversationStates(update.conversations ?? []);
  }
  return poll(
    () => api.WaitForConversationStates(revision),
    handleUpdate,
    () => !isLeaving(),
  );
}

export function applyConversationStates(conversations: State[]) {
  const previous = usePanelStore.getState();
  const states = Object.fromEntries(conversations.map((state) => [state.id, state]));
  // `conversations` may predate the call that opened a tab's conversation.
  for (const id of Object.values(previous.conversationIds)) {
    if (previous.states[id]) states[id] ??= previous.states[id];
  }
  usePanelStore.setState({ states });
  for (const state of conversations) notifyIfHidden(state, previous.states[state.id]);
}

/** Shows a toast for a new ask, and marks a finished turn as unread, if the conversation is not visible. */
function notifyIfHidden({ id, title, asking, running }: State, previous?: State) {
  const panel = usePanelStore.getState();
  const isActive = selectActiveConversation(panel)?.id === id;
  const isVisible = isActive && useLayout.getState().isPanelOpen;
  if (asking && !previous?.asking && !isVisible) {
    showToast(`“${title}” needs your answer.`, { action: { label: "Show", run: () => showConversation(id) } });
  }
  if (previous?.running && !running && !isActive && !panel.deletedIds.includes(id)) {
    usePanelStore.setState({ unreadIds: [...panel.unreadIds, id] });
  }
}
