// The dialogs of the commands that change many notes.

import type { BatchRequest, BatchResult, PropertyChange } from "../../bridge";
import { getDirectory, getDisplayName } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import { closeTabsWithin, isPathVisible, openFile } from "../workspace";
import { showBatchDialog } from "./BatchDialog";

const formatFiles = (result: BatchResult) => formatCount(result.updated_count, "file");

function promptRenameEverywhere(noun: "tag" | "property", text: string, name: string) {
  showBatchDialog({
    title: `Rename a ${noun} in all notes`,
    text,
    fields: [
      { name: "from", label: "Current name", value: name },
      { name: "to", label: "New name", value: name },
    ],
    focus: name ? "to" : "from",
    action: "Rename",
    buildRequest: ({ from, to }) =>
      from.trim() && to.trim() && from !== to ? { kind: `rename_${noun}`, from, to } : null,
    describeResult: (result) => `Renamed the ${noun} in ${formatFiles(result)}.`,
  });
}

export const promptRenameTag = (tag = "") =>
  promptRenameEverywhere("tag", "The tags nested under it follow. Code is not changed.", tag);

export const promptRenameProperty = (key = "") =>
  promptRenameEverywhere("property", "Each note keeps its value. Views that name the property are not changed.", key);

export function promptRenameHeading(path: string, { text: from, line }: { text: string; line: number }) {
  showBatchDialog({
    title: "Rename the heading",
    text: "The links to it are updated.",
    fields: [{ name: "to", label: "Heading", value: from }],
    focus: "to",
    action: "Rename",
    buildRequest: ({ to }) => (to.trim() && to !== from ? { kind: "rename_heading", path, line, from, to } : null),
    describeResult: (result) => `Renamed the heading, and changed ${formatFiles(result)}.`,
  });
}

/** Names `paths`, in which a directory ends in a slash, for a dialog's title. */
function describeSelection(paths: string[] | undefined): string {
  if (!paths) return "many notes";
  if (paths.length === 1) return `“${getDisplayName(paths[0] ?? "")}”`;
  return formatCount(paths.length, paths.some((path) => path.endsWith("/")) ? "item" : "note");
}

/** Without `paths`, the dialog takes a query. */
export function promptReplaceText(paths?: string[]) {
  const selectNotes = (query: string) => (query.trim() ? { query } : { paths: paths ?? ["."] });
  showBatchDialog({
    title: `Replace text in ${describeSelection(paths)}`,
    text: "Letter case must match. Link targets and URLs stay as they are.",
    fields: [
      { name: "from", label: "Find" },
      { name: "to", label: "Replace with" },
      { name: "query", label: "In notes", placeholder: "All, or a search such as tag:idea", isHidden: () => !!paths },
    ],
    focus: "from",
    action: "Replace",
    buildRequest: ({ from, to, query }) => (from ? { kind: "replace_text", from, to, ...selectNotes(query) } : null),
    describeResult: (result) => `Replaced the text in ${formatFiles(result)}.`,
  });
}

/** Returns the boolean or the number that `text` spells exactly, or else `text`. */
function parseValue(text: string): unknown {
  if (text === "true" || text === "false") return text === "true";
  return /^-?[\d.]+$/.test(text) && String(Number(text)) === text ? Number(text) : text;
}

function buildPropertyChange(mode: string, key: string, text: string): PropertyChange | null {
  if (!key) return null;
  if (mode === "remove") return { remove: [key] };
  return text ? { [mode]: { [key]: parseValue(text) } } : null;
}

/** Without `paths`, the dialog takes a query. */
export function promptSetProperty(paths?: string[]) {
  showBatchDialog({
    title: `Set a property in ${describeSelection(paths)}`,
    fields: [
      { name: "query", label: "In notes", placeholder: "A search such as tag:idea", isHidden: () => !!paths },
      { name: "key", label: "Property" },
      {
        name: "mode",
        label: "Change",
        options: [
          ["set", "Set its value"],
          ["add_items", "Add an item to its list"],
          ["remove_items", "Remove an item from its list"],
          ["remove", "Remove the property"],
        ],
      },
      { name: "value", label: "Value", isHidden: ({ mode }) => mode === "remove" },
    ],
    focus: paths ? "key" : "query",
    action: "Apply",
    buildRequest({ query, key, mode, value }) {
      const change = buildPropertyChange(mode, key.trim(), value.trim());
      return change && (paths || query.trim()) ? { kind: "set_properties", paths, query, change } : null;
    },
    describeResult: (result, { key }) => `Changed “${key.trim()}” in ${formatFiles(result)}.`,
  });
}

function showMergedNote({ from = "", to = "" }: BatchRequest) {
  if (isPathVisible(from)) openFile(to);
  closeTabsWithin(from);
}

/** Proposes to keep `target`. */
export function promptMergeNotes(source: string, target: string) {
  const formatLabel = (path: string) => [getDisplayName(path), getDirectory(path)].filter(Boolean).join(" · ");
  showBatchDialog({
    title: "Merge two notes",
    text: "The note that you keep gains the other's text, properties and links. The other moves to the trash.",
    fields: [{ name: "kept", label: "Keep", options: [target, source].map((path) => [path, formatLabel(path)]) }],
    focus: "kept",
    action: "Merge",
    buildRequest: ({ kept }) => ({ kind: "merge_notes", from: kept === target ? source : target, to: kept }),
    describeResult: (_, { kept }) => `Merged the notes into “${getDisplayName(kept)}”.`,
    onApplied: showMergedNote,
  });
}
