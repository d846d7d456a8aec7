// The dialogs of the conversation menu.

import { useCallback, useEffect, useState } from "react";
import { api, type Server, type State } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal } from "../../components/modal";
import { formatError } from "../../components/toast";
import { changeSettings, usePreferences } from "../../workspace/preferences";
import { configureConversation } from "./panelStore";

export function ServersDialog({ id }: { id: string }) {
  const enabledServers = usePreferences(({ settings }) => settings?.mcp_servers) ?? [];
  const [servers, setServers] = useState<Server[]>();
  const [errorMessage, setErrorMessage] = useState("");
  const refreshServers = useCallback(
    () =>
      api.ListServers(id).then(
        (listedServers) => setServers(listedServers ?? []),
        (error) => setErrorMessage(formatError(error)),
      ),
    [id],
  );
  useEffect(() => {
    if (servers && !servers.some(({ status }) => status === "pending")) return;
    const timer = setTimeout(refreshServers, servers ? 500 : 0);
    return () => clearTimeout(timer);
  }, [servers, refreshServers]);

  async function toggleServer(name: string) {
    await changeSettings({
      mcp_servers: enabledServers.includes(name)
        ? enabledServers.filter((other) => other !== name)
        : [...enabledServers, name],
    });
    await refreshServers();
  }
  return (
    <Dialog title="MCP servers" onClose={closeModal}>
      <p className="muted">
        Servers that you added with <code>claude mcp add</code> stay off until you tick them. Their tools always ask
        first.
      </p>
      {servers?.map(({ name, status, error, optional }) => (
        <label key={name} className="dialog-row">
          <input
            type="checkbox"
            disabled={!optional}
            checked={!optional || enabledServers.includes(name)}
            onChange={() => toggleServer(name)}
          />
          <span>
            {name} <small>{error}</small>
          </span>
          <span className={["failed", "needs-auth"].includes(status) ? "needs-attention" : "muted"}>
            {status.replace("-", " ")}
          </span>
        </label>
      ))}
      {errorMessage ? (
        <p className="error-message">{errorMessage}</p>
      ) : (
        !servers && <p className="dialog-row muted">Looking…</p>
      )}
    </Dialog>
  );
}

export function SystemPromptDialog({ state }: { state: State }) {
  const [system, setSystem] = useState(state.setup.system);
  return (
    <Dialog wide title="System prompt" onClose={closeModal}>
      <textarea
        className="field system-prompt"
        dir="auto"
        data-autofocus
        aria-label="System prompt"
        placeholder="Standing instructions for this chat"
        value={system}
        onChange={({ target }) => setSystem(target.value)}
      />
      <div className="dialog-actions">
        <Button onClick={closeModal}>Cancel</Button>
        <Button kind="primary" onClick={() => configureConversation(state, { system }).then(closeModal)}>
          Use
        </Button>
      </div>
    </Dialog>
  );
}
