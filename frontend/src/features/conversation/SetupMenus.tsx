// The menus under the composer: mode, model and effort.

import { ChevronDown, Gauge, type LucideIcon } from "lucide-react";
import { type CSSProperties, useEffect, useState } from "react";
import { api, type Mode, type State } from "../../bridge";
import { Button } from "../../components/Button";
import { Menu, type MenuItem } from "../../components/Menu";
import { showPrompt } from "../../components/modal";
import { grantsTitle, showGrants } from "./GrantsDialog";
import { configureConversation, defaultModel } from "./panelStore";

interface Option<T> {
  value: T;
  label: string;
  detail?: string;
}

interface OptionMenuProps<T> {
  name: string;
  icon?: LucideIcon;
  value: T;
  options: Option<T>[];
  onSelect(value: T): void;
  extraItems?: MenuItem[];
}

function OptionMenu<T>({ name, icon: Icon, value, options, onSelect, extraItems = [] }: OptionMenuProps<T>) {
  const label = options.find((option) => option.value === value)?.label ?? String(value);
  const items = options.map((option) => ({
    ...option,
    checked: option.value === value,
    run: () => onSelect(option.value),
  }));
  return (
    <Menu
      items={[...items, ...extraItems]}
      trigger={
        <Button kind="quiet" className="chooser" title={name} aria-label={`${name}: ${label}`}>
          {Icon && <Icon />}
          <span className="truncate">{label}</span>
          <ChevronDown />
        </Button>
      }
    />
  );
}

const modes: Option<Mode>[] = [
  { value: "ask", label: "Ask first", detail: "Shows each change before it is made" },
  { value: "edit", label: "Edit freely", detail: "Changes notes unasked; still asks about the shell and the web" },
  {
    value: "auto",
    label: "Work freely",
    detail: "Also runs sandboxed commands unasked; still asks about the web",
  },
  { value: "plan", label: "Plan first", detail: "Changes nothing until you approve a plan" },
];

export function SetupMenus({ state }: { state: State }) {
  return (
    <div className="setup-menus">
      {state.kind === "agent" ? <AgentMenus state={state} /> : <ChatMenus state={state} />}
    </div>
  );
}

function AgentMenus({ state }: { state: State }) {
  const { mode, effort } = state.setup;
  const model = state.setup.model || defaultModel;
  const models = state.cli?.models ?? [];
  const getEffortLevels = (value: string) => models.find((other) => other.value === value)?.supportedEffortLevels ?? [];
  const capitalize = (word: string) => word.replace(/^./, (first) => first.toUpperCase());
  return (
    <>
      <OptionMenu
        name="Mode"
        value={mode}
        options={modes}
        onSelect={(mode) => configureConversation(state, { mode })}
        extraItems={["separator", { label: `${grantsTitle}…`, run: () => showGrants(state.id) }]}
      />
      {models.length > 0 && (
        <OptionMenu
          name="Model"
          value={model}
          options={models.map(({ value, displayName, description }) => ({
            value,
            label: value === defaultModel ? "Default" : displayName,
            detail: description,
          }))}
          onSelect={(value) =>
            configureConversation(state, {
              model: value,
              effort: getEffortLevels(value).includes(effort) ? effort : "",
            })
          }
        />
      )}
      {getEffortLevels(model).length > 0 && (
        <OptionMenu
          name="Effort"
          icon={Gauge}
          value={effort}
          options={[
            { value: "", label: "Auto", detail: "As much effort as the model sees fit" },
            ...getEffortLevels(model).map((value) => ({ value, label: capitalize(value) })),
          ]}
          onSelect={(effort) => configureConversation(state, { effort })}
        />
      )}
    </>
  );
}

function ChatMenus({ state }: { state: State }) {
  const { model, tools, mode } = state.setup;
  const [models, setModels] = useState<Option<string>[]>([]);
  useEffect(() => {
    api.ListChatModels().then((chatModels) => setModels(chatModels ?? []));
  }, []);
  const promptForModel = () =>
    showPrompt({
      title: "Use another model",
      text: "Give it as recipe:model, such as anthropic:claude-opus-5-6.",
      field: { label: "Model", value: model },
      action: "Use",
      run: (model) => configureConversation(state, { model: model.trim() }),
    });
  return (
    <>
      <OptionMenu
        name="Model"
        value={model}
        options={models}
        onSelect={(model) => configureConversation(state, { model })}
        extraItems={["separator", { label: "Another model…", run: promptForModel }]}
      />
      <OptionMenu<Mode | "none">
        name="Tools"
        value={tools ? mode : "none"}
        options={[
          { value: "none", label: "No tools", detail: "Sees only what you send" },
          {
            value: "ask",
            label: "Tools, ask first",
            detail: "Searches and reads notes, and shows each change first",
          },
          { value: "edit", label: "Tools, edit freely", detail: "Also changes notes unasked" },
        ]}
        onSelect={(value) =>
          configureConversation(state, value === "none" ? { tools: false } : { tools: true, mode: value })
        }
      />
    </>
  );
}

export function ContextMeter({ usage }: { usage: number }) {
  const percent = Math.min(100, Math.round(usage * 100));
  return (
    <span className="context-meter" title="How full the model's context is">
      <i style={{ "--full": `${percent}%` } as CSSProperties} />
      <span className="visually-hidden">Context used: </span>
      {percent}%
    </span>
  );
}
