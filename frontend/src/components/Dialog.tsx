import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { IconButton } from "./Button";

interface DialogProps {
  title: string;
  onClose(): void;
  wide?: boolean;
  /** Omits the heading and the padding. */
  bare?: boolean;
  children: ReactNode;
}

/**
 * A modal dialog, open for as long as it is mounted. Focus starts on the element marked
 * `data-autofocus`, and returns to the previous element on close. Put buttons in a `.dialog-actions` row.
 */
export function Dialog({ title, onClose, wide, bare, children }: DialogProps) {
  const dialogRef = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = dialogRef.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => {
      dialog?.close();
      // WebKit treats the page as inert until its next style update, and would refuse to focus a new element.
      document.body.getBoundingClientRect();
    };
  }, []);

  return (
    <dialog
      ref={dialogRef}
      className={wide ? "dialog wide" : "dialog"}
      aria-label={title}
      onCancel={(event) => {
        event.preventDefault();
        onClose();
      }}
      // Esc only closes the dialog. If it propagated, it could stop the agent.
      onKeyDown={(event) => event.key === "Escape" && event.stopPropagation()}
      onMouseDown={(event) => event.target === dialogRef.current && onClose()}
    >
      {bare ? (
        children
      ) : (
        <>
          <header className="dialog-header">
            <h2>{title}</h2>
            <IconButton icon={X} label="Close" onClick={onClose} />
          </header>
          <div className="dialog-body">{children}</div>
        </>
      )}
    </dialog>
  );
}
