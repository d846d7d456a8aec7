// Folds consecutive similar calls into one line.

import type { CallLabel, ToolKind } from "../../bridge";
import { isNote } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import type { GetNoteName } from "./noteNames";
import { getCallLabel, getTargetPath } from "./toolCalls";
import type { ToolCall, TranscriptItem } from "./transcript";

export interface CallRun {
  kind: "run";
  key: string;
  calls: [ToolCall, ...ToolCall[]];
}

const minRunLength = 3;

const unfoldedKinds: ToolKind[] = ["delegate", "plan", "question", "task"];

/** Returns what the calls of one run share, or nothing for an item that keeps its own line, as a failed call does. */
function getRunKey(item: TranscriptItem) {
  if (item.kind !== "call" || !item.toolKind || unfoldedKinds.includes(item.toolKind)) return;
  if ((item.done && item.done.status !== "ok") || item.answer?.sandbox === false) return;
  const { verb, object } = getCallLabel(item);
  return [item.toolKind, verb, item.toolKind === "other" ? object : ""].join("\n");
}

/** Replaces each run of similar calls in `items`. A call whose key is in `parentKeys` has steps, and is not folded. */
export function foldCallRuns(items: TranscriptItem[], parentKeys: Set<string | undefined>) {
  const groups: { runKey?: string; items: TranscriptItem[] }[] = [];
  for (const item of items) {
    const runKey = parentKeys.has(item.key) ? undefined : getRunKey(item);
    const group = groups.at(-1);
    if (runKey && group?.runKey === runKey) group.items.push(item);
    else groups.push({ runKey, items: [item] });
  }
  return groups.flatMap<TranscriptItem | CallRun>(({ items }) => {
    const calls = items as CallRun["calls"];
    return items.length < minRunLength ? items : { kind: "run", key: `run ${calls[0].key}`, calls };
  });
}

const nounsByKind: Partial<Record<ToolKind, string>> = { execute: "command", fetch: "page" };

/** Returns a label such as "Set status: done in 60 notes", or "Edited 60 notes" if the values differ. */
export function getRunLabel(calls: CallRun["calls"], getName: GetNoteName): CallLabel {
  const [first] = calls;
  const label = getCallLabel(first);
  const paths = [...new Set(calls.map((call) => (call.toolKind === "move" ? call.paths[0] : getTargetPath(call))))];
  const times = formatCount(calls.length, "time");
  if (!paths.every((path) => path !== undefined)) {
    const noun = first.toolKind && nounsByKind[first.toolKind];
    const isRepeated = calls.every((call) => getCallLabel(call).object === label.object);
    if (noun) return { ...label, object: formatCount(calls.length, noun) };
    return { ...label, object: isRepeated ? `${label.object} ${times}` : times };
  }
  // A vault tool can name a note without its extension.
  const noun = paths.every((path) => isNote(path) || !/\.\w{1,6}$/.test(path)) ? "note" : "file";
  const [onlyPath] = paths.length === 1 ? paths : [];
  const targets = onlyPath ? `${getName(onlyPath)} ${times}` : formatCount(paths.length, noun);
  if (first.toolKind === "move") return { ...label, object: targets };
  const { object } = first.view.label;
  if (calls.every(({ view }) => view.label.object === object))
    return { ...label, object: `${object} ${targets}`.trim() };
  return first.toolKind === "edit"
    ? { verb: "Edit", past_verb: "Edited", object: targets }
    : { ...label, object: targets };
}
