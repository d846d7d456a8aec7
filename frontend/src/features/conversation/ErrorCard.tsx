import type { ReactNode } from "react";
import type { EventsError } from "../../bridge";
import { Button } from "../../components/Button";
import { runCommand } from "../../workspace/commands";
import { formatIfJson } from "./formatValue";

const recoveryActions: Partial<Record<EventsError["code"], [label: string, command: string]>> = {
  cli_not_found: ["Set up Claude Code…", "choose-cli"],
  spawn_failed: ["Set up Claude Code…", "choose-cli"],
  signed_out: ["Sign in…", "sign-in"],
  rate_limited: ["See usage", "usage"],
};

/** An error with a button for its recovery action. `children` are additional buttons. */
export function ErrorCard({ error, model, children }: { error: EventsError; model?: string; children?: ReactNode }) {
  const needsKey = error.code === "signed_out" && model?.startsWith("anthropic:");
  const [label, command] = needsKey
    ? ["Set the API key…", "api-key"]
    : (recoveryActions[error.code] ?? ["Check the set-up", "doctor"]);
  return (
    <div className="card attention failure" role="alert">
      <p>{error.message.split("`").map((text, index) => (index % 2 ? <code key={text}>{text}</code> : text))}</p>
      {error.raw && (
        <details>
          <summary>What it said</summary>
          <pre>{formatIfJson(error.raw)}</pre>
        </details>
      )}
      <div className="card-buttons">
        {children}
        <Button onClick={() => runCommand(command)}>{label}</Button>
      </div>
    </div>
  );
}
