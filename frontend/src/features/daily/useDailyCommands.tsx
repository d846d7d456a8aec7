import { api } from "../../bridge";
import { showModal } from "../../components/modal";
import { useCommands } from "../../workspace/commands";
import { showSection } from "../../workspace/layout";
import { getActiveNote } from "../../workspace/workspace";
import { openAdjacentDailyNote, openToday } from "./dailyNotes";
import { promptForNoteFromTemplate, promptToInsertTemplate } from "./templates";

async function showNoteSettings() {
  const [{ NoteSettings }, conventions] = await Promise.all([import("./NoteSettings"), api.GetConventions()]);
  showModal(<NoteSettings initial={conventions} />);
}

export function useDailyCommands() {
  useCommands([
    { id: "today", title: "Open today's note", key: "Mod+D", run: openToday },
    { id: "previous-day", title: "Previous daily note", key: "Alt+PageUp", run: () => openAdjacentDailyNote(false) },
    { id: "next-day", title: "Next daily note", key: "Alt+PageDown", run: () => openAdjacentDailyNote(true) },
    { id: "calendar", title: "Show the calendar of daily notes", run: () => showSection("daily") },
    {
      id: "insert-template",
      title: "Insert a template",
      when: () => getActiveNote() !== null,
      run: promptToInsertTemplate,
    },
    { id: "new-from-template", title: "New note from a template", run: promptForNoteFromTemplate },
    { id: "note-settings", title: "Settings for daily notes, templates and links", run: showNoteSettings },
  ]);
}
