// The panel's store: the conversation and the draft of each tab, and the state of every open conversation.

import { create } from "zustand";
import { api, type Context, type Kind, type Message, type Setup, type State } from "../../bridge";
import { showError } from "../../components/toast";
import { TaskQueue } from "../../lib/taskQueue";
import { showPanel } from "../../workspace/layout";

export interface Draft {
  text: string;
  context: Context[];
  /** The notes whose open-note chip the user removed (agent) or added (chat). */
  toggledNotes: string[];
  /** The setup of a conversation that has no first message, and so is not stored yet. */
  setup?: Setup;
}

interface PanelState {
  tab: Kind;
  /** The open conversation of each tab. */
  conversationIds: Partial<Record<Kind, string>>;
  /** The conversation of each tab when the window last closed. An entry is removed when its tab is first shown. */
  restoredIds: Partial<Record<Kind, string>>;
  drafts: Record<Kind, Draft>;
  /** The open conversations, by ID. */
  states: Record<string, State>;
  /** The conversations that finished a turn while they were not active. */
  unreadIds: string[];
  /** Deleting a conversation stops its turn, which must not mark it as unread. */
  deletedIds: string[];
  isDemo: boolean;
  /** The error from opening the active tab's conversation. */
  openError?: unknown;
}

export const emptyDraft: Draft = { text: "", context: [], toggledNotes: [] };

export const conversationKinds = ["agent", "chat"] as const;

/** The CLI's name for its default model. `Setup.model` uses "" for it. */
export const defaultModel = "default";

export const usePanelStore = create<PanelState>(() => ({
  tab: "agent",
  conversationIds: {},
  restoredIds: {},
  drafts: { agent: emptyDraft, chat: emptyDraft },
  states: {},
  unreadIds: [],
  deletedIds: [],
  isDemo: false,
}));

/** The turn that the transcript of the conversation `id` is to scroll to. */
export const useTurnToReveal = create<{ id?: string; turnNumber?: number }>(() => ({}));

export const selectActiveConversation = ({ tab, conversationIds, states }: PanelState) =>
  states[conversationIds[tab] ?? ""];

/** Merges the fields that `getPatch` returns into the draft of the tab `kind`. */
export function updateDraft(kind: Kind, getPatch: (draft: Draft) => Partial<Draft>) {
  usePanelStore.setState(({ drafts }) => {
    const draft = { ...drafts[kind], ...getPatch(drafts[kind]) };
    return { drafts: { ...drafts, [kind]: draft } };
  });
}

/** Returns unsent `messages` to the draft, before any text that was typed since. */
export function restoreToDraft(kind: Kind, messages: Message[]) {
  const texts = messages.map((message) => message.text);
  const attachments = messages.flatMap((message) => message.context ?? []);
  updateDraft(kind, ({ text, context }) => ({
    text: [...texts, text].filter(Boolean).join("\n\n"),
    context: mergeContext(context, attachments),
  }));
}

const isSameAttachment = (a: Context, b: Context) =>
  a.kind === b.kind && a.path === b.path && a.data === b.data && (a.kind === "note" || a.text === b.text);

/** Appends those of `items` that `context` does not contain. */
export function mergeContext(context: Context[], items: Context[]): Context[] {
  let merged = context;
  for (const item of items) {
    if (!merged.some((other) => isSameAttachment(item, other))) merged = [...merged, item];
  }
  return merged;
}

const callQueue = new TaskQueue();

/** Serializes the calls that open, close, configure or send, since the bridge does not preserve their order. */
export const enqueueConversationCall = <T>(task: () => Promise<T>) => callQueue.enqueue(task);

/** Tells Go which conversations the tabs show. Go decides when to close the others. */
const reportShownConversations = () =>
  api.CloseOtherConversations(Object.values(usePanelStore.getState().conversationIds));

/** A note that was added to one chat is not sent to another. A note that was removed stays removed. */
function resetConversationChoices(kind: Kind) {
  updateDraft(kind, ({ toggledNotes }) => ({ setup: undefined, toggledNotes: kind === "chat" ? [] : toggledNotes }));
}

/** Shows the conversation that `openConversation` returns. A running turn of the replaced conversation continues. */
export function activateConversation(openConversation: () => Promise<State>) {
  return enqueueConversationCall(async () => {
    const state = await openConversation();
    const previousId = usePanelStore.getState().conversationIds[state.kind];
    if (previousId && previousId !== state.id) resetConversationChoices(state.kind);
    usePanelStore.setState(({ conversationIds, states, unreadIds }) => ({
      tab: state.kind,
      conversationIds: { ...conversationIds, [state.kind]: state.id },
      states: { [state.id]: state, ...states },
      unreadIds: unreadIds.filter((id) => id !== state.id),
      openError: undefined,
    }));
    await reportShownConversations();
  });
}

export async function showConversation(id: string, turnNumber?: number) {
  showPanel();
  await activateConversation(() => api.OpenConversation(id));
  if (turnNumber) useTurnToReveal.setState({ id, turnNumber }, true);
}

/** Creates the tab's conversation, with the setup that was chosen for its draft before a restart. */
async function createConversation(kind: Kind): Promise<State> {
  const state = await api.CreateConversation(kind);
  const { setup } = usePanelStore.getState().drafts[kind];
  if (!setup) return state;
  await api.ConfigureConversation(state.id, setup);
  return { ...state, setup };
}

/** Opens the tab's current or restored conversation. Creates one if there is none, or if it fails to open. */
async function openTabConversation(kind: Kind): Promise<State> {
  const { conversationIds, restoredIds } = usePanelStore.getState();
  const id = conversationIds[kind] ?? restoredIds[kind];
  usePanelStore.setState({ restoredIds: { ...restoredIds, [kind]: undefined } });
  const state = id && (await api.OpenConversation(id).catch(showError));
  return state || createConversation(kind);
}

/** Switches to the tab `kind`. It never rejects: a failure is stored in `openError`. */
export async function showTab(kind: Kind) {
  usePanelStore.setState({ tab: kind, openError: undefined });
  try {
    await activateConversation(() => openTabConversation(kind));
  } catch (openError) {
    usePanelStore.setState({ openError });
  }
}

export function retainUnread(shouldRetain: (id: string) => boolean) {
  const { unreadIds } = usePanelStore.getState();
  if (!unreadIds.every(shouldRetain)) usePanelStore.setState({ unreadIds: unreadIds.filter(shouldRetain) });
}

const omitId = (idsByKind: Partial<Record<Kind, string>>, id: string) =>
  Object.fromEntries(Object.entries(idsByKind).filter(([, other]) => other !== id));

/** Deletes conversation `id`. If it is the active one, a new conversation replaces it first. */
export async function deleteConversation(id: string) {
  const { tab, conversationIds } = usePanelStore.getState();
  if (conversationIds[tab] === id) await activateConversation(() => api.CreateConversation(tab));
  for (const kind of conversationKinds) {
    if (usePanelStore.getState().conversationIds[kind] === id) resetConversationChoices(kind);
  }
  usePanelStore.setState((panel) => ({
    conversationIds: omitId(panel.conversationIds, id),
    restoredIds: omitId(panel.restoredIds, id),
  }));
  await enqueueConversationCall(() => api.DeleteConversation(id));
  usePanelStore.setState(({ deletedIds }) => ({ deletedIds: [...deletedIds, id] }));
  retainUnread((other) => other !== id);
}

export function configureConversation(state: State, patch: Partial<Setup>) {
  const setup = { ...state.setup, ...patch };
  if (setup.model === defaultModel) setup.model = "";
  return enqueueConversationCall(async () => {
    await api.ConfigureConversation(state.id, setup);
    updateDraft(state.kind, () => ({ setup: state.title ? undefined : setup }));
  });
}

/** Stops the running turn, and returns the queued messages to the draft. */
export async function stopConversation(state: State) {
  const queuedMessages = await enqueueConversationCall(() => api.StopTurn(state.id));
  restoreToDraft(state.kind, queuedMessages ?? []);
}
