// The icon, label and diff of a tool call, from its agent-neutral fields.

import {
  Bot,
  FilePlus,
  FileText,
  FolderInput,
  Globe,
  Link,
  ListChecks,
  type LucideIcon,
  MessageCircleQuestion,
  Pencil,
  Search,
  SquareTerminal,
  Trash2,
  Wrench,
} from "lucide-react";
import type { CallLabel, ToolKind } from "../../bridge";
import { describeMoveEndpoint, getBaseName, getDirectory, getDisplayName, isNote } from "../../lib/paths";
import { countWords } from "../../lib/wordCount";
import { diffWords } from "../../lib/wordDiff";
import type { ToolCall } from "./transcript";
import { parseUnifiedDiff } from "./unifiedDiff";

const iconsByKind: Record<ToolKind, LucideIcon> = {
  create: FilePlus,
  delegate: Bot,
  delete: Trash2,
  edit: Pencil,
  execute: SquareTerminal,
  fetch: Globe,
  links: Link,
  move: FolderInput,
  other: Wrench,
  plan: ListChecks,
  question: MessageCircleQuestion,
  read: FileText,
  search: Search,
  task: ListChecks,
};

/** A log from a newer version may have a kind that this version does not know. */
export const getToolIcon = (toolKind: ToolKind = "other") => iconsByKind[toolKind] ?? Wrench;

/** A `destination` with a trailing slash is a directory. */
function getMoveLabel(source: string, destination: string): CallLabel {
  const newPath = destination.endsWith("/") ? destination + getBaseName(source) : destination;
  const verb = isNote(newPath) && getDirectory(source) === getDirectory(newPath) ? "Rename" : "Move";
  return {
    verb,
    past_verb: `${verb}d`,
    object: `${getDisplayName(source)} to ${describeMoveEndpoint(newPath, source)}`,
  };
}

/** Returns the file whose name ends the call's label. An approval has its resolved path, where the input had a name. */
export function getTargetPath({ view, ask }: ToolCall) {
  return view.label.path && ask?.paths?.length === 1 ? ask.paths[0] : view.label.path;
}

/** Returns the label of `call`, with the name of its file appended to the object. */
export function getCallLabel(call: ToolCall, getName = getDisplayName): CallLabel {
  const { label } = call.view;
  const [source, destination] = call.paths;
  if (call.toolKind === "move" && label.verb === "Move" && source && destination) {
    return getMoveLabel(source, destination);
  }
  const path = getTargetPath(call);
  return path ? { ...label, object: `${label.object} ${getName(path)}`.trim() } : label;
}

/** Returns the hunks of the call's diff. An approval's diff takes precedence, since it was computed from the files. */
export const getHunks = ({ ask, diff = "" }: ToolCall) =>
  parseUnifiedDiff(ask?.diff || diff).flatMap(({ hunks }) => hunks);

const wordCountsByCall = new WeakMap<ToolCall, { added: number; removed: number }>();

export function countChangedWords(call: ToolCall) {
  const cachedCounts = wordCountsByCall.get(call);
  if (cachedCounts) return cachedCounts;
  const counts = { added: 0, removed: 0 };
  wordCountsByCall.set(call, counts);
  for (const { before, after } of getHunks(call)) {
    for (const { text, change } of diffWords(before, after)) {
      if (change) counts[change] += countWords(text);
    }
  }
  return counts;
}
