// Restores the panel's tabs and drafts at startup, and saves them as they change.

import { api, type Context, type Kind } from "../../bridge";
import { showError } from "../../components/toast";
import { DebouncedSaver } from "../../lib/debouncedSaver";
import { movePath } from "../../lib/paths";
import { onVaultChange } from "../../workspace/vaultChanges";
import { addLeaveHandler, isLeaving } from "../../workspace/workspace";
import { pollConversationStates } from "./conversationStates";
import {
  conversationKinds,
  type Draft,
  emptyDraft,
  restoreToDraft,
  showTab,
  updateDraft,
  usePanelStore,
} from "./panelStore";

const saveDelayMs = 1000;

/** The last successfully saved or loaded draft of each tab. Its text is saved with the tabs instead. */
const savedDrafts: Record<Kind, Draft> = { agent: emptyDraft, chat: emptyDraft };
let savedTabsJson = "";

/** Restores the saved panel, opens its active tab, and starts to save changes. Call it once. */
export async function initializePanel() {
  const [saved, isDemo] = await Promise.all([
    api.LoadPanelState().catch(showError),
    api.IsDemo(),
    ...conversationKinds.map(loadDraftState),
  ]);
  const restoredIds: Partial<Record<Kind, string>> = {};
  for (const kind of conversationKinds) {
    const { conversation, draft = "" } = saved?.seats?.[kind] ?? {};
    restoredIds[kind] = conversation;
    restoreToDraft(kind, [{ text: draft }]);
  }
  usePanelStore.setState({ isDemo, restoredIds });

  const saver = new DebouncedSaver({
    save: savePanel,
    onError: showError,
    delayMs: saveDelayMs,
    maxDelayMs: saveDelayMs,
  });
  usePanelStore.subscribe(() => saver.schedule());
  addLeaveHandler(() => saver.flush());
  onVaultChange(({ moves }) => moves.length > 0 && remapDraftPaths(moves));
  pollConversationStates().catch((error) => isLeaving() || showError(error));
  await showTab(saved?.tab ?? "agent");
}

/** Applies `moves` to the paths in each draft's `context` and `toggledNotes`. */
function remapDraftPaths(moves: { from: string; to: string }[]) {
  const moveItem = (item: Context) =>
    item.path && ["note", "selection", "folder"].includes(item.kind)
      ? { ...item, path: movePath(item.path, moves) }
      : item;
  for (const kind of conversationKinds) {
    updateDraft(kind, ({ context, toggledNotes }) => ({
      context: context.map(moveItem),
      toggledNotes: toggledNotes.map((path) => movePath(path, moves)),
    }));
  }
}

async function loadDraftState(kind: Kind) {
  const { context = [], toggled_notes = [], setup } = (await api.LoadDraftState(kind).catch(showError)) ?? {};
  updateDraft(kind, () => ({ context, toggledNotes: toggled_notes, setup }));
  savedDrafts[kind] = usePanelStore.getState().drafts[kind];
}

/** Waits for every write, even after one fails, so that the next save cannot overlap this one. */
async function savePanel() {
  if (isLeaving()) return; // the calls may already reach another vault
  const results = await Promise.allSettled([saveTabs(), ...conversationKinds.map(saveDraftState)]);
  const failure = results.find((result) => result.status === "rejected");
  if (failure) throw failure.reason;
}

const haveSameItems = <T>(a: T[], b: T[]) => a.length === b.length && a.every((item, index) => item === b[index]);

/** Compares attachments by identity, since they can hold megabytes. */
async function saveDraftState(kind: Kind) {
  const draft = usePanelStore.getState().drafts[kind];
  const { context, toggledNotes, setup } = draft;
  const saved = savedDrafts[kind];
  const isUnchanged =
    haveSameItems(context, saved.context) && haveSameItems(toggledNotes, saved.toggledNotes) && setup === saved.setup;
  if (isUnchanged) return;
  await api.SaveDraftState(kind, { context, toggled_notes: toggledNotes, setup });
  savedDrafts[kind] = draft;
}

async function saveTabs() {
  const { tab, conversationIds, restoredIds, drafts, states } = usePanelStore.getState();
  function getTabState(kind: Kind) {
    const state = states[conversationIds[kind] ?? ""];
    // A conversation with no title has no first message, and so is not stored.
    const conversation = state?.title ? state.id : (restoredIds[kind] ?? "");
    return { conversation, draft: drafts[kind].text };
  }
  const tabs = { tab, seats: { agent: getTabState("agent"), chat: getTabState("chat") } };
  const tabsJson = JSON.stringify(tabs);
  if (tabsJson === savedTabsJson) return;
  await api.SavePanelState(tabs);
  savedTabsJson = tabsJson;
}
