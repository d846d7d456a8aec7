import { CalendarDays, GitCompareArrows, Hash, ListChecks, MessagesSquare, Search as SearchIcon } from "lucide-react";
import { ErrorBoundary } from "./components/ErrorBoundary";
import { createLazyComponent } from "./components/lazyComponent";
import { Modal } from "./components/modal";
import { showError, Toasts } from "./components/toast";
import { ConversationList } from "./features/conversation/ConversationList";
import { PanelStatus } from "./features/conversation/PanelStatus";
import { showConversation } from "./features/conversation/panelStore";
import { useDailyCommands } from "./features/daily/useDailyCommands";
import { EditorStatus } from "./features/editor/EditorStatus";
import { FileCommands } from "./features/files/FileCommands";
import { getFileMenuItems } from "./features/files/fileActions";
import { Navigator, type Section } from "./features/files/Navigator";
import { initializeTree, refreshTree, useTreeStore } from "./features/files/treeStore";
import { Welcome } from "./features/files/Welcome";
import { ChangeCount, ChangeDot, ChangeList, ReviewStatus } from "./features/review/ChangeList";
import { getReviewTitle, reviewTabKind } from "./features/review/reviewTab";
import { ShowConversationContext } from "./features/review/ShowConversationContext";
import { Backlinks } from "./features/search/Backlinks";
import { RelatedNotes } from "./features/search/RelatedNotes";
import { focusSearch, Search } from "./features/search/Search";
import { Tags } from "./features/search/Tags";
import { useSettingsCommands } from "./features/settings/Settings";
import { SetupCommands } from "./features/settings/SetupCommands";
import { tasksTab, useTasksCommand } from "./features/tasks/tasksTab";
import { startSignIn, TerminalHost } from "./features/terminal/TerminalHost";
import { registerViews } from "./features/views/registration";
import { ViewCommands } from "./features/views/ViewCommands";
import { isImage, isNote, isTextFile } from "./lib/paths";
import { Columns } from "./workspace/Columns";
import { waitForFirstNote } from "./workspace/firstNote";
import { registerFence } from "./workspace/noteBlocks";
import { Panes } from "./workspace/Panes";
import { PrivateMark } from "./workspace/privatePaths";
import { StatusBar } from "./workspace/StatusBar";
import type { FileTree } from "./workspace/session";
import { registerTabKind, type TabViewProps } from "./workspace/tabKinds";
import { useWorkspace } from "./workspace/workspace";

const LazyNoteView = createLazyComponent(async () => {
  const [{ NoteView, recoverDrafts }, { NoteBar, createReviewExtensions }, { AuthorshipBar, createTintExtension }] =
    await Promise.all([
      import("./features/editor/NoteView"),
      import("./features/review/NoteBar"),
      import("./features/authorship/AuthorshipBar"),
    ]);
  const createExtensions = (path: string) => [createReviewExtensions(path), createTintExtension()];
  recoverDrafts().catch(showError);
  return ({ resource }: TabViewProps) => (
    <NoteView
      path={resource}
      toolbar={
        <>
          <NoteBar />
          <AuthorshipBar showTurn={showConversation} />
        </>
      }
      footer={
        <>
          <Backlinks path={resource} />
          <RelatedNotes path={resource} />
        </>
      }
      createExtensions={createExtensions}
    />
  );
});

const LazyImageView = createLazyComponent(async () => {
  const { ImageView } = await import("./features/image/ImageView");
  return ({ resource }: TabViewProps) => (
    <ImageView key={resource} path={resource} footer={<Backlinks path={resource} />} />
  );
});

const LazyTextView = createLazyComponent(async () => (await import("./features/editor/TextFileView")).TextFileView);

const LazyPanel = createLazyComponent(async () => {
  await waitForFirstNote();
  const [{ Panel }, { TurnCard }, { undoTurns }, { ProposalSummary }, { listExcludedPaths }] = await Promise.all([
    import("./features/conversation/Panel"),
    import("./features/review/TurnCard"),
    import("./features/review/undo"),
    import("./features/review/page/ProposalSummary"),
    import("./features/review/page/exclusions"),
  ]);
  return () => (
    <Panel
      card={(turn) => <TurnCard {...turn} />}
      undo={undoTurns}
      renderProposal={(conversation, askId) => <ProposalSummary conversation={conversation} askId={askId} />}
      listExcludedPaths={listExcludedPaths}
    />
  );
});

const LazyReviewPage = createLazyComponent(async () => (await import("./features/review/page/ReviewPage")).ReviewPage);

registerTabKind({ name: "note", label: "The note", matchesPath: isNote, View: LazyNoteView });
registerTabKind({ name: "image", label: "The image", matchesPath: isImage, View: LazyImageView });
registerViews({
  attachContext: (item) =>
    import("./features/conversation/attachContext").then(({ attachContext }) => attachContext(item)).catch(showError),
});
registerTabKind({ name: "text", label: "The file", matchesPath: isTextFile, View: LazyTextView });
registerTabKind({
  name: reviewTabKind,
  label: "The review",
  getTitle: getReviewTitle,
  Icon: () => <GitCompareArrows />,
  View: LazyReviewPage,
});
registerTabKind({
  name: tasksTab.kind,
  label: "The task list",
  getTitle: () => "Tasks",
  Icon: () => <ListChecks />,
  View: createLazyComponent(async () => (await import("./features/tasks/TasksView")).TasksView),
});
registerFence({
  language: "query",
  label: "The search",
  View: createLazyComponent(async () => (await import("./features/search/QueryFence")).QueryFence),
});

export const fileTree: FileTree = {
  start: initializeTree,
  applyVaultChange: refreshTree,
  getExpandedDirectories: () => [...useTreeStore.getState().expanded],
  subscribe: useTreeStore.subscribe,
};

const LazyDailyCalendar = createLazyComponent(
  async () => (await import("./features/daily/DailyCalendar")).DailyCalendar,
);

const navigatorSections: Section[] = [
  { id: "search", title: "Search", icon: SearchIcon, shortcut: "Mod+Shift+F", view: <Search /> },
  { id: "daily", title: "Daily notes", icon: CalendarDays, view: <LazyDailyCalendar /> },
  { id: "changes", title: "Changes", icon: GitCompareArrows, badge: <ChangeCount />, view: <ChangeList /> },
  { id: "conversations", title: "Conversations", icon: MessagesSquare, view: <ConversationList /> },
  { id: "tags", title: "Tags", icon: Hash, view: <Tags /> },
  { id: "tasks", title: "Tasks", icon: ListChecks, tab: tasksTab },
];

/** The window's layout. This is the only module that connects features to each other. */
export function App({ startupError }: { startupError?: string }) {
  const hasVault = useWorkspace(({ vault }) => vault !== null);
  useSettingsCommands();
  return (
    <ShowConversationContext value={showConversation}>
      {hasVault ? <Workspace /> : <Welcome problem={startupError} />}
      <Modal />
      <Toasts />
    </ShowConversationContext>
  );
}

function FileMarks({ path }: { path: string }) {
  return (
    <>
      <PrivateMark path={path} />
      <ChangeDot path={path} />
    </>
  );
}

function Workspace() {
  useTasksCommand();
  useDailyCommands();
  return (
    <>
      <FileCommands focusSearch={focusSearch} />
      <ViewCommands />
      <Columns
        navigator={<Navigator sections={navigatorSections} mark={FileMarks} />}
        panel={
          <ErrorBoundary name="The panel">
            <LazyPanel />
          </ErrorBoundary>
        }
      >
        <Panes Badge={FileMarks} getFileMenuItems={getFileMenuItems} />
      </Columns>
      <TerminalHost />
      <SetupCommands startSignIn={startSignIn} />
      <StatusBar>
        <EditorStatus />
        <ReviewStatus />
        <PanelStatus />
      </StatusBar>
    </>
  );
}
