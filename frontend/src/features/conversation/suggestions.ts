// The composer's completions after @ and /.

import { FileText, Folder, Hash, type LucideIcon, Paperclip, SquareSlash } from "lucide-react";
import { api, type Command, type Context } from "../../bridge";
import { getBaseName, getDirectory, getDisplayName, isNote } from "../../lib/paths";

export interface Suggestion {
  label: string;
  detail: string;
  icon: LucideIcon;
  /** Replaces the trigger text. */
  text: string;
  attachment?: Context;
}

/** Returns the @name or /command that ends at the caret, or "". A name may contain spaces. */
export const findCompletionTrigger = (beforeCaret: string) =>
  /^\/\S*$|(?<![!-'*-Z^-z])@(?!\s)[^@\n]{0,60}$/.exec(beforeCaret.slice(-200))?.[0] ?? "";

/** Returns up to `limit` items whose name contains `query`, prefix matches first. */
function filterByName<T>(items: T[], query: string, getName: (item: T) => string, limit: number): T[] {
  const getMatchIndex = (item: T) => getName(item).toLowerCase().indexOf(query.toLowerCase());
  const matches = items.filter((item) => getMatchIndex(item) >= 0);
  return [
    ...matches.filter((item) => getMatchIndex(item) === 0),
    ...matches.filter((item) => getMatchIndex(item) > 0),
  ].slice(0, limit);
}

export async function getSuggestions(trigger: string, commands: Command[]): Promise<Suggestion[]> {
  const query = trigger.slice(1).trim();
  if (!trigger) return [];
  if (trigger.startsWith("/")) {
    return filterByName(commands, query, ({ name }) => name, 100).map(({ name, description, argumentHint }) => ({
      label: `/${name}`,
      detail: [argumentHint, description].filter(Boolean).join(" · "),
      icon: SquareSlash,
      text: `/${name} `,
    }));
  }
  const tagsOnly = query.startsWith("#");
  const [files, directories, tags] = await Promise.all([
    tagsOnly ? [] : api.FindFiles(query, 6),
    tagsOnly ? [] : api.ListAllDirectories(),
    api.ListTags(),
  ]);
  const matches = [
    ...(files ?? []).map(
      ({ path }): Suggestion => ({
        label: getDisplayName(path),
        detail: getDirectory(path),
        icon: isNote(path) ? FileText : Paperclip,
        text: `[[${getDisplayName(path)}]] `,
        attachment: { kind: isNote(path) ? "note" : "file", path },
      }),
    ),
    ...filterByName((directories ?? []).filter(Boolean), query, query.includes("/") ? String : getBaseName, 3).map(
      (path): Suggestion => ({
        label: getBaseName(path),
        detail: getDirectory(path) ? `Folder in ${getDirectory(path)}` : "Folder",
        icon: Folder,
        text: `${path}/ `,
        attachment: { kind: "folder", path },
      }),
    ),
    ...filterByName(tags ?? [], query.replace(/^#/, ""), ({ name }) => name, tagsOnly ? 12 : 3).map(
      ({ name }): Suggestion => ({
        label: name,
        detail: "Tag",
        icon: Hash,
        text: `#${name} `,
        attachment: { kind: "tag", path: name },
      }),
    ),
  ];
  // A note that matches only by its directory sorts after that directory.
  const scoreLabel = ({ label }: Suggestion) => Number(label.toLowerCase().includes(query.toLowerCase()));
  return matches.sort((a, b) => scoreLabel(b) - scoreLabel(a));
}
