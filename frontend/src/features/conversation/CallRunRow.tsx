import { memo } from "react";
import { CallRow, ChangedWords, NeedsAttention, Sources } from "./CallRow";
import { type CallRun, getRunLabel } from "./callRuns";
import { useNoteName } from "./noteNames";
import { StepRow } from "./StepRow";
import { getToolIcon } from "./toolCalls";

/** The row of a run of similar calls. It expands to their own rows. */
export const CallRunRow = memo(
  ({ calls }: Pick<CallRun, "calls">) => {
    const { verb, past_verb: pastVerb, object } = getRunLabel(calls, useNoteName());
    const doneCount = calls.filter(({ done }) => done).length;
    const isRunning = doneCount < calls.length;
    const progress = calls.some(({ ask, answer }) => ask && !answer) ? <NeedsAttention /> : `${doneCount} done`;
    const hasEveryDiff = calls.every(({ ask, diff }) => ask?.diff || diff);
    return (
      <>
        <StepRow
          icon={getToolIcon(calls[0].toolKind)}
          verb={isRunning ? verb : pastVerb}
          object={object}
          summary={isRunning ? progress : hasEveryDiff && <ChangedWords calls={calls} />}
          isRunning={isRunning}
          renderDetail={() => calls.map((call) => <CallRow key={call.key} call={call} hidesSources />)}
        />
        <Sources calls={calls} />
      </>
    );
  },
  (previous, next) =>
    previous.calls.length === next.calls.length && previous.calls.every((call, index) => call === next.calls[index]),
);
