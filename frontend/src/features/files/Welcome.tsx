import { Folder, FolderOpen, NotebookPen, X } from "lucide-react";
import { useEffect, useState } from "react";
import { api } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { formatError } from "../../components/toast";
import { useCommand } from "../../workspace/commands";
import { changeSettings, usePreferences } from "../../workspace/preferences";
import { chooseVault, getVaultName, openVault } from "../../workspace/session";

/** The view when no vault is open. `problem` is the error from opening the last one. */
export function Welcome(props: { problem?: string }) {
  const recentRoots = usePreferences(({ settings }) => settings?.recent) ?? [];
  const [error, setError] = useState<unknown>(props.problem);
  const chooseDirectory = () => chooseVault().catch(setError);
  useCommand({ id: "open-vault", title: "Open a folder", key: "Mod+O", run: chooseDirectory });
  useEffect(() => void requestAnimationFrame(() => performance.mark("usable")), []);

  return (
    <main className="welcome">
      <NotebookPen />
      <h1>Sidenote</h1>
      <p>
        Open a folder of Markdown notes to work on it with Claude Code. An Obsidian or Tolaria vault opens as it is, and
        an empty folder starts a new one.
      </p>
      <div className="empty-actions">
        <Button kind="primary" autoFocus onClick={chooseDirectory}>
          <FolderOpen /> Open a folder
        </Button>
        <Button onClick={() => api.PrepareSampleVault().then(openVault).catch(setError)}>Try the sample vault</Button>
      </div>
      {error !== undefined && (
        <p className="error-message" role="alert">
          {formatError(error)}
        </p>
      )}
      {recentRoots.length > 0 && (
        <section aria-label="Recent vaults">
          <h2>Recent</h2>
          {recentRoots.map((root) => (
            <div key={root} className="recent">
              <button type="button" className="row" title={root} onClick={() => openVault(root).catch(setError)}>
                <Folder />
                <bdi className="truncate">{getVaultName(root)}</bdi>
                <bdi className="truncate item-detail">{root}</bdi>
              </button>
              <IconButton
                icon={X}
                label={`Forget ${getVaultName(root)}`}
                onClick={() =>
                  changeSettings({ recent: recentRoots.filter((other) => other !== root) }).catch(setError)
                }
              />
            </div>
          ))}
        </section>
      )}
    </main>
  );
}
