// The vault's private paths, which no model can see: the store, and the actions that several features offer.

import { Lock, LockOpen } from "lucide-react";
import { create } from "zustand";
import { api, BackendError, type PrivatePath } from "../bridge";
import { poll } from "../bridge/poll";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import type { MenuItem } from "../components/Menu";
import { closeModal, showModalForResult, showPrompt } from "../components/modal";
import { formatError, showError, showToast } from "../components/toast";
import { getDisplayName, isWithin } from "../lib/paths";
import { sleep } from "../lib/time";
import { runCommand } from "./commands";
import { isLeaving } from "./workspace";

const retryDelayMs = 3000;

export const privacyLimits = "Hard links, copies and what earlier conversations have read are not covered.";

/** `errorMessage` is set while the list cannot be read, and no model can use the vault. */
export const usePrivatePaths = create<{ paths: PrivatePath[]; errorMessage?: string }>(() => ({ paths: [] }));

function applyPaths(paths: PrivatePath[] | null) {
  const previous = usePrivatePaths.getState().paths;
  usePrivatePaths.setState({ paths: paths ?? [] }, true);
  const wasMissing = (path: string) => previous.some((item) => item.path === path && item.is_missing);
  const lost = paths?.find((item) => item.is_missing && !wasMissing(item.path));
  if (!lost) return;
  showToast(`The private “${getDisplayName(lost.path)}” is gone. If it was renamed, hide it again.`, {
    action: { label: "Show the list", run: () => runCommand("private-paths") },
  });
}

function applyError(error: unknown) {
  const errorMessage = formatError(error);
  if (!isLeaving() && errorMessage !== usePrivatePaths.getState().errorMessage) showError(error);
  usePrivatePaths.setState({ errorMessage });
  return sleep(retryDelayMs);
}

function fetchNextPaths(): Promise<void> {
  const { paths, errorMessage } = usePrivatePaths.getState();
  return (errorMessage ? api.ListPrivatePaths() : api.WaitForPrivatePaths(paths)).then(applyPaths, applyError);
}

/** Keeps the store equal to the stored list, whichever process changes it, until the returned function is called. */
export function watchPrivatePaths(): () => void {
  let isActive = true;
  poll(
    fetchNextPaths,
    () => {},
    () => isActive && !isLeaving(),
  );
  return () => {
    isActive = false;
  };
}

const toKey = (path: string) => path.normalize().toLowerCase();

/** Returns the outermost item of `paths` that is `path` or an ancestor of it. */
export function findPrivateRoot(paths: PrivatePath[], path: string): PrivatePath | undefined {
  return paths.find((item) => isWithin(toKey(path), toKey(item.path)));
}

export async function setPrivate(path: string, isPrivate: boolean) {
  await api.SetPrivate(path, isPrivate);
  applyPaths(await api.ListPrivatePaths());
}

function promptHide(path: string) {
  showPrompt({
    title: `Hide “${getDisplayName(path)}” from the agent?`,
    text: `No model can then read, search or change it, or anything in it. You still can. ${privacyLimits}`,
    action: "Hide",
    run: () => setPrivate(path, true),
  });
}

function promptShow(root: string, path: string) {
  const reason = toKey(root) === toKey(path) ? "" : `“${getDisplayName(path)}” is private because this folder is. `;
  showPrompt({
    title: `Show “${getDisplayName(root)}” to the agent?`,
    text: `${reason}Models can then read and change it, and anything in it.`,
    action: "Show",
    run: () => setPrivate(root, false),
  });
}

/** Returns the action that hides `path`, or that undoes what makes it private. */
export function getPrivacyAction(path: string) {
  const root = findPrivateRoot(usePrivatePaths.getState().paths, path);
  return (
    root
      ? { label: "Show to the agent…", icon: LockOpen, run: () => promptShow(root.path, path) }
      : { label: "Hide from the agent…", icon: Lock, run: () => promptHide(path) }
  ) satisfies MenuItem;
}

/** The lock beside the name of a private file or directory. */
export function PrivateMark({ path }: { path: string }) {
  const isPrivate = usePrivatePaths(({ paths }) => findPrivateRoot(paths, path) !== undefined);
  return isPrivate && <Lock className="private-mark" role="img" aria-label="Hidden from the agent" />;
}

/**
 * Calls `send(false)`. If Go refuses because the file at `path` is private, asks the user, and calls `send(true)`
 * if they agree. Resolves with undefined if they do not.
 */
export async function sendWithConsent<T>(path: string, send: (isConfirmed: boolean) => Promise<T>) {
  try {
    return await send(false);
  } catch (error) {
    if (!(error instanceof BackendError && error.code === "private_path")) throw error;
  }
  const isConfirmed = await showModalForResult<boolean>((submit) => (
    <Dialog title={`“${getDisplayName(path)}” is private`} onClose={closeModal}>
      <p>Send it to the model this once? It stays private otherwise, but what is sent cannot be taken back.</p>
      <div className="dialog-actions">
        <Button data-autofocus onClick={closeModal}>
          Cancel
        </Button>
        <Button kind="primary" onClick={() => submit(true)}>
          Send it anyway
        </Button>
      </div>
    </Dialog>
  ));
  return isConfirmed ? send(true) : undefined;
}
