// The header between a note's title and body: its properties, and the properties of other notes that link to it.

import { CornerDownRight, Plus } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { api, type NoteKind, type Property } from "../../../bridge";
import { Menu, type MenuItem } from "../../../components/Menu";
import { showPrompt } from "../../../components/modal";
import { formatError } from "../../../components/toast";
import { isComposing } from "../../../lib/keys";
import { getDisplayName } from "../../../lib/paths";
import { promptRenameProperty } from "../../../workspace/batch/batchPrompts";
import { runCommand, useCommands } from "../../../workspace/commands";
import { PropertyValue } from "../../../workspace/fields/PropertyValue";
import { convertValue, getFieldKind, type Value } from "../../../workspace/fields/values";
import { useVaultQuery } from "../../../workspace/useVaultQuery";
import { getFrontmatterEnd } from "../markdown/frontmatter";
import type { NoteEditor } from "../noteEditor";
import { showSource } from "../preview/context";

const kindLabels: [NoteKind, string][] = [
  ["text", "Text"],
  ["number", "Number"],
  ["date", "Date"],
  ["checkbox", "Checkbox"],
  ["list", "List"],
];

export function NoteHeader({ note, path, readOnly }: { note: NoteEditor; path: string; readOnly: boolean }) {
  const { frontmatter, hasTitle } = useStore(note.headerStore);
  const properties = (frontmatter.properties ?? []).filter(({ key }) => !key.startsWith("_"));
  const listRef = useRef<HTMLDListElement>(null);
  const [isAdding, setIsAdding] = useState(false);
  const [addedKey, setAddedKey] = useState("");

  const focusEditor = () => note.view?.focus();
  const setProperty = (key: string, value: Value) => note.editProperties((text) => api.SetProperty(text, key, value));
  const focusValue = (key: string) =>
    listRef.current
      ?.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"] dd :is(.property-text, input)`)
      ?.focus();
  function editSource() {
    focusEditor();
    note.dispatch({
      selection: { anchor: note.state.doc.lineAt(getFrontmatterEnd(note.state.doc)).from - 1 },
      filter: false,
      scrollIntoView: true,
    });
  }
  function addProperty(name: string) {
    const existing = frontmatter.properties?.find(({ key }) => key.toLowerCase() === name.toLowerCase());
    if (!existing) setProperty(name, null);
    setAddedKey(existing?.key ?? name);
  }
  // The name field keeps the focus until the value field has mounted.
  useEffect(() => {
    if (!addedKey || !frontmatter.properties?.some(({ key }) => key === addedKey)) return;
    focusValue(addedKey);
    setAddedKey("");
    setIsAdding(false);
  });
  /** Wraps `action` to scroll to the top first, because the header is mounted only while it is visible. */
  const withHeaderVisible = (action: () => void) => () => {
    note.view?.scrollDOM.scrollTo(0, 0);
    if (listRef.current?.isConnected) action();
    else requestAnimationFrame(() => requestAnimationFrame(action));
  };

  const isEditable = () => !readOnly && !note.state.facet(showSource);
  useCommands([
    {
      id: "editor.add-property",
      title: "Add a property",
      key: "Mod+;",
      when: isEditable,
      run: withHeaderVisible(() => setIsAdding(true)),
    },
    {
      id: "editor.properties",
      title: "Go to the properties",
      when: () => isEditable() && properties.length > 0,
      run: withHeaderVisible(() => focusValue(properties[0]?.key ?? "")),
    },
    { id: "editor.yaml", title: "Edit the properties as YAML", when: () => frontmatter.body > 0, run: editSource },
  ]);

  function buildMenuItems(property: Property): MenuItem[] {
    const { key } = property;
    const renameProperty = () =>
      showPrompt({
        title: "Rename the property",
        field: { label: "Name", value: key },
        action: "Rename",
        run: (name) => note.editProperties((text) => api.RenameProperty(text, key, name.trim())),
      });
    const createKindItem = ([kind, label]: [NoteKind, string]): MenuItem => {
      const value = convertValue(property, kind);
      const checked = getFieldKind(property) === kind;
      return {
        label,
        checked,
        disabled: !checked && (value === undefined || property.kind === "nested"),
        run: () => checked || setProperty(key, value ?? null),
      };
    };
    return [
      ...kindLabels.map(createKindItem),
      "separator",
      { label: "Rename…", run: renameProperty },
      { label: "Rename in all notes…", run: () => promptRenameProperty(key) },
      { label: "Edit as YAML", run: editSource },
      { label: "Remove", run: () => note.editProperties((text) => api.RemoveProperty(text, key)).then(focusEditor) },
    ];
  }

  return (
    <>
      {!hasTitle && (
        <h1 className="note-name" dir="auto">
          <button type="button" title="Rename" tabIndex={-1} onClick={() => runCommand("rename")}>
            {getDisplayName(path)}
          </button>
        </h1>
      )}
      <dl ref={listRef} className="properties" aria-label="Properties">
        {properties.map((property) => (
          <div key={property.key} className="property" data-key={property.key}>
            <dt>
              <Menu
                items={buildMenuItems(property)}
                trigger={
                  <button type="button" className="truncate" dir="auto" disabled={readOnly}>
                    {property.key}
                  </button>
                }
              />
            </dt>
            <dd className="property-value">
              <PropertyValue
                property={property}
                path={path}
                readOnly={readOnly}
                editFrontmatter={(transform) => note.editProperties(transform)}
                focusEditor={focusEditor}
                editSource={editSource}
              />
            </dd>
          </div>
        ))}
        {isAdding && (
          <NewPropertyField addProperty={addProperty} cancel={() => setIsAdding(false)} focusEditor={focusEditor} />
        )}
        <IncomingRelationships path={path} />
      </dl>
      {frontmatter.warning && (
        <p className="error-message">
          {formatError(frontmatter.warning)}.{" "}
          {frontmatter.body > 0 && (
            <button type="button" onClick={editSource}>
              Edit as YAML
            </button>
          )}
        </p>
      )}
      {!readOnly && (
        <button type="button" className="add-property" onClick={() => setIsAdding(true)}>
          <Plus />
          Add a property
        </button>
      )}
    </>
  );
}

function NewPropertyField({
  addProperty,
  cancel,
  focusEditor,
}: {
  addProperty(name: string): void;
  cancel(): void;
  focusEditor(): void;
}) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);
  return (
    <div className="property">
      <dt>
        <input
          ref={input}
          aria-label="The property's name"
          placeholder="Name"
          spellCheck={false}
          onBlur={cancel}
          onKeyDown={(event) => {
            if (isComposing(event.nativeEvent) || !["Enter", "Tab", "Escape"].includes(event.key)) return;
            event.preventDefault();
            const name = event.currentTarget.value.trim();
            if (name && event.key !== "Escape") addProperty(name);
            else focusEditor();
          }}
        />
      </dt>
    </div>
  );
}

const collapsedLinkCount = 12;

/** Lists the notes that link to `path` from a property, grouped by property name. */
function IncomingRelationships({ path }: { path: string }) {
  const { value } = useVaultQuery(path, () => api.ListRelationships(path));
  const [isExpanded, setIsExpanded] = useState(false);
  const names = [...new Set(value?.map(({ property }) => property))];
  return names.map((name) => {
    const sources = value?.filter(({ property }) => property === name) ?? [];
    return (
      <div key={name} className="property incoming">
        <dt title={`Notes whose “${name}” is this note`}>
          <CornerDownRight />
          <span className="truncate">{name}</span>
        </dt>
        <dd className="property-value">
          {sources.slice(0, isExpanded ? undefined : collapsedLinkCount).map((source) => (
            <button key={source.path} type="button" className="md-link" data-target={`/${source.path}`}>
              {source.title}
            </button>
          ))}
          {!isExpanded && sources.length > collapsedLinkCount && (
            <button type="button" className="muted" onClick={() => setIsExpanded(true)}>
              {sources.length - collapsedLinkCount} more
            </button>
          )}
        </dd>
      </div>
    );
  });
}
