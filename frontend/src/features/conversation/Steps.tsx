import { Brain, Circle, CircleCheck, CircleDot } from "lucide-react";
import { memo } from "react";
import { CallRow } from "./CallRow";
import { CallRunRow } from "./CallRunRow";
import { foldCallRuns } from "./callRuns";
import { Markdown } from "./Markdown";
import { StepRow } from "./StepRow";
import type { Task } from "./tasks";
import type { TextItem, TranscriptItem } from "./transcript";

/** Renders the items of the agent or, with `parent`, of the subagent that this call started. */
export function Steps({ items, parent, running }: { items: TranscriptItem[]; parent?: string; running: boolean }) {
  const ownItems = items.filter((item) => item.parent === parent);
  const shownItems = ownItems.filter(
    (item) => item.kind !== "call" || item.toolKind !== "task" || item.done?.status === "error",
  );
  const parentKeys = new Set(items.map((item) => item.parent));
  return foldCallRuns(shownItems, parentKeys).map((item) => {
    switch (item.kind) {
      case "run":
        return <CallRunRow key={item.key} calls={item.calls} />;
      case "call":
        return (
          <CallRow key={item.key} call={item}>
            {parentKeys.has(item.key) && <Steps items={items} parent={item.key} running={!item.done} />}
          </CallRow>
        );
      case "notice":
        return (
          <p key={item.key} className={item.code === "compacted" ? "transcript-divider" : "notice"} role="status">
            {item.text}
          </p>
        );
      default:
        return <TextStep key={item.key} item={item} isStreaming={running && item === ownItems.at(-1)} />;
    }
  });
}

const TextStep = memo(
  ({ item: { kind, blocks, startTime, endTime }, isStreaming }: { item: TextItem; isStreaming: boolean }) => {
    if (kind === "text") return <Markdown className="reply" blocks={blocks} isStreaming={isStreaming} />;
    const seconds = Math.max(1, Math.round((Date.parse(endTime) - Date.parse(startTime)) / 1000));
    return (
      <StepRow
        icon={Brain}
        verb={isStreaming ? "Thinking…" : `Thought for ${seconds} s`}
        isRunning={isStreaming}
        renderDetail={() => <Markdown className="muted" blocks={blocks} isStreaming={isStreaming} />}
      />
    );
  },
);

export function TaskList({ tasks }: { tasks: Task[] }) {
  return (
    <ul className="tasks" aria-label="The agent's tasks">
      {tasks.map(({ id, subject, status }) => {
        const Icon = status === "completed" ? CircleCheck : status === "in_progress" ? CircleDot : Circle;
        return (
          <li key={id} data-status={status}>
            <Icon role="img" aria-hidden={false} aria-label={status.replace("_", " ")} />
            {subject}
          </li>
        );
      })}
    </ul>
  );
}
