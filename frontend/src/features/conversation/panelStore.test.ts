import * as fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";

// A fake bridge, so that a test can delay, reorder and fail calls.
const { api, report, toast } = vi.hoisted(() => ({ api: {}, report: vi.fn(), toast: vi.fn() }));
vi.mock("../../bridge", () => ({ api }));
vi.mock("../../components/toast", () => ({ showError: report, showToast: toast }));
vi.mock("../../documents/documentStore", () => ({ saveAllDocuments: async () => {} }));

const defaultSetup = { mode: "ask", model: "", effort: "", system: "", tools: false };
const createState = (id, fields = {}) => ({
  id,
  kind: "agent",
  title: "Title",
  setup: defaultSetup,
  running: false,
  asking: false,
  ...fields,
});
const noteAttachment = { kind: "note", path: "Plans/Plan.md" };

// The modules are imported again for each test, to reset their state.
let panel: typeof import("./panelStore");
let persistence: typeof import("./panelPersistence");
let conversationStates: typeof import("./conversationStates");
let composer: typeof import("./composerActions");
let workspace: typeof import("../../workspace/workspace");
let vaultChanges: typeof import("../../workspace/vaultChanges");

const getState = () => panel.usePanelStore.getState();
const setDraft = (fields) => panel.updateDraft("agent", () => fields);
const activate = (state) => panel.activateConversation(async () => state);

beforeEach(async () => {
  vi.resetModules();
  vi.clearAllMocks();
  let createdCount = 0;
  Object.assign(api, {
    CreateConversation: vi.fn(async (kind) => createState(`new${++createdCount}`, { kind, title: "" })),
    OpenConversation: vi.fn(async (id) => createState(id)),
    CloseOtherConversations: vi.fn(async () => {}),
    DeleteConversation: vi.fn(async () => {}),
    ConfigureConversation: vi.fn(async () => {}),
    PrepareAttachment: vi.fn(async (_, item) => item),
    SendMessage: vi.fn(async () => {}),
    StopTurn: vi.fn(async () => null),
    WaitForConversationStates: () => new Promise(() => {}),
    IsDemo: async () => false,
    LoadPanelState: vi.fn(async () => ({})),
    SavePanelState: vi.fn(async () => {}),
    LoadDraftState: vi.fn(async () => ({})),
    SaveDraftState: vi.fn(async () => {}),
  });
  panel = await import("./panelStore");
  persistence = await import("./panelPersistence");
  conversationStates = await import("./conversationStates");
  composer = await import("./composerActions");
  workspace = await import("../../workspace/workspace");
  vaultChanges = await import("../../workspace/vaultChanges");
  vi.useFakeTimers();
});

afterEach(() => vi.useRealTimers());

const delay = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

describe("call order", () => {
  test("the last successful activation wins, for any latencies and failures", async () => {
    const calls = fc.array(fc.record({ latencyMs: fc.nat(50), fails: fc.boolean() }), { maxLength: 6 });
    const property = fc.asyncProperty(calls, async (activations) => {
      await activate(createState("initial"));
      const results = activations.map(({ latencyMs, fails }, index) =>
        panel.activateConversation(async () => {
          await delay(latencyMs);
          if (fails) throw new Error("open failed");
          return createState(String(index));
        }),
      );
      const settled = Promise.allSettled(results);
      await vi.runAllTimersAsync();
      expect((await settled).map(({ status }) => status === "rejected")).toEqual(activations.map(({ fails }) => fails));
      const lastIndex = activations.findLastIndex(({ fails }) => !fails);
      const expectedId = lastIndex < 0 ? "initial" : String(lastIndex);
      expect(getState().conversationIds.agent).toBe(expectedId);
      expect(api.CloseOtherConversations).toHaveBeenLastCalledWith([expectedId]);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test("showing a tab twice creates one conversation", async () => {
    await Promise.all([panel.showTab("agent"), panel.showTab("agent")]);
    expect(api.CreateConversation).toHaveBeenCalledOnce();
  });

  test("a send includes an attachment that was still resolving", async () => {
    const state = createState("a");
    api.PrepareAttachment.mockImplementation((_, item) => delay(100).then(() => item));
    composer.addAttachment(state, () => noteAttachment);
    setDraft({ text: "Hello" });
    composer.sendDraft(state, null);
    await vi.runAllTimersAsync();
    expect(api.SendMessage.mock.calls).toMatchObject([["a", { text: "Hello", context: [noteAttachment] }]]);
    expect(getState().drafts.agent).toMatchObject({ text: "", context: [] });
  });

  test("a failed send restores the draft before the text typed since", async () => {
    api.SendMessage.mockRejectedValue(new Error("refused"));
    setDraft({ text: "First", context: [noteAttachment] });
    const sending = composer.sendDraft(createState("a"), null);
    setDraft({ text: "Second" });
    await expect(sending).rejects.toThrow("refused");
    expect(getState().drafts.agent).toMatchObject({ text: "First\n\nSecond", context: [noteAttachment] });
  });

  test("a stop returns the queued messages to the draft, without duplicate attachments", async () => {
    api.StopTurn.mockResolvedValue(["One", "Two"].map((text) => ({ text, context: [{ ...noteAttachment, text }] })));
    await panel.stopConversation(createState("a"));
    expect(getState().drafts.agent).toMatchObject({ text: "One\n\nTwo", context: [noteAttachment] });
  });

  test("an open error is stored, and cleared by a successful retry", async () => {
    const error = new Error("no disk space");
    api.CreateConversation.mockRejectedValueOnce(error);
    await panel.showTab("chat");
    expect(getState().openError).toBe(error);
    await panel.showTab("chat");
    expect(getState()).toMatchObject({ openError: undefined, conversationIds: { chat: "new1" } });
  });
});

describe("conversation states", () => {
  test("a stale update does not drop the active conversation", async () => {
    await activate(createState("a"));
    conversationStates.applyConversationStates([]);
    expect(panel.selectActiveConversation(getState()).id).toBe("a");
  });

  test("only a turn that ends in the background is unread, until it is shown", async () => {
    await activate(createState("a"));
    conversationStates.applyConversationStates(["a", "b"].map((id) => createState(id, { running: true })));
    conversationStates.applyConversationStates(["a", "b"].map((id) => createState(id)));
    expect(getState().unreadIds).toEqual(["b"]);
    await panel.showConversation("b");
    expect(getState().unreadIds).toEqual([]);
  });

  test("deleting a running conversation replaces it, and does not mark it as unread", async () => {
    await activate(createState("a", { running: true }));
    await panel.deleteConversation("a");
    conversationStates.applyConversationStates([createState("a")]);
    expect(api.DeleteConversation).toHaveBeenCalledWith("a");
    expect(getState()).toMatchObject({ conversationIds: { agent: "new1" }, unreadIds: [] });
  });

  test("a background ask shows one toast", () => {
    conversationStates.applyConversationStates([createState("b", { asking: true })]);
    conversationStates.applyConversationStates([createState("b", { asking: true })]);
    expect(toast).toHaveBeenCalledOnce();
  });
});

describe("draft saving", () => {
  const getSavedTexts = () => api.SavePanelState.mock.calls.map(([{ seats }]) => seats.agent.draft);

  test("restores the draft and its setup, and keeps the conversation of a tab that was not shown", async () => {
    const setup = { ...defaultSetup, mode: "plan" };
    const seats = { agent: { conversation: "", draft: "Unsent" }, chat: { conversation: "c", draft: "" } };
    api.LoadPanelState.mockResolvedValue({ tab: "agent", seats });
    api.LoadDraftState.mockImplementation(async (kind) =>
      kind === "agent" ? { context: [noteAttachment], setup } : {},
    );
    await persistence.initializePanel();
    expect(getState().drafts.agent).toMatchObject({ text: "Unsent", context: [noteAttachment] });
    expect(api.ConfigureConversation).toHaveBeenCalledWith("new1", setup);
    await vi.advanceTimersByTimeAsync(1000);
    expect(api.SavePanelState.mock.calls).toEqual([[{ tab: "agent", seats }]]);
    expect(api.SaveDraftState).not.toHaveBeenCalled();
  });

  test("saves once a second during continuous typing, without rewriting attachments", async () => {
    await persistence.initializePanel();
    setDraft({ context: [noteAttachment] });
    for (let length = 1; length <= 10; length++) {
      setDraft({ text: "x".repeat(length) });
      await vi.advanceTimersByTimeAsync(200);
    }
    expect(getSavedTexts()).toEqual(["x".repeat(5), "x".repeat(10)]);
    expect(api.SaveDraftState).toHaveBeenCalledOnce();
  });

  test("a save waits for a slow one, even if another write of that save failed", async () => {
    await persistence.initializePanel();
    api.SavePanelState.mockImplementationOnce(() => delay(5000));
    api.SaveDraftState.mockRejectedValueOnce(new Error("no disk space"));
    setDraft({ text: "Old", context: [noteAttachment] });
    await vi.advanceTimersByTimeAsync(1000);
    setDraft({ text: "New" });
    await vi.advanceTimersByTimeAsync(3000);
    expect(getSavedTexts()).toEqual(["Old"]);
    await vi.runAllTimersAsync();
    expect(getSavedTexts()).toEqual(["Old", "New"]);
    expect(api.SaveDraftState).toHaveBeenCalledTimes(2);
  });

  test("a failed save is reported, and retried before the window closes", async () => {
    await persistence.initializePanel();
    api.SavePanelState.mockRejectedValueOnce(new Error("no disk space"));
    setDraft({ text: "Unsent" });
    await vi.advanceTimersByTimeAsync(1000);
    expect(report).toHaveBeenCalledOnce();
    await workspace.runLeaveHandlers();
    expect(getSavedTexts()).toEqual(["Unsent", "Unsent"]);
  });

  test("nothing is saved once the page is switching to another vault", async () => {
    await persistence.initializePanel();
    setDraft({ text: "Unsent" });
    workspace.useWorkspace.setState({ isLeaving: true });
    await vi.runAllTimersAsync();
    expect(api.SavePanelState).not.toHaveBeenCalled();
  });

  test("attachments follow a moved directory, and tags do not", async () => {
    await persistence.initializePanel();
    setDraft({ context: [noteAttachment, { kind: "tag", path: "Plans" }], toggledNotes: ["Plans/Old.md"] });
    vaultChanges.emitVaultChange({ paths: [], moves: [{ from: "Plans", to: "Done" }], all: false });
    await vi.runAllTimersAsync();
    expect(api.SaveDraftState.mock.calls).toMatchObject([
      ["agent", { context: [{ path: "Done/Plan.md" }, { path: "Plans" }], toggled_notes: ["Done/Old.md"] }],
    ]);
  });
});
