import { Folder, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { EmptyState } from "../../components/EmptyState";
import { closeModal } from "../../components/modal";
import { formatError } from "../../components/toast";
import { getDirectory, getDisplayName } from "../../lib/paths";
import { FileIcon } from "../../workspace/icons";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { restoreFile } from "./fileActions";

const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function TrashDialog() {
  const { key, value: entries, errorMessage } = useVaultQuery("trash", api.ListTrash);
  const [restoreError, setRestoreError] = useState("");
  return (
    <Dialog title="Trash" onClose={closeModal}>
      {(errorMessage || restoreError) && (
        <p className="error-message" role="alert">
          {errorMessage || restoreError}
        </p>
      )}
      {key && !errorMessage && !entries?.length && (
        <EmptyState icon={Trash2} title="The trash is empty">
          What you delete waits in the vault's .trash folder until you empty that yourself.
        </EmptyState>
      )}
      <ul className="trash">
        {entries?.map(({ path, original, is_directory: isDirectory, time }) => (
          <li key={path} title={original}>
            {isDirectory ? <Folder /> : <FileIcon path={original} />}
            <bdi className="truncate">{getDisplayName(original)}</bdi>
            <bdi className="truncate item-detail">{getDirectory(original)}</bdi>
            <time className="item-detail" dateTime={time} style={{ flex: "none" }}>
              {timeFormat.format(new Date(time))}
            </time>
            <Button
              aria-label={`Restore ${getDisplayName(original)}`}
              onClick={() => restoreFile(path).then(closeModal, (error) => setRestoreError(formatError(error)))}
            >
              Restore
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
