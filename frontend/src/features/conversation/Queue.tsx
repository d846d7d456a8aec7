import { Clock, Pencil, X } from "lucide-react";
import { api, type State } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { saveAllDocuments } from "../../documents/documentStore";
import { focusComposer } from "./Composer";
import { restoreToDraft } from "./panelStore";

/** The queued messages. After a failure or a restart the queue is paused until the user resumes it. */
export function Queue({ state }: { state: State }) {
  async function editMessage(queuedId: number) {
    restoreToDraft(state.kind, [await api.RemoveQueuedMessage(state.id, queuedId)]);
    focusComposer();
  }
  async function resumeQueue() {
    focusComposer();
    await saveAllDocuments();
    await api.ResumeQueue(state.id);
  }
  if (!state.queue?.length) return null;
  return (
    <>
      {!state.running && (
        <p className="queue-paused" role="status">
          <span>Paused: not sent yet.</span>
          <Button onClick={resumeQueue}>Resume</Button>
        </p>
      )}
      <ol className="queue" aria-label="Waiting messages">
        {state.queue.map(({ id, text }) => (
          <li key={id}>
            <Clock />
            <bdi className="truncate">{text.slice(0, 200)}</bdi>
            <IconButton icon={Pencil} label="Edit this waiting message" onClick={() => editMessage(id)} />
            <IconButton
              icon={X}
              label="Remove this waiting message"
              onClick={() => api.RemoveQueuedMessage(state.id, id).then(focusComposer)}
            />
          </li>
        ))}
      </ol>
    </>
  );
}
