import type { Version } from "../../bridge";
import { describeMoveEndpoint, getDirectory, isNote } from "../../lib/paths";
import { formatCount } from "../../lib/text";

interface FileChangeInfo {
  path: string;
  op: string;
  from?: string;
  by: string;
}

const verbs: Record<string, string> = { created: "Created", modified: "Edited", deleted: "Deleted", moved: "Moved" };

export const describeMove = (from: string, path: string) =>
  `${getDirectory(from) === getDirectory(path) ? "Renamed" : "Moved"} from ${describeMoveEndpoint(from, path)}`;

/** Describes the operation on a file, and its author unless that is the agent. */
export function describeFileChange({ path, op, from, by }: FileChangeInfo): string {
  const authorSuffix = { shell: " during a command", outside: " by another program" }[by] ?? "";
  return (from ? describeMove(from, path) : (verbs[op] ?? op)) + authorSuffix;
}

export const formatFileCount = (files: { path: string }[], total = files.length) =>
  formatCount(total, files.every(({ path }) => isNote(path)) ? "note" : "file");

export const formatNameList = (names: string[], maxCount: number) =>
  names.slice(0, maxCount).join(", ") + (names.length > maxCount ? ` and ${names.length - maxCount} more` : "");

const authorLabels: Record<string, string> = {
  user: "You",
  agent: "The agent",
  shell: "A command of the agent",
  outside: "Another program",
};

const actionLabels: Record<string, string> = {
  undo: "undid a turn",
  redo: "redid a turn",
  revert: "reverted changes",
  restore: "restored a version",
};

export function describeAuthorship({ by, action: act, op }: Version): string {
  const author = authorLabels[by];
  return author ? `${author} ${actionLabels[act ?? ""] ?? `${verbs[op]?.toLowerCase()} it`}` : "As Sidenote found it";
}

const timestampFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const formatTimestamp = (time: string) => timestampFormat.format(new Date(time));
