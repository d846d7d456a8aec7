// The editor of a text file that is not a note. It saves, merges and undoes as a note's editor does.

import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { indentUnit, LanguageDescription, syntaxHighlighting } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { FileWarning, Table2 } from "lucide-react";
import { use, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { api } from "../../bridge";
import { Button } from "../../components/Button";
import { EmptyState } from "../../components/EmptyState";
import { formatError, showError } from "../../components/toast";
import { DocumentView, DocumentViewContext } from "../../documents/documentView";
import { getBaseName, isViewFile } from "../../lib/paths";
import { useCommands } from "../../workspace/commands";
import { openDocument, reportUnsavedText } from "../../workspace/documentLoader";
import { PaneIdContext } from "../../workspace/paneContext";
import { usePreferences } from "../../workspace/preferences";
import type { TabViewProps } from "../../workspace/tabKinds";
import { clearDestination, openFile, useWorkspace } from "../../workspace/workspace";
import { detectIndentUnit } from "./editing/lists";
import { navigateToLocation } from "./navigation";
import { highlighter } from "./preview/code";
import { SaveBar } from "./SaveBar";
import "./editor.css";
import "./preview/preview.css";

class TextEditor extends DocumentView {}

async function openTextEditor(path: string, paneId: number): Promise<TextEditor> {
  const document = await openDocument(path);
  const fileName = getBaseName(path).replace(/\.base$/i, ".yaml");
  const language = await LanguageDescription.matchFilename(languages, fileName)?.load();
  const existing = document.views.filter((view) => view instanceof TextEditor).find((view) => view.paneId === paneId);
  if (existing) return existing;
  const extensions = [
    EditorState.lineSeparator.of("\n"),
    EditorView.clipboardInputFilter.of((pastedText) => pastedText.replace(/\r\n?/g, "\n")),
    EditorView.contentAttributes.of({ "aria-label": "Text" }),
    EditorView.lineWrapping,
    lineNumbers(),
    language ?? [],
    syntaxHighlighting(highlighter),
    // YAML does not allow tabs.
    indentUnit.of(/\.ya?ml$/i.test(fileName) ? "  " : detectIndentUnit(document.text.toString())),
    search({ top: true }),
    keymap.of([indentWithTab, ...searchKeymap, ...defaultKeymap]),
  ];
  return new TextEditor(document, { paneId, extensions });
}

export function TextFileView({ resource: path }: TabViewProps) {
  const paneId = use(PaneIdContext) ?? 0;
  const [loaded, setLoaded] = useState<{ path: string; editor?: TextEditor; errorMessage?: string }>();
  useEffect(() => {
    let isCurrent = true;
    openTextEditor(path, paneId).then(
      (editor) => isCurrent && setLoaded({ path, editor }),
      (error) => isCurrent && setLoaded({ path, errorMessage: formatError(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [path, paneId]);
  if (loaded?.path !== path) return null;
  if (loaded.editor) return <LoadedText key={path} path={path} editor={loaded.editor} />;
  return (
    <EmptyState icon={FileWarning} title={`“${getBaseName(path)}” cannot be opened`}>
      {loaded.errorMessage}
    </EmptyState>
  );
}

function LoadedText({ path, editor }: { path: string; editor: TextEditor }) {
  const parentRef = useRef<HTMLDivElement>(null);
  const isDark = usePreferences(({ theme }) => theme === "dark");
  const isReadOnly = useStore(editor.document.saveState, ({ kind }) => kind === "read-only");
  const destination = useWorkspace((state) => state.destination);

  useLayoutEffect(() => {
    editor.setMountExtensions([EditorView.darkTheme.of(isDark), EditorState.readOnly.of(isReadOnly)]);
  }, [editor, isDark, isReadOnly]);
  useLayoutEffect(() => {
    if (!parentRef.current) return;
    editor.mount(parentRef.current).contentDOM.addEventListener("blur", () => editor.document.flush());
    return () => {
      editor.unmount();
      editor.document.flush().then(() => reportUnsavedText(editor.document));
    };
  }, [editor]);
  useLayoutEffect(() => {
    if (destination?.path !== path || destination.paneId !== editor.paneId || !editor.view) return;
    clearDestination();
    navigateToLocation(editor.view, { ...destination, heading: undefined }).catch(showError);
  }, [destination, editor, path]);

  const showView = () => editor.document.flush().then(() => openFile(path, { focus: true }));
  useCommands([
    { id: "editor.save", title: "Save now", key: "Mod+S", run: () => editor.document.flush() },
    {
      id: "editor.find",
      title: "Find in this file",
      key: "Mod+F",
      run: () => editor.view && openSearchPanel(editor.view),
    },
    { id: "editor.external", title: "Open this file in the system's app", run: () => api.OpenAttachment(path) },
    { id: "editor.source", title: "Show the view", key: "Mod+E", when: () => isViewFile(path), run: showView },
  ]);

  return (
    <DocumentViewContext value={editor}>
      <article className="note text-file" aria-label={getBaseName(path)}>
        <SaveBar />
        {isViewFile(path) && (
          <Button className="show-view" onClick={showView}>
            <Table2 /> Show the view
          </Button>
        )}
        <div ref={parentRef} className="note-page" />
      </article>
    </DocumentViewContext>
  );
}
