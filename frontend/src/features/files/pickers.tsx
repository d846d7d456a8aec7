import { FilePlus } from "lucide-react";
import { api } from "../../bridge";
import { showModal } from "../../components/modal";
import { showError } from "../../components/toast";
import { saveAllDocuments } from "../../documents/documentStore";
import { formatShortcut } from "../../lib/keys";
import { getDirectory, getDisplayName, isNote } from "../../lib/paths";
import { stripMarkdown } from "../../lib/text";
import { FileIcon } from "../../workspace/icons";
import { filterItems, Picker, type PickerItem } from "../../workspace/Picker";
import { bufferKeystrokes } from "../../workspace/typeAhead";
import { openFile } from "../../workspace/workspace";
import { createNote } from "./fileActions";

/** Enough results to fill the list; a longer query finds the rest. */
const maxResults = 12;

async function findFiles(text: string): Promise<PickerItem[]> {
  const query = text.trim();
  const pickerItems = ((await api.FindFiles(query, maxResults)) ?? []).map(
    ({ path, title, alias, type }): PickerItem => {
      const name = getDisplayName(path);
      const alternativeName = alias || (title !== name && title);
      return {
        id: path,
        label: name,
        detail: [alternativeName, getDirectory(path)].filter(Boolean).join(" · "),
        icon: <FileIcon path={path} type={type} />,
        run: (newTab) =>
          openFile(path, { newTab, focus: true, takeBufferedText: isNote(path) ? bufferKeystrokes() : undefined }),
      };
    },
  );
  if (!query || pickerItems.some(({ label }) => label.toLowerCase() === getDisplayName(query).toLowerCase()))
    return pickerItems;
  const createAndOpen = () => createNote(query).then((openCreatedNote) => openCreatedNote(), showError);
  return [
    ...pickerItems.slice(0, maxResults - 1),
    { id: "", label: `Create “${query}”`, icon: <FilePlus />, run: createAndOpen },
  ];
}

export function showQuickOpen() {
  const footer = (
    <>
      <span>
        <kbd>Enter</kbd> opens
      </span>
      <span>
        <kbd>{formatShortcut("Mod+Enter")}</kbd> opens in a new tab
      </span>
    </>
  );
  showModal(
    <Picker
      title="Open a note by name"
      findItems={findFiles}
      emptyMessage="Type a name to create a note."
      footer={footer}
    />,
  );
}

export function showOutline(path: string) {
  const pickerItems = saveAllDocuments().then(async () => {
    const headings = (await api.ListHeadings(path)) ?? [];
    const minLevel = headings.reduce((minimum, { level }) => Math.min(minimum, level), 6);
    return headings.map(({ level, text, line }) => ({
      id: String(line),
      label: stripMarkdown(text),
      depth: level - minLevel,
      run: () => openFile(path, { line, focus: true }),
    }));
  });
  const findHeadings = async (query: string) => filterItems(await pickerItems, query).slice(0, 500);
  showModal(
    <Picker
      title="Go to a heading"
      findItems={findHeadings}
      emptyMessage="No headings. Start a line with # to make one."
    />,
  );
}
