// The transcript reducer: a pure function of a conversation's events.

import type {
  Answer,
  Ask,
  CallView,
  Changes,
  Done,
  Event,
  Init,
  Notice,
  Page,
  Prompt,
  Result,
  ToolDone,
  ToolKind,
} from "../../bridge";
import { appendToBlocks } from "./blocks";
import { applyTaskChange, type Task } from "./tasks";

interface ItemBase {
  key: string;
  /** The ID of the call that started the subagent that produced this item. */
  parent?: string;
}

export interface TextItem extends ItemBase {
  kind: "text" | "thinking";
  blocks: string[];
  startTime: string;
  endTime: string;
}

export interface ToolCall extends ItemBase {
  kind: "call";
  /** Calls that the model issued together, each before the previous ones had all ended, have the same `batch`. */
  batch: string;
  /** `toolKind`, `paths` and `diff` are set by the ToolInput event. */
  toolKind?: ToolKind;
  paths: string[];
  diff?: string;
  /** What Go extracted from the tool's input and output, which the page does not interpret. */
  view: CallView;
  ask?: Ask;
  answer?: Answer;
  done?: ToolDone;
}

export type TranscriptItem = TextItem | ToolCall | (ItemBase & Notice & { kind: "notice" });

/** `toolCall` is the call that the ask blocks. It is absent if that call's log line is corrupt. */
export type PendingAsk = Ask & { toolCall?: ToolCall };

export interface Turn {
  number: number;
  /** The log position of the turn's first event. */
  position: number;
  /** Absent if the Prompt line of the log is corrupt. */
  prompt?: Prompt;
  init?: Init;
  items: TranscriptItem[];
  /** The unanswered Ask events. */
  asks: PendingAsk[];
  /** The task list at the end of this turn. Absent if the turn did not modify it. */
  tasks?: Task[];
  result?: Result;
  changes?: Changes;
  done?: Done;
  /** The conversation was forked from another after this turn. */
  forked?: boolean;
}

export interface Transcript {
  turns: Turn[];
  /** The range of log positions that `turns` covers. */
  from: number;
  to: number;
}

const emptyView: CallView = { label: { verb: "Use", past_verb: "Used", object: "a tool" } };

export const createTranscript = (page: Page) => appendPage({ turns: [], from: page.from, to: page.from }, page);

/** Applies the next page. Turns and items that it does not modify keep their object identity. */
export function appendPage(transcript: Transcript, { events = [], calls = {}, from, to }: Page): Transcript {
  const turns = [...transcript.turns];
  let turn: Turn | undefined;
  for (const [event, index] of mergeTextDeltas(events)) {
    const lastTurn = turns.at(-1);
    if (!lastTurn || event.turn > lastTurn.number) {
      turn = { number: event.turn, position: from + index, items: [], asks: [] };
      turns.push(turn);
    } else if (!turn) {
      turn = { ...lastTurn, items: [...lastTurn.items] };
      turns[turns.length - 1] = turn;
    }
    applyEvent(turn, event, calls, () => turns.findLast(({ tasks }) => tasks)?.tasks ?? []);
  }
  return { turns, from: transcript.from, to };
}

/** Prepends the turns of `page`, unless it does not end at `transcript.from`. */
export function prependPage(transcript: Transcript, page: Page): Transcript {
  if (page.to !== transcript.from) return transcript;
  const { turns, from } = createTranscript(page);
  return { turns: [...turns, ...transcript.turns], from, to: transcript.to };
}

/** Drops all but the last `turnCount` turns, which bounds the cost of rendering a long conversation. */
export function keepLastTurns(transcript: Transcript, turnCount: number): Transcript {
  const firstTurn = transcript.turns.at(-turnCount - 1) && transcript.turns.at(-turnCount);
  return firstTurn
    ? { ...transcript, turns: transcript.turns.slice(-turnCount), from: firstTurn.position }
    : transcript;
}

/** Returns the turn's reply as Markdown, without subagent text. */
export const getReplyText = (turn: Turn) =>
  turn.items.flatMap((item) => (item.kind === "text" && !item.parent ? item.blocks.join("") : [])).join("\n\n");

/** Pairs each event with its index. Consecutive deltas of one block are merged, so that they are split only once. */
function mergeTextDeltas(events: Event[]): [Event, number][] {
  const runs: [Event, number][] = [];
  events.forEach((event, index) => {
    const run = runs.at(-1);
    if (event.type === "TextDelta" && run?.[0].type === "TextDelta" && run[0].block === event.block) {
      run[0] = { ...run[0], text: run[0].text + event.text };
    } else runs.push([event, index]);
  });
  return runs;
}

/** Applies `event` by mutating `turn`, which must be the caller's own copy. */
function applyEvent(turn: Turn, event: Event, views: Record<string, CallView>, getPreviousTasks: () => Task[]) {
  const { items } = turn;
  const updateCall = (id: string | undefined, patch: Partial<ToolCall>) => {
    const index = items.findLastIndex((item) => item.kind === "call" && item.key === id);
    if (index >= 0) items[index] = { ...(items[index] as ToolCall), ...patch };
    return items[index] as ToolCall | undefined;
  };
  switch (event.type) {
    case "TextDelta":
    case "ThinkingDelta": {
      const index = items.findLastIndex((item) => item.key === event.block);
      const { blocks = [], startTime = event.time } = (items[index] ?? {}) as Partial<TextItem>;
      const kind = event.type === "TextDelta" ? "text" : "thinking";
      const textItem = { key: event.block, parent: event.parent, startTime, endTime: event.time };
      items[index < 0 ? items.length : index] = { ...textItem, kind, blocks: appendToBlocks(blocks, event.text) };
      break;
    }
    case "Retract":
      turn.items = items.filter((item) => !event.blocks?.includes(item.key));
      break;
    case "ToolStart": {
      const { id: key, parent } = event;
      const openCall = items.findLast(
        (item): item is ToolCall => item.kind === "call" && !item.done && item.parent === parent,
      );
      items.push({
        kind: "call",
        key,
        parent,
        batch: openCall?.batch ?? key,
        paths: [],
        view: views[key] ?? emptyView,
      });
      break;
    }
    case "ToolInput":
      updateCall(event.id, {
        toolKind: event.kind,
        paths: event.paths ?? [],
        diff: event.diff,
        view: views[event.id] ?? emptyView,
      });
      break;
    case "ToolDone": {
      const view = views[event.id];
      const call = updateCall(event.id, view ? { done: event, view } : { done: event });
      if (call?.toolKind === "task" && event.status === "ok") {
        turn.tasks = view?.task ? applyTaskChange(getPreviousTasks(), view.task) : getPreviousTasks();
      }
      break;
    }
    case "Ask": {
      const call = updateCall(event.call, { ask: event, answer: undefined });
      turn.asks = [...turn.asks, { ...event, toolCall: call }];
      break;
    }
    case "Answer":
      updateCall(turn.asks.find(({ id }) => id === event.id)?.call, { answer: event });
      turn.asks = turn.asks.filter(({ id }) => id !== event.id);
      break;
    case "Notice":
      items.push({ ...event, kind: "notice", key: `notice ${event.seq} ${event.text}` });
      break;
    case "Prompt":
      turn.prompt = event;
      break;
    case "Init":
      turn.init = event;
      break;
    case "Result":
      turn.result = event;
      break;
    case "Changes":
      turn.changes = event;
      break;
    case "Done":
      turn.done = event;
      turn.asks = [];
      break;
    case "Forked":
      turn.forked = true;
  }
}
