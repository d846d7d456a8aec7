// The four hosts of a view: the tab of a view file, the tab of a type, tag or directory, an embed and a fence.

import { use, useEffect, useRef, useState } from "react";
import { api, type Context } from "../../bridge";
import { EmptyState } from "../../components/EmptyState";
import { showPrompt } from "../../components/modal";
import { formatError } from "../../components/toast";
import { useCommand } from "../../workspace/commands";
import { editDocument } from "../../workspace/documentEdits";
import type { NoteBlockProps } from "../../workspace/noteBlocks";
import { PaneIdContext } from "../../workspace/paneContext";
import type { TabViewProps } from "../../workspace/tabKinds";
import { parseTableResource } from "../../workspace/tables";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import {
  clearDestination,
  getTabState,
  openFile,
  openTab,
  setTabState,
  useTabState,
  useWorkspace,
} from "../../workspace/workspace";
import { LiveView } from "./LiveView";
import type { Transform } from "./viewActions";

export interface AgentProps {
  /** Adds a chip to the composer. */
  attachContext(item: Context): void;
}

const createTextItem = (path: string) => ({
  label: "Edit as text",
  run: () => openTab({ kind: "text", resource: path }, { focus: true }),
});

export function ViewTab({ resource: path, attachContext }: TabViewProps & AgentProps) {
  const tab = { kind: "view", resource: path };
  const view = useTabState(tab) ?? "";
  const selectView = (name: string) => setTabState(tab, name);
  const editText = (transform: Transform) => editDocument(path, transform);
  const viewRef = useDestination(path, selectView);
  const textItem = createTextItem(path);
  useCommand({ id: "editor.source", title: "Edit this view as text", key: "Mod+E", run: textItem.run });
  return (
    <LiveView
      ref={viewRef}
      source={{ path, view, this: path }}
      host={{ name: path, editText, selectView, attachContext }}
      hostItems={[textItem]}
    />
  );
}

/** The table has no file. Once the user changes it, its YAML is the state of its tab. */
export function TableTab({ resource, attachContext }: TabViewProps & AgentProps) {
  const tab = { kind: "table", resource };
  const { kind, name } = parseTableResource(resource);
  const [initial, setInitial] = useState<{ resource: string; text?: string; errorMessage?: string }>();
  const [view, selectView] = useState("");
  useEffect(() => {
    selectView("");
    api.CreateTableText(kind, name).then(
      (text) => setInitial({ resource, text }),
      (error) => setInitial({ resource, errorMessage: formatError(error) }),
    );
  }, [resource, kind, name]);
  const viewRef = useDestination(resource, selectView, initial?.resource === resource);
  const editedText = useTabState(tab);
  if (initial?.resource !== resource) return null;
  const text = editedText || initial.text;
  if (!text) return <EmptyState title="This table cannot be shown">{initial.errorMessage}</EmptyState>;

  const editText = async (transform: Transform) => setTabState(tab, await transform(getTabState(tab) || text));
  const promptToSave = () =>
    showPrompt({
      title: "Save as a view",
      field: { label: "Name", value: name.split("/").at(-1) },
      action: "Save",
      run: (fileName) => api.CreateViewFile(fileName, text),
      onClosed: (path) => openFile(path, { focus: true }),
    });
  const hostItems = [
    { label: "Save as a view…", run: promptToSave },
    { label: "Reset this table", run: () => setTabState(tab, "") },
  ];
  return (
    <LiveView
      key={resource}
      ref={viewRef}
      source={{ text, view }}
      host={{ name, editText, selectView, attachContext }}
      hostItems={hostItems}
    />
  );
}

/** Acts on the workspace's destination once `isReady`: selects the view that a link names, and takes the focus. */
function useDestination(resource: string, selectView: (name: string) => void, isReady = true) {
  const paneId = use(PaneIdContext);
  const viewRef = useRef<HTMLElement>(null);
  const destination = useWorkspace((state) => state.destination);
  useEffect(() => {
    if (!isReady || destination?.path !== resource || destination.paneId !== paneId) return;
    clearDestination();
    if (destination.heading) selectView(destination.heading);
    if (destination.focus) viewRef.current?.focus();
  });
  return viewRef;
}

export function ViewEmbed({ source: target, notePath, attachContext }: NoteBlockProps & AgentProps) {
  const [, link = "", linkedView = ""] = /^([^#]*)#?(.*)$/s.exec(target) ?? [];
  const { key, value: path, errorMessage } = useVaultQuery(link, () => api.ResolveLink(notePath, link));
  const [selection, setSelection] = useState({ target, view: linkedView });
  const view = selection.target === target ? selection.view : linkedView;
  if (key !== link) return null;
  if (!path) return <span className="md-message">{errorMessage ?? `“${link}” is not in this vault yet.`}</span>;
  const host = {
    name: path,
    editText: (transform: Transform) => editDocument(path, transform),
    selectView: (name: string) => setSelection({ target, view: name }),
    attachContext,
  };
  const openItem = { label: "Open in a tab", run: () => openFile(path, { heading: view, newTab: true, focus: true }) };
  return (
    <LiveView
      source={{ path, view, this: notePath }}
      host={host}
      hostItems={[openItem, createTextItem(path)]}
      isEmbedded
    />
  );
}

export function ViewFence({ source: text, notePath, replaceSource, attachContext }: NoteBlockProps & AgentProps) {
  const [view, selectView] = useState("");
  // An edit may start before the result of the previous one has been rendered.
  const textRef = useRef(text);
  useEffect(() => {
    textRef.current = text;
  }, [text]);
  async function editText(transform: Transform) {
    const edited = await transform(textRef.current);
    replaceSource?.(edited);
    textRef.current = edited.replace(/\n$/, "");
  }
  const host = { name: notePath, editText: replaceSource && editText, selectView, attachContext };
  return <LiveView source={{ text, view, this: notePath }} host={host} hostItems={[]} isEmbedded />;
}
