import { Pencil } from "lucide-react";
import { type KeyboardEvent, memo, useState } from "react";
import type { Prompt } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { isComposing } from "../../lib/keys";
import { Chip } from "./Chip";
import { useRetainedState } from "./useRetainedState";

const collapsedLength = 1200;

interface PromptViewProps {
  prompt: Prompt;
  /** The `useRetainedState` key of the unsent edit. */
  stateKey: string;
  /** Resolves to false if the user cancels. */
  resendPrompt?(text: string): Promise<boolean>;
}

/** A user message. It is editable if `resendPrompt` is set. */
export const PromptView = memo(({ prompt, stateKey, resendPrompt }: PromptViewProps) => {
  const [editedText, setEditedText] = useRetainedState<string>(stateKey);
  const [isExpanded, setExpanded] = useState(prompt.text.length <= collapsedLength);

  if (editedText !== null && resendPrompt) {
    const submitEdit = async () => {
      if (editedText.trim() && (await resendPrompt(editedText))) setEditedText(null);
    };
    const onKeyDown = (event: KeyboardEvent) => {
      if (isComposing(event.nativeEvent) || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Enter") submitEdit();
      else setEditedText(null);
    };
    return (
      <div className="prompt editing">
        <textarea
          // biome-ignore lint/a11y/noAutofocus: it is mounted in response to the user's choice to edit
          autoFocus
          dir="auto"
          aria-label="Edit your message"
          rows={3}
          value={editedText}
          onFocus={({ target }) => target.setSelectionRange(editedText.length, editedText.length)}
          onChange={({ target }) => setEditedText(target.value)}
          onKeyDown={onKeyDown}
        />
        <div className="card-buttons">
          <Button kind="primary" onClick={submitEdit}>
            Send
          </Button>
          <Button onClick={() => setEditedText(null)}>Cancel</Button>
        </div>
      </div>
    );
  }
  return (
    <div className="prompt">
      <p dir="auto">{isExpanded ? prompt.text : `${prompt.text.slice(0, collapsedLength)}…`}</p>
      {!isExpanded && (
        <Button kind="quiet" onClick={() => setExpanded(true)}>
          Show all
        </Button>
      )}
      {Boolean(prompt.context?.length) && (
        <div className="chips">
          {prompt.context?.map((item, index) => (
            <Chip key={index} item={item} />
          ))}
        </div>
      )}
      {resendPrompt && (
        <div className="actions">
          <IconButton icon={Pencil} label="Edit this message" onClick={() => setEditedText(prompt.text)} />
        </div>
      )}
    </div>
  );
});
