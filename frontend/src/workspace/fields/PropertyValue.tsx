import { CalendarDays, X } from "lucide-react";
import { useRef, useState } from "react";
import { api, type Property } from "../../bridge";
import { TypeIcon, useType } from "../icons";
import { listTagCompletions } from "./completion";
import { LinkedText, TextField } from "./TextField";
import { getFieldKind } from "./values";

export interface ValueProps {
  property: Property;
  path: string;
  readOnly: boolean;
  /** Queues a change to the frontmatter's text. */
  editFrontmatter(transform: (frontmatter: string) => Promise<string>): void;
  /** Moves the focus back to the note's editor. */
  focusEditor(): void;
  editSource(): void;
  /** Replaces the default completions, which exist only for types and tags. */
  listCompletions?(typedText: string): Promise<{ label: string }[]>;
  /** See TextField. */
  takeInitialText?(): string;
}

export function PropertyValue(props: ValueProps) {
  const { property, readOnly, editFrontmatter, editSource } = props;
  // Partly typed text may parse as a date, and the field's kind must not change during typing.
  const [isTyping, setIsTyping] = useState(false);
  const kind = isTyping ? "text" : getFieldKind(property);
  if (kind === "list") return <ListValue {...props} />;
  if (kind === "nested") {
    return (
      <button type="button" className="property-text nested" title="Edit as YAML" onClick={editSource}>
        <LinkedText text={property.text} />
      </button>
    );
  }
  if (kind === "checkbox") {
    return (
      <input
        type="checkbox"
        aria-label={property.key}
        disabled={readOnly}
        checked={property.text === "true"}
        onChange={({ target: { checked } }) => editFrontmatter((text) => api.SetProperty(text, property.key, checked))}
      />
    );
  }
  return <ScalarValue {...props} isDate={kind === "date"} setIsTyping={setIsTyping} />;
}

async function listTypeCompletions(typedText: string) {
  return ((await api.ListTypes()) ?? [])
    .filter(({ name, count }) => count > 1 || !typedText.startsWith(name))
    .map(({ name }) => ({ label: name }));
}

function ScalarValue({
  property: { key, text },
  path,
  readOnly,
  editFrontmatter,
  focusEditor,
  listCompletions,
  takeInitialText,
  isDate,
  setIsTyping,
}: ValueProps & { isDate: boolean; setIsTyping(isTyping: boolean): void }) {
  const isType = /^(type|is[ _]a)$/i.test(key);
  const type = useType(isType ? text : undefined);
  const isChip = (isType || /^status$/i.test(key)) && /^[^[\]]{1,40}$/.test(text);
  // The frontmatter from before the first keystroke decides the value's type.
  const editSession = useRef<{ initialText?: string }>({});
  function setText(input: string) {
    const session = editSession.current;
    editFrontmatter((frontmatter) => {
      session.initialText ??= frontmatter;
      return api.SetPropertyText(frontmatter, key, input, session.initialText);
    });
  }
  return (
    <>
      <TextField
        label={key}
        path={path}
        value={text}
        readOnly={readOnly}
        listCompletions={listCompletions ?? (isType ? listTypeCompletions : undefined)}
        takeInitialText={takeInitialText}
        onChange={(typedText) => {
          setIsTyping(true);
          setText(typedText);
        }}
        onDone={() => {
          setIsTyping(false);
          editSession.current = {};
          return false;
        }}
        onExit={focusEditor}
      >
        {isChip ? (
          <span className="chip">
            {type && <TypeIcon type={type} />}
            {text}
          </span>
        ) : text ? (
          <LinkedText text={text} />
        ) : (
          <span className="property-empty">Empty</span>
        )}
      </TextField>
      {isDate && !readOnly && (
        <label className="property-calendar" title="Pick a date">
          <CalendarDays />
          <input
            type="date"
            aria-label={`Pick ${key}`}
            value={text.slice(0, 10)}
            onChange={({ target: { value } }) =>
              value && editFrontmatter((frontmatter) => api.SetProperty(frontmatter, key, value + text.slice(10)))
            }
          />
        </label>
      )}
    </>
  );
}

function ListValue({
  property: { key, items = [] },
  path,
  readOnly,
  editFrontmatter,
  focusEditor,
  listCompletions,
  takeInitialText,
}: ValueProps) {
  const isTags = /^tags$/i.test(key);
  const removeItem = (index: number) =>
    editFrontmatter((text) => api.RemovePropertyItem(text, key, index, items[index] ?? ""));
  function addItem(typedText: string) {
    const item = isTags ? typedText.trim().replace(/^#/, "") : typedText.trim();
    if (item) editFrontmatter((text) => api.AddPropertyItem(text, key, item));
    return item !== "";
  }
  return (
    <>
      {items.map((item, i) => (
        <span key={i} className="chip" dir="auto">
          {isTags ? (
            <span data-tag={item.replace(/^#/, "")}>{item}</span>
          ) : (
            <span>
              <LinkedText text={item} />
            </span>
          )}
          {!readOnly && (
            <button
              type="button"
              aria-label={`Remove ${item}`}
              tabIndex={-1}
              // The second click of a double click lands on the next item's button.
              onClick={({ detail: clickCount }) => clickCount < 2 && removeItem(i)}
            >
              <X />
            </button>
          )}
        </span>
      ))}
      <TextField
        label={`Add to ${key}`}
        path={path}
        value=""
        readOnly={readOnly}
        listCompletions={isTags ? () => listTagCompletions("") : listCompletions}
        takeInitialText={takeInitialText}
        onDone={addItem}
        onExit={focusEditor}
        onBackspaceAtStart={() => items.length && removeItem(items.length - 1)}
      >
        {items.length === 0 && <span className="property-empty">Empty</span>}
      </TextField>
    </>
  );
}
