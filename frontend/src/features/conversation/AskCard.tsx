// A pending Ask, pinned above the composer. It never takes the focus on its own.

import { ChevronDown, ShieldCheck, ShieldOff, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Answer } from "../../bridge";
import { Button } from "../../components/Button";
import { Menu } from "../../components/Menu";
import { staleInputMs } from "../../components/staleInput";
import { formatShortcut, isComposing } from "../../lib/keys";
import { useCommands } from "../../workspace/commands";
import { useLayout } from "../../workspace/layout";
import { FileDiffs } from "./FileDiffs";
import { formatIfJson } from "./formatValue";
import { listGrantOffers, scopeLabels } from "./grants";
import { Markdown } from "./Markdown";
import { useNoteName } from "./noteNames";
import { Questions } from "./Questions";
import { getCallLabel, getToolIcon } from "./toolCalls";
import type { PendingAsk } from "./transcript";
import { useRetainedState } from "./useRetainedState";

interface AskCardProps {
  ask: PendingAsk;
  /** The `useRetainedState` key of the partly typed answer. */
  stateKey: string;
  /** The position of this ask among those of its batch of calls, from 1, and their count. */
  queue: { position: number; count: number };
  /** Replaces the diffs if there are more than maxInlineDiffCount. */
  proposal: ReactNode;
  onAnswer(answer: Omit<Answer, "id">): Promise<void>;
  onStop(): void;
}

export function AskCard(props: AskCardProps) {
  const { ask, queue } = props;
  const getName = useNoteName();
  const label = ask.toolCall && getCallLabel(ask.toolCall, getName);
  const title = label ? `${label.verb} ${label.object}` : ask.title;
  const Icon = getToolIcon(ask.toolCall?.toolKind);
  const heading = {
    plan: "Go ahead with this plan?",
    question: "The agent has a question",
    permission: ask.command ? "Run this command?" : `${title}?`,
  }[ask.kind];
  return (
    <section className="card attention ask" aria-label={heading}>
      <h3 role="alert">
        <Icon />
        <bdi className="truncate">{heading}</bdi>
        {queue.count > 1 && <small>{`${queue.position} of ${queue.count}`}</small>}
      </h3>
      {ask.warning && <Warning text={ask.warning} />}
      {ask.kind === "question" ? (
        <Questions questions={ask.questions ?? []} stateKey={props.stateKey} onAnswer={props.onAnswer} />
      ) : (
        <ApprovalForm {...props} />
      )}
    </section>
  );
}

function Warning({ text }: { text: string }) {
  return (
    <p className="warning">
      <TriangleAlert /> {text}
    </p>
  );
}

const maxInlineDiffCount = 3;

const shortcuts = { allow: "Mod+Enter", always: "Mod+Shift+Enter", deny: "Mod+." };

function ApprovalForm({ ask, stateKey, proposal, onAnswer, onStop }: AskCardProps) {
  const [reason, setReason] = useRetainedState<string>(stateKey);
  const [isLeavingSandbox, setLeavingSandbox] = useState(false);
  const [mountTime] = useState(() => performance.now());
  const isPlan = ask.kind === "plan";
  const offers = listGrantOffers(ask);
  const [narrowestOffer] = offers;
  const labels = isPlan
    ? { allow: "Approve", always: "Approve, edit freely", deny: "Send back" }
    : {
        allow: ask.sandboxed === false ? "Allow without the sandbox" : "Allow",
        always: `Allow in this conversation: ${narrowestOffer?.label}`,
        deny: "Deny",
      };
  const canAllowAlways = isPlan || narrowestOffer !== undefined;
  const allowOnce = () => onAnswer({ choice: "allow" });
  const allowAlways = () => onAnswer(narrowestOffer?.answer ?? { choice: "allow_always" });
  const denyWithReason = () => onAnswer({ choice: "deny", text: reason?.trim() });
  // These shortcuts are global, so the stale input filter cannot determine which ask they were meant for.
  const acceptsShortcuts = () =>
    useLayout.getState().isPanelOpen &&
    reason === null &&
    !isLeavingSandbox &&
    performance.now() - mountTime > staleInputMs;
  useCommands([
    { id: "allow", title: labels.allow, key: shortcuts.allow, when: acceptsShortcuts, run: allowOnce },
    {
      id: "allow-always",
      title: labels.always,
      key: shortcuts.always,
      when: () => canAllowAlways && acceptsShortcuts(),
      run: allowAlways,
    },
    { id: "deny", title: `${labels.deny}…`, key: shortcuts.deny, when: acceptsShortcuts, run: () => setReason("") },
  ]);

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="ask-subject" tabIndex={0}>
        {ask.plan && <Markdown blocks={[ask.plan]} />}
        {ask.diff && ((ask.paths?.length ?? 0) > maxInlineDiffCount ? proposal : <FileDiffs diff={ask.diff} />)}
        {ask.folder && <div className="file-diff-name">In {escapeInvisibleCharacters(ask.folder)}</div>}
        {ask.command && <pre className="command">{escapeInvisibleCharacters(ask.command)}</pre>}
        {ask.detail && <pre>{escapeInvisibleCharacters(formatIfJson(ask.detail))}</pre>}
      </div>
      {ask.sandboxed !== undefined && !isLeavingSandbox && (
        <SandboxStatus isSandboxed={ask.sandboxed} onLeave={() => setLeavingSandbox(true)} />
      )}
      {isLeavingSandbox ? (
        <>
          <Warning text={ask.unsandboxed_warning ?? ""} />
          <div className="card-buttons">
            <Button onClick={() => onAnswer({ choice: "allow", sandbox: false })}>Run without the sandbox</Button>
            <Button autoFocus className="align-end" onClick={() => setLeavingSandbox(false)}>
              Back
            </Button>
          </div>
        </>
      ) : reason === null ? (
        <div className="card-buttons">
          <Button kind="primary" onClick={allowOnce}>
            {labels.allow} <kbd>{formatShortcut(shortcuts.allow).replace("Enter", "↵")}</kbd>
          </Button>
          {isPlan && (
            <Button
              title={`Notes are not asked about again (${formatShortcut(shortcuts.always)})`}
              onClick={allowAlways}
            >
              {labels.always}
            </Button>
          )}
          {offers.length > 0 && (
            <Menu
              items={offers.map((offer) => ({
                label: escapeInvisibleCharacters(offer.label),
                detail: scopeLabels[offer.answer.scope],
                shortcut: offer === narrowestOffer ? shortcuts.always : undefined,
                run: () => onAnswer(offer.answer),
              }))}
              trigger={
                <Button aria-label="Always allow">
                  Always allow <ChevronDown />
                </Button>
              }
            />
          )}
          <Button className="align-end" title={formatShortcut(shortcuts.deny)} onClick={() => setReason("")}>
            {labels.deny}…
          </Button>
        </div>
      ) : (
        <>
          <input
            // biome-ignore lint/a11y/noAutofocus: it is mounted in response to the user's choice to deny
            autoFocus
            className="field"
            dir="auto"
            aria-label="What to do instead"
            placeholder="Say what to do instead (optional)"
            value={reason}
            onChange={({ target }) => setReason(target.value)}
            onKeyDown={(event) => {
              if (isComposing(event.nativeEvent) || !["Enter", "Escape"].includes(event.key)) return;
              event.preventDefault();
              if (event.key === "Enter") denyWithReason();
              else setReason(null);
            }}
          />
          <div className="card-buttons">
            <Button kind="primary" onClick={denyWithReason}>
              {labels.deny}
            </Button>
            <Button onClick={onStop}>{labels.deny} and stop</Button>
            <Button className="align-end" onClick={() => setReason(null)}>
              Back
            </Button>
          </div>
        </>
      )}
    </>
  );
}

function SandboxStatus({ isSandboxed, onLeave }: { isSandboxed: boolean; onLeave(): void }) {
  return (
    <div className="sandbox-status">
      {isSandboxed ? <ShieldCheck /> : <ShieldOff />}
      <span title={isSandboxed ? "It has no network, and can change only the vault's visible files" : undefined}>
        {isSandboxed ? "Sandboxed, no network" : "Not sandboxed"}
      </span>
      {isSandboxed && (
        <Button kind="quiet" onClick={onLeave}>
          Run without the sandbox…
        </Button>
      )}
    </div>
  );
}

/** Escapes the characters that could hide or reorder part of the text being approved. */
const escapeInvisibleCharacters = (text: string) =>
  text.replace(
    /[^\P{Cc}\n\t]|\p{Bidi_Control}|\u200b/gu,
    (character) => `⟨U+${character.charCodeAt(0).toString(16).padStart(4, "0")}⟩`,
  );
