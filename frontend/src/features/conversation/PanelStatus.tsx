import { runCommand } from "../../workspace/commands";
import { selectActiveConversation, showConversation, usePanelStore } from "./panelStore";

/** The status bar item: the provider and credential in use, or a conversation with a pending ask. */
export function PanelStatus() {
  const askingId = usePanelStore(({ states }) => Object.values(states).find((state) => state.asking)?.id);
  const cli = usePanelStore((panel) => selectActiveConversation(panel)?.cli);
  const usesDirectApi = usePanelStore((panel) => selectActiveConversation(panel)?.setup.model.startsWith("anthropic:"));
  const isDemo = usePanelStore((panel) => panel.isDemo);
  const renderStatus = (text: string, needsAttention: boolean, onClick: () => void) => (
    <span>
      <button type="button" className={needsAttention ? "needs-attention" : undefined} onClick={onClick}>
        {text}
      </button>
    </span>
  );
  const runDoctor = () => runCommand("doctor");
  if (askingId) return renderStatus("The agent needs your answer", true, () => showConversation(askingId));
  if (!cli) return null;
  const providerName = usesDirectApi ? "Anthropic API" : "Claude Code";
  if (cli.error) return renderStatus(`${providerName} is not ready`, true, runDoctor);
  if (!cli.credential) return renderStatus("Claude Code, signed out", true, () => runCommand("sign-in"));
  const credential = /^login$|OAUTH/.test(cli.credential)
    ? "signed in"
    : cli.credential.replace("ANTHROPIC_API_KEY", "API key");
  return renderStatus(`${providerName}, ${isDemo ? "scripted model" : credential}`, false, runDoctor);
}
