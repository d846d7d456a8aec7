// Actions on a selection. The chat model's answer arrives as a tracked change.

import { create } from "zustand";
import { api, copyText } from "../../bridge";
import { showModal, showPrompt } from "../../components/modal";
import { formatError, showError, showToast } from "../../components/toast";
import { saveAllDocuments } from "../../documents/documentStore";
import type { Command } from "../../workspace/commands";
import { filterItems, Picker } from "../../workspace/Picker";
import { sendWithConsent } from "../../workspace/privatePaths";
import { shortcuts } from "./bubble";
import type { Tracker } from "./tracker";

/** The request in progress, if any. */
export const useRewording = create<{ request?: { path: string; instruction: string } }>(() => ({}));

async function rewordSelection({ view, path }: Tracker, instruction: string) {
  const { state } = view;
  const { from, to } = state.selection.main;
  const parts = { before: state.sliceDoc(0, from), selected: state.sliceDoc(from, to), after: state.sliceDoc(to) };
  const request = { path, instruction, ...parts };
  view.focus();
  useRewording.setState({ request });
  try {
    await saveAllDocuments();
    const result = await sendWithConsent(path, (isConfirmed) =>
      api.RewordSelection({ ...request, private: isConfirmed }),
    );
    if (!result) return;
    const { text, error_message: errorMessage } = result;
    const action = { label: "Copy the answer", run: () => copyText(text) };
    if (errorMessage) showToast(`${formatError(errorMessage)}.`, { isError: true, action });
    else if (text === parts.selected.trim()) showToast("The model left the selection as it is.");
  } catch (error) {
    showError(error);
  } finally {
    useRewording.setState((current) => (current.request === request ? {} : current), true);
  }
}

function getRewordActions(tracker: Tracker) {
  const createRewordHandler = (instruction: string) => () => rewordSelection(tracker, instruction);
  const promptForLanguage = () =>
    showPrompt({
      title: "Translate the selection",
      field: { label: "Into which language?" },
      action: "Translate",
      run: (language) => language.trim() || Promise.reject("Name a language."),
      onClosed: (language) => rewordSelection(tracker, `Translate this into ${language}.`),
    });
  return [
    {
      id: "reword-clearer",
      label: "Rewrite",
      run: createRewordHandler("Rewrite this so that it reads clearly. Keep its meaning."),
    },
    { id: "reword-shorter", label: "Shorten", run: createRewordHandler("Shorten this. Keep every fact.") },
    {
      id: "reword-proofread",
      label: "Proofread",
      run: createRewordHandler("Correct the spelling and grammar, and nothing else."),
    },
    { id: "reword-translate", label: "Translate", run: promptForLanguage },
  ];
}

function showRewordPicker(tracker: Tracker) {
  const findActions = async (query: string) => {
    const customAction = {
      id: "own",
      label: query,
      detail: "In your own words",
      run: () => rewordSelection(tracker, query),
    };
    return [...filterItems(getRewordActions(tracker), query), ...(query.trim() ? [customAction] : [])];
  };
  const footer = "Only the selection is sent. The answer arrives as a change that you can revert.";
  showModal(
    <Picker title="What should be done to the selection?" findItems={findActions} emptyMessage="" footer={footer} />,
  );
}

export function getRewordCommands(tracker: Tracker): Command[] {
  const hasEditableSelection = () => !tracker.view.state.selection.main.empty && !tracker.view.state.readOnly;
  return [
    {
      id: "reword",
      title: "Change the selection with Claude",
      key: shortcuts.reword,
      when: hasEditableSelection,
      run: () => showRewordPicker(tracker),
    },
    ...getRewordActions(tracker).map(({ id, label, run }) => ({
      id,
      title: `${label} the selection`,
      when: hasEditableSelection,
      run,
    })),
  ];
}
