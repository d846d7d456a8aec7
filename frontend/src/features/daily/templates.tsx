import { api } from "../../bridge";
import { Button } from "../../components/Button";
import { showModal, showPrompt } from "../../components/modal";
import { showError } from "../../components/toast";
import { getDirectory, getDisplayName, joinPath } from "../../lib/paths";
import { runCommand } from "../../workspace/commands";

import { Picker } from "../../workspace/Picker";
import { findPaneView, getActivePath, getFocusedPane, openFile } from "../../workspace/workspace";

function pickTemplate(title: string, onPick: (templatePath: string) => Promise<void>) {
  async function findItems(query: string) {
    const words = query.toLowerCase().split(/\s+/);
    const paths = (await api.ListTemplates()) ?? [];
    return paths
      .filter((path) => words.every((word) => getDisplayName(path).toLowerCase().includes(word)))
      .map((path) => ({
        id: path,
        label: getDisplayName(path),
        detail: getDirectory(path),
        run: () => onPick(path).catch(showError),
      }));
  }
  const footer = (
    <Button kind="quiet" onClick={() => runCommand("note-settings")}>
      Choose the templates' folder…
    </Button>
  );
  showModal(<Picker title={title} findItems={findItems} emptyMessage="No template matches." footer={footer} />);
}

/** Puts the template's body at the caret of the focused note, and merges its properties, as one undo step. */
export async function insertTemplate(templatePath: string): Promise<void> {
  const view = findPaneView(getFocusedPane());
  if (!view || view.state.readOnly) return;
  const { doc } = view.state;
  const insertion = await api.PlanTemplateInsertion(view.path, doc.toString(), templatePath);
  if (view.state.doc !== doc) return insertTemplate(templatePath);
  const { old_frontmatter: oldHead, new_frontmatter: newHead, body } = insertion;
  // A selection is not replaced: inserting a template removes no text.
  const offset = Math.max(view.state.selection.main.to, oldHead.length);
  const headChange = oldHead === newHead ? [] : { from: 0, to: oldHead.length, insert: newHead };
  view.dispatch({
    changes: [headChange, { from: offset, insert: body }],
    selection: { anchor: offset + newHead.length - oldHead.length + body.length },
    filter: false,
    scrollIntoView: true,
    userEvent: "input.paste",
  });
  runCommand("focus-note");
}

export const promptToInsertTemplate = () => pickTemplate("Insert a template", insertTemplate);

export function promptForNoteFromTemplate() {
  pickTemplate("New note from a template", async (templatePath) => {
    const directory = await api.GetNewNoteDirectory(getActivePath() ?? "");
    showPrompt({
      title: `New note from “${getDisplayName(templatePath)}”${directory && ` in ${directory}`}`,
      field: { label: "Name" },
      action: "Create",
      run: (name) => api.CreateNoteFromTemplate(joinPath(directory, name.trim()), templatePath),
      onClosed: ({ path }) => openFile(path, { newTab: true, focus: true, line: Number.MAX_SAFE_INTEGER }),
    });
  });
}
