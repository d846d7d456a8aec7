import { type SubmitEvent, useState } from "react";
import { api, type Grant, type GrantKind, type GrantScope } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal, showModal } from "../../components/modal";
import { formatError } from "../../components/toast";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { describeGrants, grantScopes, scopeLabels } from "./grants";
import { usePanelStore } from "./panelStore";

export const grantsTitle = "Allowed without asking";

export const showGrants = (id: string) => showModal(<GrantsDialog id={id} />);

/** Lists, adds and revokes the grants of the conversation `id` and of its vault. */
function GrantsDialog({ id }: { id: string }) {
  const [revision, setRevision] = useState(0);
  const vaultGrants = useVaultQuery(String(revision), api.ListVaultGrants);
  const conversationGrants = usePanelStore(({ states }) => states[id]?.grants);
  const grantsByScope = { conversation: conversationGrants ?? [], vault: vaultGrants.value ?? [] };
  const scopes = grantScopes.filter((scope) => grantsByScope[scope].length > 0);
  const refreshGrants = () => setRevision((current) => current + 1);
  const revokeGrant = (scope: GrantScope, grant: Grant) => api.RevokeGrant(id, scope, grant).then(refreshGrants);
  return (
    <Dialog wide title={grantsTitle} onClose={closeModal}>
      {scopes.length === 0 && vaultGrants.key && <p className="muted">Nothing beyond what the mode allows.</p>}
      {scopes.map((scope) => (
        <section key={scope} className="grants" aria-label={scopeLabels[scope]}>
          <h3>{scopeLabels[scope]}</h3>
          {grantsByScope[scope].map((grant) => (
            <div key={`${grant.kind}:${grant.value}`} className="dialog-row">
              <span>{describeGrants([grant])}</span>
              <Button aria-label={`Ask again for ${grant.value}`} onClick={() => revokeGrant(scope, grant)}>
                Ask again
              </Button>
            </div>
          ))}
        </section>
      ))}
      {vaultGrants.errorMessage && <p className="error-message">{vaultGrants.errorMessage}</p>}
      <GrantForm addGrant={(scope, text) => api.AddGrant(id, scope, text).then(refreshGrants)} />
    </Dialog>
  );
}

const kindOptions = {
  read: { label: "Reading an outside folder", placeholder: "~/Documents/Papers" },
  edit: { label: "Changes in a folder", placeholder: "Inbox" },
  command: { label: "Commands that start with", placeholder: "pandoc" },
  domain: { label: "Pages from a site", placeholder: "en.wikipedia.org" },
} satisfies Partial<Record<GrantKind, unknown>>;

type FormKind = keyof typeof kindOptions;

function GrantForm({ addGrant }: { addGrant(scope: GrantScope, text: string): Promise<void> }) {
  const [kind, setKind] = useState<FormKind>("read");
  const [value, setValue] = useState("");
  const [scope, setScope] = useState<GrantScope>("conversation");
  const [errorMessage, setErrorMessage] = useState("");

  async function submitForm(event: SubmitEvent) {
    event.preventDefault();
    try {
      await addGrant(scope, `${kind}:${value.trim()}`);
      setValue("");
    } catch (error) {
      setErrorMessage(formatError(error));
    }
  }
  async function chooseDirectory() {
    setValue((await api.ChooseDirectory()) || value);
    setErrorMessage("");
  }
  return (
    <form className="grants grant-form" onSubmit={submitForm} onChange={() => setErrorMessage("")}>
      <h3>Allow more</h3>
      <select
        className="field"
        aria-label="What to allow"
        value={kind}
        onChange={({ target }) => setKind(target.value as FormKind)}
      >
        {Object.entries(kindOptions).map(([option, { label }]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
      </select>
      <div>
        <input
          className="field"
          data-autofocus
          spellCheck={false}
          aria-label={kindOptions[kind].label}
          aria-invalid={errorMessage !== ""}
          placeholder={kindOptions[kind].placeholder}
          value={value}
          onChange={({ target }) => setValue(target.value)}
        />
        {kind === "read" && <Button onClick={chooseDirectory}>Choose…</Button>}
      </div>
      <select
        className="field"
        aria-label="For how long"
        value={scope}
        onChange={({ target }) => setScope(target.value as GrantScope)}
      >
        {grantScopes.map((option) => (
          <option key={option} value={option}>
            {scopeLabels[option]}
          </option>
        ))}
      </select>
      <Button kind="primary" type="submit" disabled={!value.trim()}>
        Allow
      </Button>
      {errorMessage && (
        <p className="error-message" role="alert">
          {errorMessage}
        </p>
      )}
    </form>
  );
}
