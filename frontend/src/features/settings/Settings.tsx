import { type ReactNode, useId, useState } from "react";
import type { Settings as Values } from "../../bridge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { closeModal, showModal } from "../../components/modal";
import { formatError } from "../../components/toast";
import { getAvailableCommands, runCommand, useCommands } from "../../workspace/commands";
import { changeSettings, usePreferences } from "../../workspace/preferences";
import { useWorkspace } from "../../workspace/workspace";
import { PrivatePathList } from "./PrivatePathList";
import { ErrorMessage } from "./parts";
import "./setup.css";

const minTextSize = 10;
const maxTextSize = 32;

export function useSettingsCommands() {
  const textSize = usePreferences(({ settings }) => settings?.text_size ?? 16);
  const theme = usePreferences((preferences) => preferences.theme);
  const oppositeTheme = theme === "dark" ? "light" : "dark";
  const createResizeHandler = (step: number) => () =>
    changeSettings({ text_size: Math.min(Math.max(textSize + step, minTextSize), maxTextSize) });
  useCommands([
    { id: "settings", title: "Settings", key: "Mod+,", run: () => showModal(<SettingsDialog />) },
    { id: "theme", title: `Use the ${oppositeTheme} theme`, run: () => changeSettings({ theme: oppositeTheme }) },
    { id: "larger-text", title: "Larger text", key: "Mod+=", run: createResizeHandler(1) },
    { id: "smaller-text", title: "Smaller text", key: "Mod+-", run: createResizeHandler(-1) },
  ]);
}

function SettingsDialog() {
  const settings = usePreferences((preferences) => preferences.settings) as Values;
  const hasVault = useWorkspace(({ vault }) => vault !== null);
  const [errorMessage, setErrorMessage] = useState("");
  const saveSettings = (values: Partial<Values>) =>
    changeSettings(values).then(
      () => setErrorMessage(""),
      (error) => setErrorMessage(formatError(error)),
    );

  // A field is saved on each change, so closing the dialog loses nothing.
  const createTextControl = (name: "model" | "chat_model" | "claude_path", placeholder: string) => (id: string) => (
    <input
      id={id}
      className="field"
      spellCheck={false}
      placeholder={placeholder}
      defaultValue={settings[name]}
      onChange={(event) => saveSettings({ [name]: event.target.value.trim() })}
    />
  );
  const createRadioControl = (name: "theme" | "mode", options: Record<string, string>) => (id: string) => (
    <div className="choices" role="radiogroup" aria-labelledby={`${id}-label`}>
      {Object.entries(options).map(([value, label]) => (
        <label key={value}>
          <input
            type="radio"
            className="visually-hidden"
            name={name}
            data-autofocus={settings[name] === value || undefined}
            checked={settings[name] === value}
            onChange={() => saveSettings({ [name]: value })}
          />
          {label}
        </label>
      ))}
    </div>
  );

  return (
    <Dialog title="Settings" onClose={closeModal} wide>
      <h3 className="settings-group">Appearance</h3>
      <SettingRow
        label="Theme"
        renderControl={createRadioControl("theme", { system: "System", light: "Light", dark: "Dark" })}
      />
      <SettingRow
        label="Text size"
        hint={`${settings.text_size} px in notes`}
        renderControl={(id) => (
          <input
            id={id}
            type="range"
            min={minTextSize}
            max={maxTextSize}
            defaultValue={settings.text_size}
            onChange={(event) => saveSettings({ text_size: event.target.valueAsNumber })}
          />
        )}
      />
      {getAvailableCommands().some(({ id }) => id === "note-settings") && (
        <div className="setting-buttons">
          <Button onClick={() => runCommand("note-settings")}>Daily notes, templates and links…</Button>
        </div>
      )}
      <h3 className="settings-group">New conversations</h3>
      <SettingRow
        label="Mode"
        hint="What the agent may do without asking"
        renderControl={createRadioControl("mode", {
          ask: "Ask first",
          edit: "Edit freely",
          auto: "Work freely",
          plan: "Plan first",
        })}
      />
      <SettingRow
        label="Agent model"
        hint="Such as sonnet or opus"
        renderControl={createTextControl("model", "Claude Code's default")}
      />
      <SettingRow
        label="Chat model"
        hint="As recipe:model"
        renderControl={createTextControl("chat_model", "claude-cli:sonnet")}
      />
      {hasVault && (
        <>
          <h3 className="settings-group">Hidden from the agent</h3>
          <PrivatePathList />
        </>
      )}
      <h3 className="settings-group">Claude Code</h3>
      <SettingRow
        label="Program"
        hint="The full path of claude"
        renderControl={createTextControl("claude_path", "Found automatically")}
      />
      <div className="setting-buttons">
        {getAvailableCommands()
          .filter(({ id }) => ["sign-in", "api-key", "doctor", "usage"].includes(id))
          .map(({ id, title }) => (
            <Button key={id} onClick={() => runCommand(id)}>
              {title}
            </Button>
          ))}
      </div>
      <ErrorMessage>{errorMessage}</ErrorMessage>
    </Dialog>
  );
}

function SettingRow({
  label,
  hint,
  renderControl,
}: {
  label: string;
  hint?: string;
  renderControl(id: string): ReactNode;
}) {
  const id = useId();
  return (
    <div className="setting">
      <label id={`${id}-label`} htmlFor={id}>
        {label}
        {hint && <small>{hint}</small>}
      </label>
      {renderControl(id)}
    </div>
  );
}
