import { CircleCheck, CircleHelp, TriangleAlert } from "lucide-react";
import type { Check } from "../../bridge";
import { Button } from "../../components/Button";
import { runCommand } from "../../workspace/commands";

const icons = { ok: CircleCheck, failed: TriangleAlert, unknown: CircleHelp };

const titles: Record<string, string> = {
  "cli path": "Claude Code",
  "cli version": "Version",
  "sign-in": "Sign-in",
  "data folder": "Data folder",
  vault: "Vault",
  watcher: "Watcher",
  sandbox: "Sandbox",
};

/** The command that fixes a failed check, by the prefix of the check's name. */
const recoveryActions: [prefix: string, label: string, command: string][] = [
  ["cli ", "Set up…", "choose-cli"],
  ["sign-in", "Sign in…", "sign-in"],
  ["claude-cli:", "Sign in…", "sign-in"],
  ["anthropic:", "API key…", "api-key"],
];

/** Lists `checks`. No button is offered for `currentCommand`, whose dialog is already open. */
export function CheckList({ checks, currentCommand }: { checks: Check[] | null; currentCommand?: string }) {
  return (
    <ul className="checks">
      {checks?.map(({ name, status, detail }) => {
        const Icon = icons[status];
        const [, label, command] = recoveryActions.find(([prefix]) => name.startsWith(prefix)) ?? [];
        return (
          <li key={name} data-status={status}>
            <Icon role="img" aria-label={status} />
            <div>
              <b>{titles[name] ?? name}</b>
              <p>{detail.split("`").map((text, index) => (index % 2 ? <code key={text}>{text}</code> : text))}</p>
            </div>
            {status === "failed" && command && command !== currentCommand && (
              <Button onClick={() => runCommand(command)}>{label}</Button>
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function ErrorMessage({ children }: { children?: string }) {
  if (!children) return null;
  return (
    <p className="error-message" role="alert">
      {children}
    </p>
  );
}

export function StatusMessage({ children }: { children: string }) {
  return (
    <p className="muted" role="status">
      {children}
    </p>
  );
}
