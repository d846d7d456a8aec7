import { Fragment, type ReactNode, useEffect, useState } from "react";
import { flushSync } from "react-dom";
import { create } from "zustand";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { formatError } from "./toast";

const useModal = create<{ content: ReactNode; renderKey: number }>(() => ({ content: null, renderKey: 0 }));

/** Displays a Dialog, replacing the one from any earlier call. */
export function showModal(content: ReactNode) {
  // Synchronously, so that the dialog receives the next keystroke.
  flushSync(() => useModal.setState(({ renderKey }) => ({ content, renderKey: renderKey + 1 })));
}

export function closeModal() {
  showModal(null);
}

export function Modal() {
  const { content, renderKey } = useModal();
  return <Fragment key={renderKey}>{content}</Fragment>;
}

/** Resolves with the value that the dialog submits, or with undefined if it is closed or replaced. */
export function showModalForResult<T>(renderDialog: (submit: (value: T) => void) => ReactNode): Promise<T | undefined> {
  return new Promise((resolve) => {
    function PendingDialog() {
      useEffect(() => () => resolve(undefined), []);
      return renderDialog((value) => {
        resolve(value);
        closeModal();
      });
    }
    showModal(<PendingDialog />);
  });
}

interface PromptOptions<T> {
  title: string;
  text?: string;
  /** Adds a text field. */
  field?: { label: string; value?: string };
  /** The label of the submit button. */
  action: string;
  /** Gives the initial focus to Cancel. */
  isDestructive?: boolean;
  /** Performs the action. If it throws, the dialog stays open and displays the error. */
  run(value: string): T | Promise<T>;
  /** Runs once the dialog has closed, so that it can move focus. */
  onClosed?(result: T): void;
}

/** Prompts for a confirmation, or for a line of text. */
export function showPrompt<T>(options: PromptOptions<T>) {
  showModal(<PromptDialog {...options} />);
}

function PromptDialog<T>({ title, text, field, action, isDestructive, run, onClosed }: PromptOptions<T>) {
  const [value, setValue] = useState(field?.value ?? "");
  const [errorMessage, setErrorMessage] = useState("");
  const [isSubmitting, setIsSubmitting] = useState(false);

  async function submitForm() {
    setIsSubmitting(true);
    try {
      const result = await run(value);
      closeModal();
      onClosed?.(result);
    } catch (error) {
      setErrorMessage(formatError(error));
      setIsSubmitting(false);
    }
  }

  return (
    <Dialog title={title} onClose={closeModal}>
      {text && <p>{text}</p>}
      <form
        className="prompt-form"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isSubmitting) submitForm();
        }}
      >
        {field && (
          <input
            className="field"
            dir="auto"
            data-autofocus
            aria-label={field.label}
            aria-invalid={errorMessage !== ""}
            placeholder={field.label}
            spellCheck={false}
            value={value}
            onFocus={(event) => event.target.select()}
            onChange={(event) => {
              setValue(event.target.value);
              setErrorMessage("");
            }}
          />
        )}
        {errorMessage && (
          <p className="error-message" role="alert">
            {errorMessage}
          </p>
        )}
        <div className="dialog-actions">
          <Button data-autofocus={isDestructive || undefined} onClick={closeModal}>
            Cancel
          </Button>
          <Button kind="primary" type="submit" data-autofocus>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
