/** An error that a Go method returned. Branch on `code`, a backend/errcode value, and never on `message`. */
export class BackendError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Decodes the JSON that desktop.FormatError puts in a rejection. Any other `cause` gets the code "unknown". */
export function decodeBackendError(cause: unknown): BackendError {
  const text = cause instanceof Error ? cause.message : String(cause);
  try {
    const { code, message } = JSON.parse(text);
    if (typeof code === "string" && typeof message === "string") return new BackendError(code, message);
  } catch {
    // Wails's own errors, such as a wrong argument type, are plain text.
  }
  return new BackendError("unknown", text);
}
