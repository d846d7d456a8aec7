import { api, type Turn, type UndoneFile } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal } from "../../components/modal";
import { WordDiff } from "../../components/WordDiff";
import { isNote } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { showHistory } from "./History";
import { formatFileCount } from "./labels";

interface ConflictDialogProps {
  turn: Turn;
  redo: boolean;
  conflicts: (UndoneFile & { file?: number })[];
  /** The number of files that were undone or redone without a conflict. */
  succeededCount: number;
}

const maxComparedFiles = 20;

/** Lists the files that an undo or a redo skipped, with the current and the target text of each. */
export function ConflictDialog({ turn, redo, conflicts, succeededCount }: ConflictDialogProps) {
  return (
    <Dialog title={`${formatFileCount(conflicts)} left alone`} onClose={closeModal} wide>
      {succeededCount > 0 && (
        <p>
          The changes to {formatCount(succeededCount, "other file")} were {redo ? "redone" : "undone"}.
        </p>
      )}
      {conflicts.map(({ path, reason, file }, index) => (
        <section key={`${file} ${path}`} className="undo-conflict" aria-label={path}>
          <p>
            <b>{path}</b>: {reason}.
          </p>
          {file && isNote(path) && index < maxComparedFiles ? (
            <ConflictComparison turn={turn} redo={redo} path={path} file={file} />
          ) : null}
        </section>
      ))}
      <div className="dialog-actions">
        <Button kind="primary" data-autofocus onClick={closeModal}>
          Close
        </Button>
      </div>
    </Dialog>
  );
}

function ConflictComparison({
  turn,
  redo,
  path,
  file,
}: Pick<ConflictDialogProps, "turn" | "redo"> & { path: string; file: number }) {
  const { value: sides, errorMessage } = useVaultQuery(String(file), () => api.GetUndoConflict(turn, redo, file));
  if (!sides || sides.current === sides.target) return <p className="error-message">{errorMessage}</p>;
  const diff = <WordDiff before={sides.current} after={sides.target} context={90} />;
  return (
    <>
      <div className="conflict-sides">
        <div className="conflict-current">
          <h3>As it is, and stays</h3>
          {sides.path ? diff : <p className="muted">No such note</p>}
        </div>
        <div className="conflict-target">
          <h3>As the {redo ? "redo" : "undo"} would have it</h3>
          {sides.target ? diff : <p className="muted">No such note, or an empty one</p>}
        </div>
      </div>
      <Button onClick={() => showHistory(sides.path || path, file)}>Show its history</Button>
    </>
  );
}
