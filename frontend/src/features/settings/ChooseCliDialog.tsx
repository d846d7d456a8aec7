import { type FormEvent, useState } from "react";
import { api } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal } from "../../components/modal";
import { formatError } from "../../components/toast";
import { changeSettings, usePreferences } from "../../workspace/preferences";
import { CheckList, ErrorMessage, StatusMessage } from "./parts";
import { useRequest } from "./useRequest";

/** The first-run dialog: checks that Claude Code is installed, recent enough and signed in. */
export function ChooseCliDialog() {
  const { value: checkup, errorMessage, refetch } = useRequest(api.CheckCLI);
  const [path, setPath] = useState(usePreferences.getState().settings?.claude_path ?? "");
  const [submitError, setSubmitError] = useState("");

  async function submitPath(event: FormEvent) {
    event.preventDefault();
    try {
      await api.SetCLIPath(path);
      await changeSettings({});
      setSubmitError("");
      refetch();
    } catch (error) {
      setSubmitError(formatError(error));
    }
  }

  function recheckCli() {
    refetch();
    return api.RestartCLI();
  }

  return (
    <Dialog title="Set up Claude Code" onClose={closeModal} wide>
      <p>The agent and the chat run on Claude Code, with your own subscription. Your notes work without it.</p>
      {!checkup && !errorMessage && <StatusMessage>Looking for it…</StatusMessage>}
      {checkup && <CheckList checks={checkup.checks} currentCommand="choose-cli" />}
      <ErrorMessage>{errorMessage}</ErrorMessage>
      <form className="inline-form" onSubmit={submitPath}>
        <input
          className="field"
          data-autofocus
          aria-label="The full path of claude"
          placeholder="The full path of claude, or empty to look for it"
          spellCheck={false}
          value={path}
          onChange={(event) => setPath(event.target.value)}
        />
        <Button type="submit">Use this path</Button>
      </form>
      <ErrorMessage>{submitError}</ErrorMessage>
      <div className="dialog-actions">
        <Button onClick={recheckCli}>Look again</Button>
        <Button kind={checkup?.ok ? "primary" : "plain"} onClick={closeModal}>
          {checkup?.ok ? "Done" : "Later"}
        </Button>
      </div>
    </Dialog>
  );
}
