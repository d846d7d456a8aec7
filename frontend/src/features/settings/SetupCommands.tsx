import { closeModal, showModal } from "../../components/modal";
import { useCommands } from "../../workspace/commands";
import { ApiKeyDialog } from "./ApiKeyDialog";
import { ChooseCliDialog } from "./ChooseCliDialog";
import { DoctorDialog } from "./DoctorDialog";
import { UsageDialog } from "./UsageDialog";
import { usePrivateCommands } from "./usePrivateCommands";

/** Registers the set-up commands, and renders nothing. `startSignIn` runs the CLI's interactive sign-in. */
export function SetupCommands({ startSignIn }: { startSignIn(): void }) {
  function signIn() {
    closeModal();
    startSignIn();
  }
  usePrivateCommands();
  useCommands([
    { id: "doctor", title: "Check the set-up", run: () => showModal(<DoctorDialog />) },
    { id: "usage", title: "Usage and nominal cost", run: () => showModal(<UsageDialog />) },
    { id: "choose-cli", title: "Set up Claude Code", run: () => showModal(<ChooseCliDialog />) },
    { id: "sign-in", title: "Sign in to Claude Code", run: signIn },
    { id: "api-key", title: "Anthropic API key", run: () => showModal(<ApiKeyDialog />) },
  ]);
  return null;
}
