import { FileText, Folder, X } from "lucide-react";
import { type FormEvent, useState } from "react";
import { Button, IconButton } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal } from "../../components/modal";
import { formatError } from "../../components/toast";
import { privacyLimits, setPrivate, usePrivatePaths } from "../../workspace/privatePaths";
import { ErrorMessage } from "./parts";

/** Lists the vault's private paths, with controls that add and remove one. */
export function PrivatePathList() {
  const { paths, errorMessage: loadError } = usePrivatePaths();
  const [newPath, setNewPath] = useState("");
  const [changeError, setChangeError] = useState("");

  async function changePath(path: string, isPrivate: boolean) {
    try {
      await setPrivate(path, isPrivate);
      setChangeError("");
      if (isPrivate) setNewPath("");
    } catch (error) {
      setChangeError(formatError(error));
    }
  }

  function submitPath(event: FormEvent) {
    event.preventDefault();
    changePath(newPath.trim(), true);
  }

  return (
    <section className="private-paths" aria-label="Private paths">
      <p className="muted">No model can read, search or change these. {privacyLimits}</p>
      <ul>
        {paths.map(({ path, is_directory: isDirectory, is_missing: isMissing, vault }) => (
          <li key={path}>
            {isDirectory ? <Folder /> : <FileText />}
            <bdi className="truncate" title={path}>
              {path || "The whole vault"}
            </bdi>
            {isMissing && <em className="missing">Gone. If it was renamed, hide it again</em>}
            {vault ? (
              <em title={vault}>Set in another vault</em>
            ) : (
              <IconButton
                icon={X}
                label={`Show ${path} to the agent`}
                // The second click of a double click would land on the next path's button.
                onClick={(event) => event.detail <= 1 && changePath(path, false)}
              />
            )}
          </li>
        ))}
      </ul>
      <form className="inline-form" onSubmit={submitPath}>
        <input
          className="field"
          dir="auto"
          aria-label="A note or a folder to hide"
          placeholder="A note or a folder, such as Journal"
          spellCheck={false}
          value={newPath}
          onChange={(event) => setNewPath(event.target.value)}
        />
        <Button type="submit" disabled={!newPath.trim()}>
          Hide
        </Button>
      </form>
      <ErrorMessage>{changeError || loadError}</ErrorMessage>
    </section>
  );
}

export function PrivatePathsDialog() {
  return (
    <Dialog title="Hidden from the agent" onClose={closeModal} wide>
      <PrivatePathList />
    </Dialog>
  );
}
