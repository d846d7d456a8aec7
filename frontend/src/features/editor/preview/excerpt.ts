// Read-only rendering of another note or one of its sections, for embeds and link previews.

import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { api } from "../../../bridge";
import { formatError } from "../../../components/toast";
import { createElement } from "../../../lib/element";
import { type NoteContext, noteContext } from "../../../lib/noteContext";
import { getDisplayName, isNote } from "../../../lib/paths";
import { computeChanges } from "../../../lib/textChanges";
import { usePreferences } from "../../../workspace/preferences";
import { onVaultChange } from "../../../workspace/vaultChanges";
import { findFrontmatter } from "../markdown/frontmatter";
import { findSection } from "../markdown/sections";
import { preview } from "./preview";

const maxEmbedDepth = 3;

/** `ancestorKeys` identifies the embeds that enclose this note, so that recursive embeds terminate. */
export function createNoteContext(path: string, ancestorKeys: string[] = []): NoteContext {
  return { path, renderEmbed: (parent, target) => renderExcerpt(parent, path, target, ancestorKeys) };
}

async function readExcerpt(sourcePath: string, target: string) {
  const { path, text } = await api.ReadLinkTarget(sourcePath, target);
  const section = /#(.+)/.exec(target)?.[1];
  if (!path) return { path, errorMessage: "Not in this vault yet." };
  if (!isNote(path)) return { path };
  if (!section)
    return { path, text: text.slice(findFrontmatter((start, end) => text.slice(start, end), text.length)).trim() };
  const lines = await findSection(text, section);
  if (!lines) return { path, errorMessage: `“${getDisplayName(path)}” has no “${section}”.` };
  return {
    path,
    text: text
      .split("\n")
      .slice(lines.first - 1, lines.last)
      .join("\n")
      .trim(),
  };
}

/** Renders `target` into `parent` and updates it on vault changes, until the returned function is called. */
export function renderExcerpt(
  parent: HTMLElement,
  sourcePath: string,
  target: string,
  ancestorKeys: string[] = [],
): () => void {
  const title = createElement("span", "md-link md-embed-title", target.replace(/^#/, "").replaceAll("#", " › "));
  title.dataset.target = target;
  const body = createElement("div");
  parent.append(title, body);
  const key = `${sourcePath}\n${target}`;
  if (ancestorKeys.length >= maxEmbedDepth || ancestorKeys.includes(key)) return () => {};

  let view: EditorView | undefined;
  let renderedPath = "";
  let latestRequestId = 0;
  function replaceBody(...content: Node[]) {
    view?.destroy();
    view = undefined;
    body.replaceChildren(...content);
  }
  async function refreshExcerpt() {
    const requestId = ++latestRequestId;
    const { path, text, errorMessage } = await readExcerpt(sourcePath, target).catch((error) => ({
      path: "",
      text: "",
      errorMessage: formatError(error),
    }));
    if (requestId !== latestRequestId) return;
    if (!text) replaceBody(...(errorMessage ? [createElement("span", "md-message", errorMessage)] : []));
    else if (view && path === renderedPath) view.dispatch({ changes: computeChanges(view.state.doc.toString(), text) });
    else {
      replaceBody();
      body.dataset.note = path;
      view = createReadOnlyView(body, text, createNoteContext(path, [...ancestorKeys, key]));
    }
    renderedPath = path;
  }
  refreshExcerpt();
  const unsubscribe = onVaultChange(({ all, paths, moves }) => {
    if (all || moves.length || !renderedPath || paths.includes(renderedPath)) refreshExcerpt();
  });
  return () => {
    latestRequestId++;
    unsubscribe();
    replaceBody();
  };
}

export function createReadOnlyView(parent: HTMLElement, doc: string, context: NoteContext) {
  const extensions = [
    preview,
    noteContext.of(context),
    EditorState.readOnly.of(true),
    EditorView.editable.of(false),
    EditorView.darkTheme.of(usePreferences.getState().theme === "dark"),
  ];
  return new EditorView({ parent, doc, extensions });
}
