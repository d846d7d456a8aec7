import { FlaskConical } from "lucide-react";
import { type DragEvent, type KeyboardEvent, useEffect } from "react";
import { Button } from "../../components/Button";
import { EmptyState } from "../../components/EmptyState";
import { formatError } from "../../components/toast";
import { isComposing } from "../../lib/keys";
import { mayContainFiles, readDroppedFiles } from "../../workspace/transfer";
import { Conversation } from "./Conversation";
import { attachFiles } from "./composerActions";
import { Header } from "./Header";
import { initializePanel } from "./panelPersistence";
import type { PanelProps } from "./panelProps";
import { selectActiveConversation, showTab, stopConversation, usePanelStore } from "./panelStore";
import "./panel.css";
import "./transcript.css";
import "./composer.css";

export function Panel(props: PanelProps) {
  const state = usePanelStore(selectActiveConversation);
  const isDemo = usePanelStore((panel) => panel.isDemo);
  const openError = usePanelStore((panel) => panel.openError);
  useEffect(() => void initializePanel(), []);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && state?.running && !event.defaultPrevented && !isComposing(event.nativeEvent))
      stopConversation(state);
  }
  const onDragOver = (event: DragEvent) => mayContainFiles(event.dataTransfer) && event.preventDefault();
  const onDrop = (event: DragEvent) => state && attachFiles(state, event, readDroppedFiles(event.dataTransfer));

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only handles events that bubble from its controls
    <div className="panel" tabIndex={-1} onKeyDown={onKeyDown} onDragOver={onDragOver} onDrop={onDrop}>
      <Header state={state} />
      {isDemo && (
        <p className="demo-label">
          <FlaskConical /> Demo: the real Claude Code, with a script and not a real model.
        </p>
      )}
      {state && <Conversation key={state.id} state={state} {...props} />}
      {!state && openError !== undefined && (
        <EmptyState
          title="No conversation could be started"
          actions={<Button onClick={() => showTab(usePanelStore.getState().tab)}>Try again</Button>}
        >
          {formatError(openError)}
        </EmptyState>
      )}
    </div>
  );
}
