// A vault's own Claude Code settings have no effect until the user has reviewed and trusted them.

import { ShieldQuestion } from "lucide-react";
import { useEffect } from "react";
import { create } from "zustand";
import { api, type Trust } from "../../bridge";
import { Button } from "../../components/Button";
import { showError, showToast } from "../../components/toast";

const useTrust = create<{ trust?: Trust; isReviewing: boolean }>(() => ({ isReviewing: false }));

const refreshTrust = () => api.GetVaultTrust().then((trust) => useTrust.setState({ trust }), showError);

export async function reviewTrust() {
  await refreshTrust();
  if (useTrust.getState().trust?.fingerprint) useTrust.setState({ isReviewing: true });
  else showToast("This vault has no Claude Code settings of its own.");
}

/**
 * Rendered while a decision is pending. Dot-directories are not watched, so it refetches when a turn starts or ends.
 */
export function TrustCard({ running }: { running: boolean }) {
  const { trust, isReviewing } = useTrust();
  useEffect(() => void refreshTrust(), [running]);
  if (!trust?.fingerprint || (trust.decided && !isReviewing)) return null;

  const setVaultTrust = async (trusted: boolean) => {
    await api.SetVaultTrust(trust.fingerprint, trusted);
    useTrust.setState({ isReviewing: false });
    await refreshTrust();
  };
  return (
    <section className="card attention trust" aria-label="Trust this vault?">
      <h3>
        <ShieldQuestion /> Trust this vault's own settings?
      </h3>
      <p>
        They are {trust.trusted ? "on" : "off"}. Trusted, they can run programs on your computer without asking. If they
        change, they go off again.
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre className="ask-subject" tabIndex={0}>
        {trust.effects?.join("\n") || "They hold nothing that Sidenote recognises."}
      </pre>
      <div className="card-buttons">
        <Button onClick={() => setVaultTrust(false)}>{trust.trusted ? "Turn them off" : "Leave them off"}</Button>
        <Button onClick={() => setVaultTrust(true)}>Trust them</Button>
      </div>
    </section>
  );
}
