// Opens a vault in the page: restores its layout, keeps the layout saved, and distributes the vault's changes.

import { create } from "zustand";
import { api, type StartupState, type Status, type Update } from "../bridge";
import { poll } from "../bridge/poll";
import { showError } from "../components/toast";
import { documentStore, saveAllDocuments } from "../documents/documentStore";
import { DebouncedSaver } from "../lib/debouncedSaver";
import { sleep } from "../lib/time";
import { useLayout } from "./layout";
import { saveBeforeLeaving } from "./leave";
import { applySettings } from "./preferences";
import { captureLayout, restoreLayout } from "./storedLayout";
import { emitVaultChange, type VaultChange } from "./vaultChanges";
import {
  addLeaveHandler,
  applyMovesToTabs,
  findPaneView,
  getActiveNote,
  isLeaving,
  openFile,
  setCaretOffset,
  useWorkspace,
} from "./workspace";

/** What the session requires of the file tree, whose expanded directories are part of the layout. */
export interface FileTree {
  start(expandedDirectories: string[]): void;
  applyVaultChange(change: VaultChange): void;
  getExpandedDirectories(): string[];
  subscribe(listener: () => void): void;
}

const layoutSaveDelayMs = 1000;
const progressPollMs = 250;

export const useVaultStatus = create<{ status?: Status }>(() => ({}));

export const getVaultName = (root: string) => root.split(/[\\/]/).at(-1) ?? root;

export const isVaultLoading = (status?: Status) => !status || status.state === "listing" || status.state === "indexing";

/** Resolves with the reason why no vault is open, if there is one. */
export async function startSession(
  fileTree: FileTree,
): Promise<Pick<StartupState, "error_message" | "ambiguous_root">> {
  const { settings, root, layout, error_message, ambiguous_root } = await api.LoadStartupState();
  applySettings(settings);
  if (!root) return { error_message, ambiguous_root };
  if (error_message) showError(error_message);
  useWorkspace.setState({ vault: { root, name: getVaultName(root) } });
  restoreLayout(layout);
  fileTree.start(layout.expanded ?? []);
  startAutosave(fileTree);
  pollIndexProgress().catch(showError);
  pollVaultChanges(fileTree).catch((error) => isLeaving() || showError(error));
  openFirstDraft().catch(showError);
  return {};
}

/** The editor recovers leftover drafts, but its code loads only when a note is displayed. */
async function openFirstDraft() {
  const path = (await api.ListDraftPaths())?.[0];
  if (path && !getActiveNote()) openFile(path, { newTab: true });
}

/** Saves the layout after each change, the documents when the window loses focus, and both before leaving. */
function startAutosave(fileTree: FileTree) {
  let savedJson = JSON.stringify(captureLayout(fileTree.getExpandedDirectories()));
  async function saveLayout() {
    const layout = captureLayout(fileTree.getExpandedDirectories());
    const json = JSON.stringify(layout);
    if (isLeaving() || json === savedJson) return;
    await api.SaveLayout(layout);
    savedJson = json;
  }
  const layoutSaver = new DebouncedSaver({ save: saveLayout, onError: showError, delayMs: layoutSaveDelayMs });
  for (const store of [useWorkspace, useLayout, fileTree]) store.subscribe(() => layoutSaver.schedule());
  window.addEventListener("blur", saveAllDocuments);
  addLeaveHandler(async () => {
    recordCaretOffsets();
    await saveAllDocuments();
    await layoutSaver.flush();
  });
}

function recordCaretOffsets() {
  for (const view of useWorkspace.getState().panes.map(findPaneView)) {
    if (view) setCaretOffset(view.path, view.state.selection.main.head);
  }
}

/** Resolves with false if the user dismisses the dialog, which leaves `directory` unopened. */
async function confirmVaultIdentity(directory: string): Promise<boolean> {
  const candidates = await api.FindVaultCandidates(directory);
  if (!candidates) return true;
  const { askVaultIdentity } = await import("./vaultIdentity");
  const key = await askVaultIdentity(directory, candidates);
  if (key) await api.ResolveAmbiguity(directory, key);
  return key !== undefined;
}

export async function openVault(directory: string) {
  const isIdentified = await confirmVaultIdentity(directory);
  if (!isIdentified) return;
  const canLeave = await saveBeforeLeaving("Discard and switch");
  if (!canLeave) return;
  useWorkspace.setState({ isLeaving: true });
  document.body.inert = true;
  try {
    await api.OpenVault(directory);
    location.reload();
  } catch (error) {
    useWorkspace.setState({ isLeaving: false });
    document.body.inert = false;
    throw error;
  }
}

export async function chooseVault() {
  const directory = await api.ChooseDirectory();
  if (directory) await openVault(directory);
}

function pollVaultChanges(fileTree: FileTree) {
  let revision = 0;
  function applyUpdate(update: Update) {
    revision = update.revision;
    const change = { paths: update.paths ?? [], moves: update.moves ?? [], all: update.all };
    useVaultStatus.setState({ status: update.status });
    documentStore.applyVaultChange(change);
    emitVaultChange(change);
    if (change.moves.length > 0) applyMovesToTabs(change.moves);
    fileTree.applyVaultChange(change);
  }
  return poll(
    () => api.WaitForVaultChange(revision),
    applyUpdate,
    () => !isLeaving(),
  );
}

/** The change feed reports each change of the vault's state, but not the progress within a state. */
async function pollIndexProgress() {
  while (!isLeaving() && isVaultLoading(useVaultStatus.getState().status)) {
    const status = await api.GetVaultStatus();
    useVaultStatus.setState((current) => (isVaultLoading(current.status) ? { status } : current));
    await sleep(progressPollMs);
  }
}
