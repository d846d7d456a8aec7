import type { PendingAsk, ToolCall, Turn } from "./transcript";

/**
 * Returns the 1-based position of `ask` among the approvals of its batch of calls, and their count. An agent runs
 * writes one at a time, so the count includes the waiting calls of the same kind, which have not asked yet.
 */
export function getQueuePosition({ items, asks }: Turn, { toolCall }: PendingAsk) {
  const batch = items.filter((item): item is ToolCall => item.kind === "call" && item.batch === toolCall?.batch);
  const answeredCount = batch.filter(({ answer }) => answer).length;
  const waitingCount = batch.filter((call) => !call.ask && !call.done && call.toolKind === toolCall?.toolKind).length;
  return { position: answeredCount + 1, count: answeredCount + asks.length + waitingCount };
}
