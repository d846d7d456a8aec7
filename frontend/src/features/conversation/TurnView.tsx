import { GitBranch, RotateCcw } from "lucide-react";
import { memo, type ReactNode, useCallback } from "react";
import type { TokenCost } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { ErrorCard } from "./ErrorCard";
import { PromptView } from "./PromptView";
import type { TurnChanges } from "./panelProps";
import { Steps, TaskList } from "./Steps";
import { TextActions } from "./TextActions";
import { getReplyText, type Turn } from "./transcript";

/** The conversation's operations for a turn. The object is stable, so that finished turns are not re-rendered. */
export interface TurnActions {
  renderChangeCard(turn: Pick<TurnChanges, "turn" | "changes">): ReactNode;
  conversationId: string;
  /** Resolves to false if the user cancels. */
  forkConversation(turnCount: number, text: string): Promise<boolean>;
  sendAgain(): void;
}

interface TurnViewProps {
  turn: Turn;
  isLast: boolean;
  /** No turn of the conversation is running. */
  isIdle: boolean;
  actions: TurnActions;
}

export const TurnView = memo(({ turn, isLast, isIdle, actions }: TurnViewProps) => {
  const { number, prompt, tasks, changes, done } = turn;
  const isRunning = isLast && !done;
  // A transient notice is shown only while it is the last item. The error card replaces a notice with the same text.
  const items = turn.items.filter(
    (item) =>
      item.kind !== "notice" ||
      (["retry", "slow", "waiting"].includes(item.code)
        ? isRunning && item === turn.items.at(-1)
        : item.text !== done?.error?.message),
  );
  const lastItem = items.at(-1);
  const isBetweenSteps =
    isRunning && (!lastItem || lastItem.kind === "notice" || (lastItem.kind === "call" && lastItem.done));
  const resendPrompt = useCallback((text: string) => actions.forkConversation(number - 1, text), [actions, number]);
  return (
    <article className="turn" aria-label={`Turn ${number}`} aria-busy={isRunning} data-done={done?.reason}>
      {prompt && (
        <PromptView
          prompt={prompt}
          stateKey={`${actions.conversationId} prompt ${number}`}
          resendPrompt={isIdle ? resendPrompt : undefined}
        />
      )}
      <Steps items={items} running={isRunning} />
      {tasks && <TaskList tasks={tasks} />}
      {isBetweenSteps && <p className="notice pulsing">Working…</p>}
      {changes && actions.renderChangeCard({ turn: number, changes })}
      {done?.reason === "cancelled" && <p className="notice">Stopped.</p>}
      {done?.reason === "interrupted" && <p className="notice">Sidenote was closed before this turn ended.</p>}
      {done?.error && (
        <ErrorCard error={done.error} model={prompt?.model}>
          {isLast && <Button onClick={actions.sendAgain}>Send again</Button>}
        </ErrorCard>
      )}
      {done && (
        <footer className="actions">
          {items.some(({ kind }) => kind === "text") && (
            <TextActions subject="reply" title={prompt?.text} getText={() => getReplyText(turn)} />
          )}
          {isIdle && prompt && (
            <IconButton icon={RotateCcw} label="Retry this turn" onClick={() => resendPrompt(prompt.text)} />
          )}
          {isIdle && (
            <IconButton
              icon={GitBranch}
              label="Fork after this turn"
              onClick={() => actions.forkConversation(number, "")}
            />
          )}
          <UsageSummary spent={turn.result ?? done.spent} turn={turn} />
        </footer>
      )}
      {turn.forked && <p className="transcript-divider">Forked from another conversation</p>}
    </article>
  );
});

const compactFormat = new Intl.NumberFormat("en", { notation: "compact" });

function UsageSummary({ spent, turn: { init } }: { spent?: TokenCost; turn: Turn }) {
  if (!spent) return null;
  const { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens } = spent.usage;
  const cost = spent.cost_usd === undefined ? "" : ` · $${spent.cost_usd.toFixed(spent.cost_usd < 0.1 ? 3 : 2)}`;
  const tooltipLines = [
    init && `${init.model}, through ${init.auth}`,
    `${input_tokens} new, ${cache_read_tokens} read from the cache, ${cache_write_tokens} written to it`,
    cost && "The cost is nominal: API prices, not a bill.",
  ];
  return (
    <span className="cost" title={tooltipLines.filter(Boolean).join("\n")}>
      {compactFormat.format(input_tokens + cache_read_tokens + cache_write_tokens)} in,{" "}
      {compactFormat.format(output_tokens)} out
      {cost}
    </span>
  );
}
