import { useEffect, useState } from "react";
import { api, type Context, type OpenNoteStatus, type State } from "../../bridge";
import { findPrivateRoot, usePrivatePaths } from "../../workspace/privatePaths";
import { useActiveNote } from "../../workspace/workspace";
import { updateDraft, usePanelStore } from "./panelStore";

/** The active note is attached by default for the agent, and only on request for a chat. */
export function useOpenNote({ id, kind }: State, isFocused: boolean) {
  const { context, toggledNotes } = usePanelStore(({ drafts }) => drafts[kind]);
  const activePath = useActiveNote();
  const privatePaths = usePrivatePaths(({ paths }) => paths);
  const [status, setStatus] = useState<OpenNoteStatus & { path: string }>();
  // Also runs when the focus changes, since the note or the rules may have changed meanwhile.
  useEffect(() => {
    if (!activePath) return;
    let isCurrent = true;
    api.CheckOpenNote(id, activePath).then(
      (result) => isCurrent && setStatus({ ...result, path: activePath }),
      () => {}, // sending reports why the note cannot be attached
    );
    return () => {
      isCurrent = false;
    };
  }, [id, activePath, isFocused, privatePaths]);

  const { truncated: isTruncated, restricted: isRestricted } =
    status?.path === activePath ? status : { truncated: false, restricted: false };
  const isActiveNote = (item: Context) => item.kind === "note" && item.path === activePath;
  const isPrivate = activePath !== null && findPrivateRoot(privatePaths, activePath) !== undefined;
  const path = isPrivate || isRestricted || context.some(isActiveNote) ? null : activePath;
  const isIncluded = path !== null && (kind === "agent") !== toggledNotes.includes(path);

  function setIncluded(include: boolean) {
    if (!activePath) return;
    updateDraft(kind, (draft) => {
      const otherPaths = draft.toggledNotes.filter((other) => other !== activePath);
      return { toggledNotes: include === (kind === "agent") ? otherPaths : [...otherPaths, activePath] };
    });
  }
  return {
    item: isIncluded ? ({ kind: "note", path, cut: isTruncated } satisfies Context) : undefined,
    suggestedPath: isIncluded ? null : path,
    toggleIncluded: () => setIncluded(!isIncluded),
    /** Keeps the automatic chip from replacing a removed chip of the same note. */
    excludeIfOpen: (removed: Context) => isActiveNote(removed) && setIncluded(false),
  };
}
