import { api, type DailyNote } from "../../bridge";
import { showPrompt } from "../../components/modal";
import { getDisplayName } from "../../lib/paths";
import { bufferKeystrokes } from "../../workspace/typeAhead";
import { getActivePath, openFile } from "../../workspace/workspace";

const endOfNote = Number.MAX_SAFE_INTEGER;

/** Opens today's note with the caret at its end. It is created if it does not exist. */
export async function openToday() {
  const releaseTyping = bufferKeystrokes();
  try {
    const { path } = await api.EnsureDailyNote("");
    openFile(path, { newTab: true, focus: true, line: endOfNote, takeBufferedText: releaseTyping });
  } catch (error) {
    releaseTyping();
    throw error;
  }
}

/** Opens the note of another day. Browsing writes nothing, so a missing note is created only after a prompt. */
export function openDailyNote({ date, path, exists }: DailyNote, newTab = false) {
  if (exists) return openFile(path, { newTab, focus: true });
  showPrompt({
    title: `Create “${getDisplayName(path)}”?`,
    text: "That day has no note yet.",
    action: "Create",
    run: () => api.EnsureDailyNote(date),
    onClosed: (created) => openFile(created.path, { newTab, focus: true, line: endOfNote }),
  });
}

export async function openAdjacentDailyNote(isLater: boolean) {
  openDailyNote(await api.FindAdjacentDailyNote(getActivePath() ?? "", isLater));
}
