import { useState } from "react";
import type { BatchPreview, BatchRequest, BatchResult } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal, showModal } from "../../components/modal";
import { formatError } from "../../components/toast";
import { getDirectory, getDisplayName } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import { useVaultQuery } from "../useVaultQuery";
import { applyBatch, previewBatch } from "./batchActions";
import "./batchDialog.css";

interface BatchField<Name extends string> {
  name: Name;
  label: string;
  value?: string;
  placeholder?: string;
  /** Makes the field a choice. The first option is the default. */
  options?: [value: string, label: string][];
  isHidden?(values: Record<Name, string>): boolean;
}

interface BatchDialogProps<Name extends string> {
  title: string;
  text?: string;
  fields: BatchField<Name>[];
  /** The field that has the focus at first. */
  focus: NoInfer<Name>;
  /** The label of the submit button. */
  action: string;
  /** Returns null while the values are incomplete. */
  buildRequest(values: Record<Name, string>): BatchRequest | null;
  describeResult(result: BatchResult, values: Record<Name, string>): string;
  /** Runs once the request is applied and the dialog has closed. */
  onApplied?(request: BatchRequest): void;
}

/** Shows a form for one change to many files, which lists the files that its current values would change. */
export function showBatchDialog<Name extends string>(props: BatchDialogProps<Name>) {
  showModal(<BatchDialog {...props} />);
}

function BatchDialog<Name extends string>(props: BatchDialogProps<Name>) {
  const { title, text, fields, focus, action, buildRequest, describeResult, onApplied } = props;
  const [values, setValues] = useState(() => {
    const entries = fields.map(({ name, value, options }) => [name, value ?? options?.[0]?.[0] ?? ""]);
    return Object.fromEntries(entries) as Record<Name, string>;
  });
  const [isSubmitting, setIsSubmitting] = useState(false);
  const [submitError, setSubmitError] = useState("");
  const request = buildRequest(values);
  const preview = useVaultQuery(JSON.stringify(request), async () =>
    request && !isSubmitting ? previewBatch(request) : undefined,
  );
  const errorMessage = request && !isSubmitting && (submitError || preview.errorMessage);

  async function submitForm() {
    if (!request || isSubmitting) return;
    setIsSubmitting(true);
    try {
      await applyBatch(request, (result) => describeResult(result, values));
      closeModal();
      onApplied?.(request);
    } catch (error) {
      setSubmitError(formatError(error));
      setIsSubmitting(false);
    }
  }

  function renderField({ name, label, placeholder, options }: BatchField<Name>) {
    const controlProps = {
      className: "field",
      "data-autofocus": name === focus || undefined,
      value: values[name],
      onChange({ target }: { target: { value: string } }) {
        setValues({ ...values, [name]: target.value });
        setSubmitError("");
      },
    };
    return (
      // biome-ignore lint/a11y/noLabelWithoutControl: each branch is a control
      <label key={name}>
        <span>{label}</span>
        {options ? (
          <select {...controlProps}>
            {options.map(([value, optionLabel]) => (
              <option key={value} value={value}>
                {optionLabel}
              </option>
            ))}
          </select>
        ) : (
          <input
            {...controlProps}
            dir="auto"
            spellCheck={false}
            placeholder={placeholder}
            onFocus={(event) => event.target.select()}
          />
        )}
      </label>
    );
  }

  return (
    <Dialog title={title} onClose={closeModal}>
      {text && <p className="muted">{text}</p>}
      <form
        className="batch-form"
        onSubmit={(event) => {
          event.preventDefault();
          submitForm();
        }}
      >
        {fields.filter(({ isHidden }) => !isHidden?.(values)).map(renderField)}
        <div className="batch-preview" aria-live="polite">
          {isSubmitting && <p className="muted">Changing the files…</p>}
          {errorMessage && <p className="error-message">{errorMessage}</p>}
          {request && !isSubmitting && !errorMessage && preview.value && <PreviewList preview={preview.value} />}
        </div>
        <div className="dialog-actions">
          <Button onClick={closeModal}>Cancel</Button>
          <Button kind="primary" type="submit" disabled={!request}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

function PreviewList({ preview: { file_count: fileCount, paths } }: { preview: BatchPreview }) {
  const unlistedCount = fileCount - (paths?.length ?? 0);
  return (
    <>
      <p>{fileCount === 0 ? "No file would change." : `Changes ${formatCount(fileCount, "file")}`}</p>
      <ul>
        {paths?.map((path) => (
          <li key={path}>
            <bdi className="truncate">{getDisplayName(path)}</bdi>
            <bdi className="truncate item-detail">{getDirectory(path)}</bdi>
          </li>
        ))}
        {unlistedCount > 0 && <li className="muted">and {unlistedCount.toLocaleString("en")} more</li>}
      </ul>
    </>
  );
}
