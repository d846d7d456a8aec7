import { FileOutput, Pencil, Trash2 } from "lucide-react";
import { create } from "zustand";
import { api } from "../../bridge";
import { showPrompt } from "../../components/modal";
import { openFile } from "../../workspace/workspace";
import { deleteConversation } from "./panelStore";

/** Incremented by each rename and deletion, so that the conversation list refetches. */
export const useConversationListRevision = create(() => 0);

const incrementRevision = () => useConversationListRevision.setState((revision) => revision + 1, true);

/** Returns the menu items for a stored conversation. */
export const getConversationActions = ({ id, title }: { id: string; title: string }) => [
  {
    label: "Rename…",
    icon: Pencil,
    run: () =>
      showPrompt({
        title: "Rename the conversation",
        field: { label: "Title", value: title },
        action: "Rename",
        run: (newTitle) => api.RenameConversation(id, newTitle),
        onClosed: incrementRevision,
      }),
  },
  {
    label: "Export as a note",
    icon: FileOutput,
    run: async () => openFile(await api.ExportConversation(id), { newTab: true }),
  },
  {
    label: "Delete…",
    icon: Trash2,
    run: () =>
      showPrompt({
        title: `Delete “${title}”?`,
        text: "The conversation cannot be brought back. Your notes and their history stay as they are.",
        action: "Delete",
        run: () => deleteConversation(id),
        onClosed: incrementRevision,
      }),
  },
];
