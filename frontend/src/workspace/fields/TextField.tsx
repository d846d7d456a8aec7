import { type CompletionContext, startCompletion } from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { EditorView, keymap } from "@codemirror/view";
import { type ReactNode, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { decodeDestination, splitWikiLink } from "../../lib/links";
import { noteContext } from "../../lib/noteContext";
import { externalChange } from "../../lib/textChanges";
import { createCompletion } from "./completion";
import "./fields.css";

const wikilinkPattern = /\[\[(?<inner>[^[\]]+)\]\]/;
const markdownLinkPattern =
  /\[(?<label>[^[\]]*)\]\(\s*(?<url><[^<>]+>|(?:[^\s()]|\([^\s()]*\))+)(?:\s+(?:"[^"]*"|'[^']*'))?\s*\)/;
const linkPattern = new RegExp(`${wikilinkPattern.source}|${markdownLinkPattern.source}|https?://[^\\s)]+`, "g");

function parseLink({ 0: source, groups: { inner, label, url } = {} }: RegExpExecArray) {
  if (url) return { target: decodeDestination(url), label: label || decodeDestination(url) };
  if (!inner) return { target: source, label: source };
  const { target, labelOffset } = splitWikiLink(inner);
  return { target, label: inner.slice(labelOffset) };
}

/** Renders `text` with its wikilinks, Markdown links and URLs as links. */
export function LinkedText({ text }: { text: string }) {
  const parts: ReactNode[] = [];
  let offset = 0;
  for (const match of text.matchAll(linkPattern)) {
    const { target, label } = parseLink(match);
    parts.push(
      text.slice(offset, match.index),
      <span key={match.index} className="md-link" data-target={target}>
        {label}
      </span>,
    );
    offset = match.index + match[0].length;
  }
  return [...parts, text.slice(offset)];
}

interface TextFieldProps {
  label: string;
  path: string;
  value: string;
  readOnly: boolean;
  /** The content displayed while the field is not being edited. */
  children?: ReactNode;
  /** Returns completions in addition to links. */
  listCompletions?(typedText: string): Promise<{ label: string }[]>;
  /** Makes the field start as an editor with its value selected. Returns text to type into it; "\n" is Enter. */
  takeInitialText?(): string;
  onChange?(text: string): void;
  /** Called on Enter and on unmount. If it returns true after Enter, the field is cleared and stays open. */
  onDone?(text: string): boolean;
  /** Called on Enter and Escape. */
  onExit(): void;
  onBackspaceAtStart?(): void;
}

/** A value that becomes a single-line editor, with the note's completions, when it receives the focus. */
export function TextField(props: TextFieldProps) {
  const [isEditing, setIsEditing] = useState(props.takeInitialText !== undefined);
  if (isEditing) return <LineEditor {...props} onBlur={() => setIsEditing(false)} />;
  return (
    <button
      type="button"
      className="property-text"
      dir="auto"
      aria-label={props.label}
      onFocus={() => setIsEditing(!props.readOnly)}
      onClick={() => setIsEditing(!props.readOnly)}
    >
      {props.children}
    </button>
  );
}

function LineEditor(props: TextFieldProps & { onBlur(): void }) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const typedValues = useRef(new Set<string>());
  const getProps = useEffectEvent(() => props);

  useLayoutEffect(() => {
    const { label, path, value, takeInitialText } = getProps();
    const handleExit = () => {
      getProps().onExit();
      return true;
    };
    const handleEnter = (view: EditorView) => {
      if (!getProps().onDone?.(view.state.doc.toString())) return handleExit();
      view.dispatch({ changes: { from: 0, to: view.state.doc.length } });
      return true;
    };
    const handleBackspace = ({ state }: EditorView) => {
      if (state.doc.length === 0) getProps().onBackspaceAtStart?.();
      return false;
    };
    const completeValue = async ({ state }: CompletionContext) => {
      const text = state.doc.toString();
      // A selected value is about to be replaced, so it does not narrow the list.
      const typedText = state.selection.main.empty ? text : "";
      const options = typedText.includes("[[") ? undefined : await getProps().listCompletions?.(typedText);
      return options ? { from: 0, options, filter: typedText !== "" } : null;
    };
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: value,
      selection: { anchor: takeInitialText ? 0 : value.length, head: value.length },
      extensions: [
        noteContext.of({ path }),
        createCompletion(completeValue),
        history(),
        keymap.of([
          { key: "Enter", run: handleEnter },
          { key: "Escape", run: handleExit },
          { key: "Backspace", run: handleBackspace },
          ...standardKeymap,
          ...historyKeymap,
        ]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, dir: "auto" }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (!docChanged || transactions.some((transaction) => transaction.annotation(externalChange))) return;
          typedValues.current.add(state.doc.toString());
          getProps().onChange?.(state.doc.toString());
        }),
        EditorView.domEventObservers({
          blur: (_, { contentDOM }) => document.activeElement !== contentDOM && getProps().onBlur(),
        }),
      ],
    });
    editor.current = view;
    view.focus();
    const typeInitialText = () => {
      const lines = takeInitialText?.().split("\n") ?? [];
      lines.forEach((line, index) => {
        if (index > 0) handleEnter(view);
        if (line) view.dispatch(view.state.replaceSelection(line), { userEvent: "input.type" });
      });
      if (lines.length === 1) startCompletion(view);
    };
    queueMicrotask(typeInitialText);
    return () => {
      getProps().onDone?.(view.state.doc.toString());
      view.destroy();
    };
  }, []);

  // `props.value` echoes typed values after a delay. Any other value is an external change.
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || typedValues.current.has(props.value) || view.state.doc.toString() === props.value) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: props.value },
      annotations: externalChange.of(true),
    });
  }, [props.value]);

  return <div ref={parent} className="property-text editing" />;
}
