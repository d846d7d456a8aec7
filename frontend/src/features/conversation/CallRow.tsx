import { memo, type ReactNode } from "react";
import type { CallView } from "../../bridge";
import { WordDiff } from "../../components/WordDiff";
import { isNote } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import { FileDiffs } from "./FileDiffs";
import { formatIfJson } from "./formatValue";
import { Markdown } from "./Markdown";
import { NoteLink } from "./NoteLink";
import { useNoteName } from "./noteNames";
import { StepRow } from "./StepRow";
import { countChangedWords, getCallLabel, getHunks, getToolIcon } from "./toolCalls";
import type { ToolCall } from "./transcript";

const statusLabels = { error: "failed", denied: "not allowed", cancelled: "stopped" };

interface CallRowProps {
  call: ToolCall;
  hidesSources?: boolean;
  /** The steps of the subagent that the call started. */
  children?: ReactNode;
}

export const CallRow = memo(({ call, hidesSources, children }: CallRowProps) => {
  const { verb, past_verb: pastVerb, object } = getCallLabel(call, useNoteName());
  return (
    <>
      <StepRow
        icon={getToolIcon(call.toolKind)}
        verb={call.done?.status === "ok" ? pastVerb : verb}
        object={object}
        summary={renderSummary(call)}
        isRunning={!call.done}
        defaultOpen={Boolean(children) && !call.done}
        renderDetail={() => children || <CallDetail call={call} />}
      />
      {!hidesSources && <Sources calls={[call]} />}
    </>
  );
});

export function Sources({ calls }: { calls: ToolCall[] }) {
  const titlesByUrl = new Map(calls.flatMap(({ view }) => view.sources ?? []).map(({ url, title }) => [url, title]));
  if (titlesByUrl.size === 0) return null;
  return (
    <ul className="sources" aria-label="Sources">
      {Array.from(titlesByUrl, ([url, title]) => (
        <li key={url}>
          <a href={url} title={`${title}\n${url}`}>
            {url.split("/")[2]}
          </a>
        </li>
      ))}
    </ul>
  );
}

export const NeedsAttention = () => <span className="needs-attention">needs you</span>;

function renderSummary(call: ToolCall): ReactNode {
  const { ask, answer, done, view } = call;
  if (!done) return ask && !answer && <NeedsAttention />;
  if (done.status === "denied" && ask?.kind === "plan") return "sent back";
  if (done.status !== "ok") return statusLabels[done.status];
  if (answer?.answers) return Object.values(answer.answers).join("; ");
  if (ask?.kind === "plan") return "approved";
  if (answer?.sandbox === false || ask?.sandboxed === false) return "not sandboxed";
  if (typeof view.total === "number") return formatCount(view.total, view.total_unit || "note");
  if (view.replaces_all && !ask?.diff) return "every match"; // only an approval's diff has all the matches
  return <ChangedWords calls={[call]} />;
}

export function ChangedWords({ calls }: { calls: ToolCall[] }) {
  const counts = calls.map(countChangedWords);
  const added = counts.reduce((sum, count) => sum + count.added, 0);
  const removed = counts.reduce((sum, count) => sum + count.removed, 0);
  if (added + removed === 0) return null;
  return (
    <>
      {added > 0 && <span className="added">+{added} </span>}
      {removed > 0 && <span className="removed">−{removed} </span>}
      {added + removed > 1 ? "words" : "word"}
    </>
  );
}

function CallDetail({ call }: { call: ToolCall }) {
  const { ask, answer, view, done } = call;
  const getName = useNoteName();
  const notePath = call.paths.findLast((path) => isNote(path) && !/^([a-z]:|[/\\])/i.test(path));
  const hunks = getHunks(call);
  const hidesOutput = done?.status === "ok" && (hunks.length > 0 || ask?.plan);
  return (
    <>
      {notePath && <NoteLink target={notePath}>Open {getName(notePath)}</NoteLink>}
      {ask?.plan && <Markdown blocks={[ask.plan]} />}
      {ask?.diff ? (
        <FileDiffs diff={ask.diff} />
      ) : (
        hunks.map(({ header, before, after }) => <WordDiff key={header} before={before} after={after} context={70} />)
      )}
      {view.command && <pre className="command">{view.command}</pre>}
      {answer?.text && <p>You said: {answer.text}</p>}
      {!answer?.text && done && !hidesOutput && <CallOutput view={view} rawOutput={done.output} />}
      {done?.truncated && <p className="muted">The rest is not shown.</p>}
      {!done && <p className="muted">Not finished yet.</p>}
    </>
  );
}

function CallOutput({ view, rawOutput }: { view: CallView; rawOutput: string }) {
  const getName = useNoteName();
  if (!view.hits?.length) return <pre>{(view.output ?? formatIfJson(rawOutput)) || "No output."}</pre>;
  return view.hits.map((path) => (
    <NoteLink key={path} target={path}>
      {getName(path)}
    </NoteLink>
  ));
}
