// The property editor's field, over a cell. It edits a copy of the note's frontmatter, so that the row keeps its
// position during typing, and applies the same edits to the note when it closes.

import { type KeyboardEvent, type MouseEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { api, type Column, type NoteKind, type Property } from "../../bridge";
import { staleInputMs } from "../../components/staleInput";
import { showError } from "../../components/toast";
import { isComposing } from "../../lib/keys";
import { TaskQueue } from "../../lib/taskQueue";
import { openDocument } from "../../workspace/documentLoader";
import { PropertyValue } from "../../workspace/fields/PropertyValue";
import { addLeaveHandler, openFile } from "../../workspace/workspace";
import { editQueue, splitFrontmatter, type Transform } from "./viewActions";
import { useView } from "./viewContext";

export interface CellTarget {
  path: string;
  column: Column;
  element: HTMLElement;
  /** Returns the text that was typed while the note was loading. */
  takeBufferedText(): string;
}

const kindsByType: Record<string, NoteKind> = {
  multitext: "list",
  tags: "list",
  aliases: "list",
  date: "date",
  datetime: "date",
};

const minWidthPx = 220;
const maxSuggestionCount = 50;

/** The vault's values of the property `key` that contain `typedText`, the most used first. */
export async function listValueCompletions(key: string, typedText: string) {
  const values = await api.ListPropertyValues(key, typedText, maxSuggestionCount);
  return (values ?? []).map(({ text, count }) => ({
    label: text,
    displayLabel: /^\[\[(.*)\]\]$/.exec(text)?.[1],
    detail: String(count),
  }));
}

async function parseProperty(frontmatter: string, { key = "", type = "text" }: Column): Promise<Property> {
  const properties = (await api.ParseProperties(frontmatter)).properties ?? [];
  const property =
    properties.find((candidate) => candidate.key === key) ??
    properties.find((candidate) => candidate.key.toLowerCase() === key.toLowerCase());
  const hasValue = property && (property.kind !== "text" || property.text !== "");
  return hasValue ? property : { key: property?.key ?? key, kind: kindsByType[type] ?? "text", text: "" };
}

/** Commits the open editor, if there is one. */
let commitOpenEditor: (() => Promise<void>) | undefined;
addLeaveHandler(async () => commitOpenEditor?.());

interface CellEditorProps {
  target: CellTarget;
  /** `columnOffset` is 1 after Tab, -1 after Shift+Tab, 0 after another key, and undefined if the focus has left. */
  onClose(columnOffset?: number): void;
}

export function CellEditor({ target, onClose }: CellEditorProps) {
  const { path, column, element } = target;
  const { actions } = useView();
  const [property, setProperty] = useState<Property>();
  const [bounds, setBounds] = useState(() => element.getBoundingClientRect());
  const draft = useRef({ frontmatter: "", transforms: [] as Transform[], isCancelled: false }).current;
  const [openTime] = useState(() => performance.now());
  const [draftQueue] = useState(() => new TaskQueue());

  const onLoadError = useEffectEvent((error: unknown) => {
    target.takeBufferedText();
    showError(error);
    onClose(0);
  });
  useEffect(() => {
    async function loadProperty() {
      const document = await openDocument(path);
      await document.flush();
      [draft.frontmatter] = await splitFrontmatter(document.text.toString());
      const loaded = await parseProperty(draft.frontmatter, column);
      if (loaded.kind === "nested") throw new Error(`“${loaded.key}” is nested. Open the note to edit it as YAML.`);
      setProperty(loaded);
    }
    async function commitDraft() {
      const transforms = draft.transforms.splice(0);
      if (!draft.isCancelled && transforms.length > 0) await actions.editProperties(path, ...transforms);
    }
    const followCell = () => element.isConnected && setBounds(element.getBoundingClientRect());
    editQueue.enqueue(loadProperty).catch(onLoadError);
    commitOpenEditor = commitDraft;
    addEventListener("scroll", followCell, true);
    // This runs after the field has unmounted, and has added the list item that was being typed.
    return () => {
      removeEventListener("scroll", followCell, true);
      commitDraft();
    };
  }, [path, column, element, draft, actions]);

  function editDraft(transform: Transform) {
    draft.transforms.push(transform);
    draftQueue
      .enqueue(async () => {
        draft.frontmatter = await transform(draft.frontmatter);
        setProperty(await parseProperty(draft.frontmatter, column));
      })
      .catch(showError);
  }

  function onKeyDownCapture(event: KeyboardEvent) {
    const acceptsSuggestion = event.key === "Tab" && event.currentTarget.querySelector("li[aria-selected]");
    const isTab = event.code === "Tab";
    if (isComposing(event.nativeEvent) || acceptsSuggestion || !(isTab || event.key === "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    draft.isCancelled = !isTab;
    onClose(isTab ? (event.shiftKey ? -1 : 1) : 0);
  }

  /** The second press of a double click on the cell would move the caret, and deselect the value. */
  function discardOpeningClick(event: MouseEvent) {
    if (event.detail < 2 || event.timeStamp - openTime > staleInputMs) return;
    event.preventDefault();
    event.stopPropagation();
  }

  if (!property) return null;
  const width = Math.max(bounds.width, minWidthPx);
  const hasSuggestions = !/^(number|date|datetime)$/.test(column.type ?? "");
  return createPortal(
    // biome-ignore lint/a11y/noStaticElementInteractions: it only handles events that bubble from its field
    <div
      className="cell-editor property-value"
      style={{ top: bounds.top, left: Math.min(bounds.left, innerWidth - width), width }}
      tabIndex={-1}
      onKeyDownCapture={onKeyDownCapture}
      onMouseDownCapture={discardOpeningClick}
      onBlur={({ currentTarget, relatedTarget }) => {
        // When the window loses the focus, the active element stays.
        if (!currentTarget.contains(relatedTarget ?? document.activeElement)) onClose();
      }}
    >
      <PropertyValue
        property={property}
        path={path}
        readOnly={false}
        editFrontmatter={editDraft}
        focusEditor={() => onClose(0)}
        editSource={() => openFile(path, { focus: true })}
        takeInitialText={target.takeBufferedText}
        listCompletions={hasSuggestions ? (typedText) => listValueCompletions(property.key, typedText) : undefined}
      />
    </div>,
    document.body,
  );
}
