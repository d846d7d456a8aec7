// The editor extension that tints the text that agents wrote.

import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { createStore, type StoreApi } from "zustand";
import type { NoteAuthor, NoteAuthorship } from "../../bridge";
import { type DocumentView, getDocumentView } from "../../documents/documentView";

export const setAuthorship = StateEffect.define<NoteAuthorship>();

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export function describeAuthor({ conversation, prompt, time }: NoteAuthor) {
  const cause = conversation ? "In a conversation that was deleted" : "Outside any conversation";
  return `${prompt ? `“${prompt}”` : cause}, ${dateFormat.format(new Date(time))}`;
}

function createDecorations({ spans = [], authors = [] }: NoteAuthorship) {
  const marks = authors.map((author) =>
    Decoration.mark({ class: "agent-text", attributes: { title: describeAuthor(author) }, author }),
  );
  return Decoration.set(spans.flatMap(({ from, to, author }) => marks[author]?.range(from, to) ?? []));
}

const tintField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, { changes, effects }) {
    const effect = effects.findLast((effect) => effect.is(setAuthorship));
    return effect ? createDecorations(effect.value) : decorations.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

function findAuthorAtCaret(state: EditorState) {
  const { head } = state.selection.main;
  const cursor = state.field(tintField).iter(head);
  return cursor.value && cursor.from <= head ? (cursor.value.spec.author as NoteAuthor) : undefined;
}

interface TintState {
  authorAtCaret?: NoteAuthor;
  /** Changes after each pause in the edits to the text. */
  textRevision: number;
}

const storesByView = new WeakMap<DocumentView, StoreApi<TintState>>();

export function getTintStore(documentView: DocumentView) {
  const store = storesByView.get(documentView) ?? createStore<TintState>(() => ({ textRevision: 0 }));
  storesByView.set(documentView, store);
  return store;
}

const editPauseMs = 300;

export function createTintExtension(): Extension {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const listener = EditorView.updateListener.of(({ state, docChanged }) => {
    const store = getTintStore(getDocumentView(state));
    const authorAtCaret = findAuthorAtCaret(state);
    if (authorAtCaret !== store.getState().authorAtCaret) store.setState({ authorAtCaret });
    if (!docChanged) return;
    clearTimeout(timer);
    timer = setTimeout(() => store.setState(({ textRevision }) => ({ textRevision: textRevision + 1 })), editPauseMs);
  });
  return [tintField, listener];
}
