import { api } from "../bridge";
import { showPrompt } from "../components/modal";
import { showError } from "../components/toast";
import { getActivePath, openFile } from "./workspace";

/**
 * Opens a link from the note `sourcePath` ("" for none). `target` is a wikilink's target, a Markdown link's
 * destination, or a URL. For a missing note, it offers to create one.
 */
export async function openLink(sourcePath: string, target: string, { newTab = false } = {}) {
  try {
    if (/^(https?:\/\/|mailto:)/i.test(target)) return await api.OpenURL(target);
    const hashIndex = target.includes("#") ? target.indexOf("#") : target.length;
    const name = target.slice(0, hashIndex);
    const heading = target.slice(hashIndex + 1) || undefined;
    const path = name ? await api.ResolveLink(sourcePath, name) : sourcePath;
    if (path) openFile(path, { heading, newTab, focus: true });
    else if (/^[a-z][\w+.-]*:\S/i.test(target)) await api.OpenURL(target);
    else if (name) promptToCreateNote(sourcePath, name, newTab);
  } catch (error) {
    showError(error);
  }
}

function promptToCreateNote(sourcePath: string, name: string, newTab: boolean) {
  showPrompt({
    title: `Create “${name}”?`,
    text: "No note has that name yet.",
    action: "Create",
    run: () => api.CreateLinkTarget(sourcePath, name),
    onClosed: (path) => openFile(path, { newTab, focus: true }),
  });
}

/** The path of the note that contains `link`. Inside an embed or a row of a view, that is their note. */
export const getSourcePath = (link: Element) => link.closest<HTMLElement>("[data-note]")?.dataset.note ?? "";

/** Opens an `<a href>` whose click no other listener handled. */
export function openHref(href: string, newTab: boolean) {
  const isRelative = !/^[a-z][\w+.-]*:/i.test(href);
  openLink(getActivePath() ?? "", isRelative ? decodePercentEscapes(href) : href, { newTab });
}

export function decodePercentEscapes(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href; // a name such as "100% done"
  }
}
