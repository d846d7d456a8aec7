import { type FormEvent, type ReactNode, useState } from "react";
import { api, type Conventions } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal } from "../../components/modal";
import { formatError } from "../../components/toast";
import { emitVaultChange } from "../../workspace/vaultChanges";
import "./daily.css";

type GroupName = "daily" | "templates" | "files";

/** Edits the settings that apply where the vault has none from Obsidian, and shows those that it has. */
export function NoteSettings({ initial }: { initial: Conventions }) {
  const [conventions, setConventions] = useState(initial);
  const [errorMessage, setErrorMessage] = useState("");

  function bindField<Group extends GroupName>(group: Group, key: keyof Conventions[Group]) {
    return {
      value: String(conventions[group][key]),
      onChange({ target: { value } }: { target: { value: string } }) {
        const isBoolean = typeof conventions[group][key] === "boolean";
        const fields = { ...conventions[group], [key]: isBoolean ? value === "true" : value };
        setConventions({ ...conventions, [group]: fields });
      },
    };
  }

  function renderGroup(group: GroupName, title: string, fields: ReactNode) {
    const isFromObsidian = initial.from_obsidian?.includes(group);
    return (
      <fieldset disabled={isFromObsidian}>
        <legend>
          {title} {isFromObsidian && <small>set in Obsidian</small>}
        </legend>
        {fields}
      </fieldset>
    );
  }

  const renderText = <Group extends GroupName>(label: string, group: Group, key: keyof Conventions[Group]) => (
    <label>
      {label}
      <input className="field" dir="auto" spellCheck={false} {...bindField(group, key)} />
    </label>
  );

  const renderChoice = (label: string, key: keyof Conventions["files"], options: Record<string, string>) => (
    <label>
      {label}
      <select className="field" {...bindField("files", key)}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );

  async function saveSettings(event: FormEvent) {
    event.preventDefault();
    try {
      await api.SaveConventions(conventions);
      emitVaultChange({ paths: [], moves: [], all: false });
      closeModal();
    } catch (error) {
      setErrorMessage(formatError(error));
    }
  }

  return (
    <Dialog title="Daily notes, templates and links" onClose={closeModal}>
      <form className="note-settings" onSubmit={saveSettings}>
        {renderGroup(
          "daily",
          "Daily notes",
          <>
            {renderText("Folder", "daily", "folder")}
            {renderText("Name", "daily", "format")}
            {renderText("Template", "daily", "template")}
          </>,
        )}
        {renderGroup(
          "templates",
          "Templates",
          <>
            {renderText("Folder", "templates", "folder")}
            {renderText("{{date}}", "templates", "dateFormat")}
            {renderText("{{time}}", "templates", "timeFormat")}
          </>,
        )}
        {renderGroup(
          "files",
          "New notes and links",
          <>
            {renderChoice("New notes go", "newFileLocation", {
              current: "Beside the open note",
              root: "At the top of the vault",
              folder: "In one folder",
            })}
            {conventions.files.newFileLocation === "folder" && renderText("Folder", "files", "newFileFolderPath")}
            {renderChoice("Links", "useMarkdownLinks", { false: "[[Wikilinks]]", true: "[Markdown](links.md)" })}
            {renderChoice("Their paths", "newLinkFormat", {
              shortest: "As short as possible",
              relative: "Relative to the note",
              absolute: "From the top of the vault",
            })}
          </>,
        )}
        {errorMessage && (
          <p className="error-message" role="alert">
            {errorMessage}
          </p>
        )}
        <div className="dialog-actions">
          <Button onClick={closeModal}>Cancel</Button>
          <Button kind="primary" type="submit">
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
