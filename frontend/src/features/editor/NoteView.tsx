import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { FileWarning } from "lucide-react";
import { type ReactNode, use, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { create, useStore } from "zustand";
import { Button } from "../../components/Button";
import { EmptyState } from "../../components/EmptyState";
import { formatError, showError } from "../../components/toast";
import { DocumentViewContext } from "../../documents/documentView";
import { createElement } from "../../lib/element";
import { noteContext } from "../../lib/noteContext";
import { getDisplayName } from "../../lib/paths";
import { useCommands } from "../../workspace/commands";
import { reportUnsavedText } from "../../workspace/documentLoader";
import { markNoteRendered } from "../../workspace/firstNote";
import { PaneIdContext } from "../../workspace/paneContext";
import { usePreferences } from "../../workspace/preferences";
import { clearDestination, useWorkspace } from "../../workspace/workspace";
import { createEditorCommands } from "./commands";
import { createAttachmentHandlers } from "./editing/attachments";
import { createRenameHeadingCommand, headingRenamePlugin } from "./headingRename";
import { installLinkPreviews } from "./linkPreview";
import { handleLinkClicks } from "./links";
import { fadeMissingLinks } from "./missingLinks";
import { navigateToLocation } from "./navigation";
import type { NoteEditor } from "./noteEditor";
import { openNoteEditor } from "./openNoteEditor";
import { showSource } from "./preview/context";
import { createNoteContext } from "./preview/excerpt";
import { createHeaderExtension } from "./preview/header";
import { NoteHeader } from "./properties/NoteHeader";
import { SaveBar } from "./SaveBar";
import { statusPlugin } from "./statusPlugin";
import "./editor.css";
import "./preview/preview.css";
import "./properties/properties.css";

export { recoverDrafts } from "../../workspace/documentLoader";

interface NoteViewProps {
  path: string;
  /** Stays fixed above the text. */
  toolbar?: ReactNode;
  /** Follows the text, and scrolls with it. */
  footer?: ReactNode;
  /** Returns additional CodeMirror extensions. Its identity must be stable between renders. */
  createExtensions?: (path: string) => Extension;
}

interface LoadResult {
  path: string;
  editor?: NoteEditor;
  errorMessage?: string;
}

/** The view of a note's tab. The previous note stays, read-only, until `path` is loaded, so the pane does not flash. */
export function NoteView({ path, ...slots }: NoteViewProps) {
  const paneId = use(PaneIdContext) ?? 0;
  const [loaded, setLoaded] = useState<LoadResult>();
  const [retryCount, setRetryCount] = useState(0);
  useEffect(() => {
    let isCurrent = true;
    openNoteEditor(path, paneId).then(
      (editor) => isCurrent && setLoaded({ path, editor }),
      (error) => isCurrent && setLoaded({ path, errorMessage: formatError(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [path, paneId, retryCount]);

  if (!loaded) return null;
  if (loaded.editor) {
    const isOutdated = loaded.editor.path !== path;
    return (
      <LoadedNote key={loaded.path} path={loaded.path} editor={loaded.editor} isOutdated={isOutdated} {...slots} />
    );
  }
  return (
    <EmptyState
      icon={FileWarning}
      title={`“${getDisplayName(path)}” cannot be opened`}
      actions={<Button onClick={() => setRetryCount(retryCount + 1)}>Try again</Button>}
    >
      {loaded.errorMessage}
    </EmptyState>
  );
}

const useSourceMode = create(() => false);

interface LoadedNoteProps extends NoteViewProps {
  editor: NoteEditor;
  /** Whether the tab has switched to another note, which is still loading. */
  isOutdated: boolean;
}

function LoadedNote({ path, editor, isOutdated, toolbar, footer, createExtensions }: LoadedNoteProps) {
  const rootRef = useRef<HTMLElement>(null);
  const editorParentRef = useRef<HTMLDivElement>(null);
  const [headerElement] = useState(() => createElement("div", "note-header"));
  const [footerElement] = useState(() => createElement("div", "note-footer"));
  const isSourceMode = useSourceMode();
  const isDark = usePreferences(({ theme }) => theme === "dark");
  const isReadOnly = useStore(editor.document.saveState, ({ kind }) => kind === "read-only");
  const destination = useWorkspace((state) => state.destination);

  const baseExtensions = useMemo(
    () => [
      noteContext.of(createNoteContext(path)),
      createHeaderExtension(headerElement),
      createAttachmentHandlers(editor),
      statusPlugin,
      headingRenamePlugin,
    ],
    [path, editor, headerElement],
  );
  const addedExtensions = useMemo(() => createExtensions?.(path) ?? [], [createExtensions, path]);
  useLayoutEffect(() => {
    editor.setMountExtensions([
      baseExtensions,
      addedExtensions,
      showSource.of(isSourceMode),
      EditorView.darkTheme.of(isDark),
      EditorState.readOnly.of(isReadOnly || isOutdated),
    ]);
  }, [editor, baseExtensions, addedExtensions, isSourceMode, isDark, isReadOnly, isOutdated]);

  useLayoutEffect(() => {
    const root = rootRef.current;
    if (!root || !editorParentRef.current) return;
    const view = editor.mount(editorParentRef.current);
    view.scrollDOM.append(footerElement);
    markNoteRendered();
    const mountController = new AbortController();
    handleLinkClicks(root, view, mountController.signal);
    installLinkPreviews(root, view, mountController.signal);
    fadeMissingLinks(root, path, mountController.signal);
    footerElement.onmousedown = (event) => {
      if (event.target !== footerElement) return;
      event.preventDefault(); // a click below the text puts the caret at its end
      view.focus();
      view.dispatch({ selection: { anchor: view.state.doc.length } });
    };
    view.contentDOM.addEventListener("blur", () => editor.document.flush());
    return () => {
      mountController.abort();
      editor.unmount();
      // Each view costs time at every key, so one whose pane has closed is dropped.
      if (!useWorkspace.getState().panes.some(({ id }) => id === editor.paneId)) editor.document.detachView(editor);
      editor.document.flush().then(() => reportUnsavedText(editor.document));
    };
  }, [editor, path, footerElement]);

  useLayoutEffect(() => {
    if (destination?.path !== path || destination.paneId !== editor.paneId || !editor.view) return;
    clearDestination();
    navigateToLocation(editor.view, destination).catch(showError);
  }, [destination, editor, path]);

  useCommands([
    ...createEditorCommands(editor),
    createRenameHeadingCommand(editor),
    {
      id: "editor.source",
      title: isSourceMode ? "Show the live preview" : "Show the Markdown source",
      key: "Mod+E",
      run: () => useSourceMode.setState(!isSourceMode, true),
    },
    { id: "editor.save", title: "Save now", key: "Mod+S", run: () => editor.document.flush() },
  ]);

  return (
    <DocumentViewContext value={editor}>
      <article
        ref={rootRef}
        className={isSourceMode ? "note source" : "note"}
        data-note={path}
        aria-label={getDisplayName(path)}
      >
        <SaveBar />
        {toolbar}
        <div ref={editorParentRef} className="note-page" />
        {createPortal(<NoteHeader note={editor} path={path} readOnly={isReadOnly} />, headerElement)}
        {createPortal(footer, footerElement)}
      </article>
    </DocumentViewContext>
  );
}
