import { useState } from "react";
import { api } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal } from "../../components/modal";
import { formatError } from "../../components/toast";
import { ErrorMessage, StatusMessage } from "./parts";
import { useRequest } from "./useRequest";

const sourceDescriptions: Record<string, string> = {
  "": "No key is stored.",
  keychain: "A key is in the keychain.",
  ANTHROPIC_API_KEY: "ANTHROPIC_API_KEY is set, and wins over a key in the keychain.",
};

export function ApiKeyDialog() {
  const { value: source, errorMessage, refetch } = useRequest(api.GetKeySource);
  const [key, setKey] = useState("");
  const [submitError, setSubmitError] = useState("");

  async function applyKeyChange(request: Promise<void>) {
    setKey("");
    try {
      await request;
      setSubmitError("");
      refetch();
      await api.RestartCLI();
    } catch (error) {
      setSubmitError(formatError(error));
    }
  }

  return (
    <Dialog title="Anthropic API key" onClose={closeModal}>
      <p>Chat models marked “API key” are billed to it. It is kept in the system's keychain, and never shown again.</p>
      <form
        className="inline-form"
        onSubmit={(event) => {
          event.preventDefault();
          applyKeyChange(api.StoreKey(key));
        }}
      >
        <input
          className="field"
          type="password"
          data-autofocus
          autoComplete="off"
          aria-label="API key"
          placeholder="sk-ant-…"
          value={key}
          onChange={(event) => setKey(event.target.value)}
        />
        <Button kind="primary" type="submit" disabled={!key}>
          Store
        </Button>
        {source === "keychain" && <Button onClick={() => applyKeyChange(api.DeleteKey())}>Remove</Button>}
      </form>
      <StatusMessage>
        {source === undefined ? "Asking the keychain…" : (sourceDescriptions[source] ?? source)}
      </StatusMessage>
      <ErrorMessage>{submitError || errorMessage}</ErrorMessage>
    </Dialog>
  );
}
