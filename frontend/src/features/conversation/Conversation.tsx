import { MessageCircle, Sparkles } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { type Answer, api, type EventsError, type State } from "../../bridge";
import { EmptyState } from "../../components/EmptyState";
import { saveAllDocuments } from "../../documents/documentStore";
import { formatShortcut } from "../../lib/keys";
import { AskCard } from "./AskCard";
import { getQueuePosition } from "./approvalQueue";
import { Composer, focusComposer } from "./Composer";
import { ErrorCard } from "./ErrorCard";
import { forkConversation } from "./fork";
import { NoteNameContext, useQualifiedNames } from "./noteNames";
import type { PanelProps } from "./panelProps";
import { stopConversation, useTurnToReveal } from "./panelStore";
import { Queue } from "./Queue";
import { Scroller } from "./Scroller";
import { TrustCard } from "./TrustCard";
import { type TurnActions, TurnView } from "./TurnView";
import { discardRetainedState } from "./useRetainedState";
import { useTranscript } from "./useTranscript";

/** The last prompt of any conversation, so that ArrowUp also works in an empty one. */
let lastPrompt: string | undefined;

export function Conversation({ state, card, undo, renderProposal, listExcludedPaths }: PanelProps & { state: State }) {
  const { id } = state;
  const { transcript, errorMessage, loadEarlierTurns, dropEarlierTurns } = useTranscript(id);
  const turns = transcript?.turns ?? [];
  const lastTurn = turns.at(-1);
  const ask = lastTurn?.asks[0];
  const setupError = !state.running && !lastTurn?.done?.error && getSetupError(state);
  const { context_tokens: contextTokens, context_window: contextWindow } =
    turns.findLast(({ result }) => result?.context_window)?.result ?? {};

  const latestProps = useRef({ transcript, card, undo, dropEarlierTurns });
  latestProps.current = { transcript, card, undo, dropEarlierTurns };
  const actions = useMemo<TurnActions>(() => {
    const sendMessage = (text: string) => saveAllDocuments().then(() => api.SendMessage(id, { text }));
    return {
      renderChangeCard: (turn) => latestProps.current.card({ ...turn, conversation: id, send: sendMessage }),
      conversationId: id,
      forkConversation: async (turnCount, text) =>
        latestProps.current.transcript !== undefined &&
        forkConversation(id, latestProps.current.transcript, turnCount, text, latestProps.current.undo),
      sendAgain: () => saveAllDocuments().then(() => api.ResendLastMessage(id)),
    };
  }, [id]);

  const prompt = lastTurn?.prompt;
  useEffect(() => {
    lastPrompt = prompt?.text ?? lastPrompt;
    latestProps.current.dropEarlierTurns();
  }, [prompt]);

  const askStateKey = `${id} ${ask?.id}`;
  const answeredAskId = useRef("");
  async function submitAnswer(answer: Omit<Answer, "id">) {
    if (!ask || answeredAskId.current === ask.id) return; // the card stays until its Answer event arrives
    answeredAskId.current = ask.id;
    if (document.activeElement?.closest(".ask")) focusComposer();
    try {
      await saveAllDocuments(); // so that the edit applies to the text in the editor
      await api.AnswerRequest(id, { ...answer, id: ask.id, exclude: listExcludedPaths(id, ask.id) });
      discardRetainedState(askStateKey);
    } catch (error) {
      answeredAskId.current = "";
      throw error;
    }
  }

  const turnToReveal = useTurnToReveal((turn) => (transcript && turn.id === id ? turn.turnNumber : undefined));
  const getNoteName = useQualifiedNames(turns);
  return (
    <NoteNameContext value={getNoteName}>
      <Scroller
        isBusy={state.running && !state.asking}
        turnToReveal={turnToReveal}
        onRevealed={() => useTurnToReveal.setState({}, true)}
        resetKey={lastTurn?.number ?? 0}
        loadEarlierTurns={transcript?.from ? loadEarlierTurns : undefined}
      >
        {transcript && turns.length === 0 && <EmptyConversation state={state} />}
        {transcript?.turns.map((turn) => (
          <TurnView
            key={turn.number}
            turn={turn}
            isLast={turn === lastTurn}
            isIdle={!state.running}
            actions={actions}
          />
        ))}
        {errorMessage && <EmptyState title="This conversation could not be read">{errorMessage}</EmptyState>}
      </Scroller>
      <p className="visually-hidden" role="status">
        {lastTurn?.done?.reason === "completed" && `Reply ${lastTurn.number} is complete.`}
      </p>
      <div className="panel-footer">
        {state.kind === "agent" && <TrustCard running={state.running} />}
        {setupError && <ErrorCard error={setupError} model={state.setup.model} />}
        {ask && (
          <AskCard
            key={ask.id}
            ask={ask}
            stateKey={askStateKey}
            proposal={renderProposal(id, ask.id)}
            queue={getQueuePosition(lastTurn, ask)}
            onAnswer={submitAnswer}
            onStop={() => stopConversation(state).then(focusComposer)}
          />
        )}
        <Queue state={state} />
        <Composer
          state={state}
          contextUsage={contextTokens && contextWindow ? contextTokens / contextWindow : undefined}
          getEarlierPrompt={(offset) =>
            turns.length === 0 && offset === 0 ? lastPrompt : turns.at(-1 - offset)?.prompt?.text
          }
        />
      </div>
    </NoteNameContext>
  );
}

/** Returns the known error, if any, that would make the next message fail. */
function getSetupError({ cli }: State): EventsError | undefined {
  if (!cli || cli.error || cli.credential) return cli?.error;
  return {
    code: "signed_out",
    message: "Claude Code is not signed in. Sidenote uses your own Claude account through it.",
  };
}

function EmptyConversation({ state }: { state: State }) {
  return state.kind === "agent" ? (
    <EmptyState icon={Sparkles} title="Ask about your notes">
      The agent can search, read and change them. You see every change, and can take it back. {formatShortcut("Mod+L")}{" "}
      brings a selection here.
    </EmptyState>
  ) : (
    <EmptyState icon={MessageCircle} title="Just a model">
      It sees only what you send, and touches no file unless you give it tools.
    </EmptyState>
  );
}
