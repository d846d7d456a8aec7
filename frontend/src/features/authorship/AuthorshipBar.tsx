// The switch "Who wrote this", and the bar that names the prompt behind the text at the caret.

import { X } from "lucide-react";
import { useEffect } from "react";
import { create, useStore } from "zustand";
import { api, type Span } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { useDocumentView } from "../../documents/documentView";
import { useCommands } from "../../workspace/commands";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { describeAuthor, getTintStore, setAuthorship } from "./tint";
import "./authorship.css";

export { createTintExtension } from "./tint";

interface AuthorshipBarProps {
  showTurn(conversation: string, turnNumber?: number): Promise<void>;
}

const useIsShown = create(() => false);

const toggleShown = () => useIsShown.setState((isShown) => !isShown, true);

export function AuthorshipBar(props: AuthorshipBarProps) {
  const isShown = useIsShown();
  const title = isShown ? "Stop showing who wrote this" : "Show who wrote this";
  useCommands([{ id: "authorship", title, run: toggleShown }]);
  return isShown && <ShownBar {...props} />;
}

function ShownBar({ showTurn }: AuthorshipBarProps) {
  const documentView = useDocumentView();
  const { authorAtCaret: author, textRevision } = useStore(getTintStore(documentView));
  const { value: result, errorMessage } = useVaultQuery(String(textRevision), async () => {
    const { doc } = documentView.state;
    return { doc, authorship: await api.FindAuthorship(documentView.path, doc.toString()) };
  });
  useEffect(() => {
    // After an edit, the next textRevision brings a current result.
    if (result?.doc === documentView.state.doc) documentView.dispatch({ effects: setAuthorship.of(result.authorship) });
  }, [documentView, result]);
  useEffect(() => () => documentView.dispatch({ effects: setAuthorship.of({}) }), [documentView]);

  const conversation = author?.prompt && author.conversation;
  const showPrompt = () => conversation && showTurn(conversation, author.turn);
  useCommands(
    conversation ? [{ id: "authorship-prompt", title: "Show the prompt of this text", run: showPrompt }] : [],
  );
  const summary = result && formatSummary(result.authorship.spans ?? [], result.doc.length);
  return (
    <section className="authorship-bar" aria-label="Who wrote this">
      <p className="truncate" role="status">
        {errorMessage ?? (author ? describeAuthor(author) : summary)}
      </p>
      {conversation && <Button onClick={showPrompt}>Show the prompt</Button>}
      <IconButton icon={X} label="Stop showing who wrote this" onClick={toggleShown} />
    </section>
  );
}

function formatSummary(spans: Span[], textLength: number) {
  if (spans.length === 0) return "Sidenote has not seen an agent write any of this note.";
  const agentLength = spans.reduce((sum, { from, to }) => sum + to - from, 0);
  const percent = Math.max(1, Math.round((100 * agentLength) / textLength));
  return `An agent wrote the tinted ${percent}% of this note. Put the caret in it to see the prompt.`;
}
