// Link navigation. Links have a `data-target` and no `href`, so the web view never acts on them.

import { EditorView } from "@codemirror/view";
import { showToast } from "../../components/toast";
import { isModPressed } from "../../lib/keys";
import { decodeDestination } from "../../lib/links";
import { noteContext } from "../../lib/noteContext";
import { findEnclosingNode } from "../../lib/syntaxTree";
import { showSearchResults } from "../../workspace/layout";
import { getSourcePath, openLink } from "../../workspace/links";
import { findDefinition, isReferenceLabel, linkNodeNames, parseLinkNode, sliceText } from "./markdown/nodes";

function followLink(view: EditorView, sourcePath: string, target: string, newTab: boolean) {
  if (!isReferenceLabel(target)) return void openLink(sourcePath, target, { newTab });
  const definition = findDefinition(view.state.doc, target);
  if (!definition) showToast(`This note has no line that starts with “${target}:”.`);
  else if (!target.startsWith("[^"))
    openLink(sourcePath, decodeDestination(definition.text.replace(/\s+["'(].*/, "")), { newTab });
  else {
    view.focus();
    view.dispatch({ selection: { anchor: view.state.doc.lineAt(definition.from).to }, scrollIntoView: true });
  }
}

export function followLinkAtCaret(view: EditorView): boolean {
  const { state } = view;
  const node = findEnclosingNode(state, state.selection.main.head, "Tag", ...linkNodeNames);
  const link = node && (parseLinkNode(state.doc, node) ?? (node.parent && parseLinkNode(state.doc, node.parent)));
  if (node?.name === "Tag") showSearchResults(`tag:${sliceText(state.doc, node).slice(1)}`);
  else if (link) followLink(view, state.facet(noteContext).path, link.target, false);
  return true;
}

/** Makes the links and tags under `root` clickable. A link that contains the caret needs Mod, so it can be edited. */
export function handleLinkClicks(root: HTMLElement, view: EditorView, signal: AbortSignal) {
  const findEventLink = (event: MouseEvent) => {
    const link = (event.target as Element).closest<HTMLElement>("[data-target], [data-tag]");
    return link && event.button < 2 && !event.shiftKey && (isModPressed(event) || !link.matches(".md-editing"))
      ? link
      : null;
  };
  let pressedLink: HTMLElement | null = null;
  const onMouseDown = (event: MouseEvent) => {
    pressedLink = findEventLink(event);
    if (!pressedLink) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onClick = (event: MouseEvent) => {
    const link = findEventLink(event);
    if (!link || (event.detail > 0 && link !== pressedLink)) return;
    event.preventDefault();
    event.stopPropagation();
    const { target = "", tag } = link.dataset;
    const newTab = event.button === 1 || (isModPressed(event) && !link.matches(".md-editing"));
    const editorElement = link.closest<HTMLElement>(".cm-editor");
    if (tag) showSearchResults(`tag:${tag}`);
    else
      followLink((editorElement && EditorView.findFromDOM(editorElement)) ?? view, getSourcePath(link), target, newTab);
  };
  root.addEventListener("mousedown", onMouseDown, { capture: true, signal });
  for (const type of ["click", "auxclick"] as const) root.addEventListener(type, onClick, { capture: true, signal });
}
