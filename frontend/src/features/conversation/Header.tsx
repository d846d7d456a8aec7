import { Ellipsis, History, Plus } from "lucide-react";
import { flushSync } from "react-dom";
import { api, type Kind, type State } from "../../bridge";
import { IconButton } from "../../components/Button";
import { Menu, type MenuItem } from "../../components/Menu";
import { showModal } from "../../components/modal";
import { type Command, runCommand, useCommands } from "../../workspace/commands";
import { getEditorSelection } from "../../workspace/focusedEditor";
import { showPanel, showSection } from "../../workspace/layout";
import { focusComposer } from "./Composer";
import { addAttachment } from "./composerActions";
import { getConversationActions } from "./conversationActions";
import { ServersDialog, SystemPromptDialog } from "./dialogs";
import { grantsTitle, showGrants } from "./GrantsDialog";
import { activateConversation, showTab, stopConversation, usePanelStore } from "./panelStore";
import { StatusBadge } from "./StatusBadge";
import { reviewTrust } from "./TrustCard";

const tabs: [Kind, string][] = [
  ["agent", "Agent"],
  ["chat", "Chat"],
];

const newConversationShortcut = "Mod+Shift+L";

/** Shows the panel, and focuses the composer once `opening` has resolved and rendered. */
async function focusComposerAfter(opening?: Promise<unknown>) {
  showPanel();
  if (opening) await opening;
  flushSync(() => {});
  focusComposer();
}

function getOptionCommands(state: State): Command[] {
  const allowedCommand = { id: "allowed", title: `${grantsTitle}…`, run: () => showGrants(state.id) };
  if (state.kind === "chat") {
    return [
      { id: "system-prompt", title: "System prompt…", run: () => showModal(<SystemPromptDialog state={state} />) },
      allowedCommand,
    ];
  }
  return [
    allowedCommand,
    { id: "mcp-servers", title: "MCP servers…", run: () => showModal(<ServersDialog id={state.id} />) },
    { id: "trust", title: "Trust in this vault…", run: () => focusComposerAfter(reviewTrust()) },
  ];
}

export function Header({ state }: { state?: State }) {
  const tab = usePanelStore((panel) => panel.tab);
  const conversationIds = usePanelStore((panel) => panel.conversationIds);
  const options = state ? getOptionCommands(state) : [];
  const storedActions = state?.title ? getConversationActions(state) : [];

  function askAboutSelection() {
    const { path, text } = getEditorSelection() ?? {};
    if (state && text) addAttachment(state, () => ({ kind: "selection", path, text }));
    focusComposerAfter();
  }
  const startNewConversation = () =>
    focusComposerAfter(state && !state.title ? undefined : activateConversation(() => api.CreateConversation(tab)));
  useCommands([
    { id: "composer", title: "Ask, with the selection attached", key: "Mod+L", run: askAboutSelection },
    { id: "new-conversation", title: "New conversation", key: newConversationShortcut, run: startNewConversation },
    {
      id: "stop",
      title: "Stop the agent",
      when: () => Boolean(state?.running),
      run: () => state && stopConversation(state),
    },
    ...tabs.map(([kind, name]) => ({
      id: `tab-${kind}`,
      title: `Show the ${name} tab`,
      run: () => focusComposerAfter(showTab(kind)),
    })),
    ...options,
    ...storedActions.map(({ label, run }) => ({ id: label, title: `Conversation: ${label}`, run })),
  ]);

  const menuItems: MenuItem[] = [
    ...options.map(({ title, run }) => ({ label: title, run })),
    { label: "Usage", run: () => runCommand("usage") },
    { label: "Check the set-up", run: () => runCommand("doctor") },
    ...(storedActions.length > 0 ? ["separator" as const, ...storedActions] : []),
  ];
  return (
    <header className="panel-header">
      <div className="panel-tabs">
        {tabs.map(([kind, name]) => (
          <button
            key={kind}
            type="button"
            aria-pressed={kind === tab}
            onClick={() => focusComposerAfter(showTab(kind))}
          >
            {name}
            {kind !== tab && <StatusBadge matchesId={(id) => id === conversationIds[kind]} />}
          </button>
        ))}
      </div>
      <h2 className="truncate" dir="auto" title={state?.title}>
        {state?.title}
      </h2>
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label="More for this conversation" />} items={menuItems} />
      <span className="badge-anchor">
        <IconButton icon={History} label="All conversations" onClick={() => showSection("conversations")} />
        <StatusBadge matchesId={(id) => !Object.values(conversationIds).includes(id)} />
      </span>
      <IconButton
        icon={Plus}
        label="New conversation"
        shortcut={newConversationShortcut}
        onClick={startNewConversation}
      />
    </header>
  );
}
