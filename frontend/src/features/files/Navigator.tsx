import {
  ChevronDown,
  ChevronRight,
  ChevronsDownUp,
  CloudOff,
  FilePlus,
  FolderOpen,
  FolderPlus,
  type LucideIcon,
  Plus,
  Settings,
  SquarePen,
  Table2,
  Trash2,
  X,
} from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { api } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { EmptyState } from "../../components/EmptyState";
import { ErrorBoundary } from "../../components/ErrorBoundary";
import { Menu, type MenuItem } from "../../components/Menu";
import { formatError, showError } from "../../components/toast";
import { formatShortcut, isModPressed } from "../../lib/keys";
import { getViewName } from "../../lib/paths";
import { runCommand } from "../../workspace/commands";
import { TypeIcon, useTypes } from "../../workspace/icons";
import { showSection, useLayout } from "../../workspace/layout";
import { usePreferences } from "../../workspace/preferences";
import { getVaultName, openVault, useVaultStatus } from "../../workspace/session";
import { openTable } from "../../workspace/tables";
import type { Tab } from "../../workspace/tabs";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { openFile, openTab, useWorkspace } from "../../workspace/workspace";
import { promptNewDirectory, promptNewNote, promptNewNoteOfType } from "./fileActions";
import { type Mark, Tree } from "./Tree";
import { collapseAll, useTreeStore } from "./treeStore";
import "./navigator.css";

/** A button at the top of the navigator, and what it displays: a `view` in place of the file tree, or a `tab`. */
export interface Section {
  id: string;
  title: string;
  icon: LucideIcon;
  shortcut?: string;
  /** For example, a count. */
  badge?: ReactNode;
  view?: ReactNode;
  tab?: Tab;
}

export function Navigator({ sections, mark }: { sections: Section[]; mark?: Mark }) {
  const sectionId = useLayout((layout) => layout.section);
  const section = sections.find(({ id }) => id === sectionId);
  return (
    <>
      <header className="navigator-header">
        <VaultMenu />
        <IconButton icon={SquarePen} label="New note" shortcut="Mod+N" onClick={() => runCommand("new-note")} />
      </header>
      <div className="navigator-sections">
        {sections.map(({ id, title, icon: Icon, shortcut, badge, tab }) => (
          <button
            key={id}
            type="button"
            className="row"
            aria-pressed={tab ? undefined : id === sectionId}
            onClick={() =>
              tab ? openTab(tab, { newTab: true, focus: true }) : showSection(id === sectionId ? "files" : id)
            }
          >
            <Icon />
            <span className="truncate row-name">{title}</span>
            {shortcut && <kbd>{formatShortcut(shortcut)}</kbd>}
            {badge && <span className="count">{badge}</span>}
          </button>
        ))}
      </div>
      {section && (
        <section className="navigator-view" aria-label={section.title}>
          <Heading title={section.title}>
            <IconButton
              icon={X}
              label="Back to the files"
              shortcut="Mod+Shift+E"
              onClick={() => showSection("files")}
            />
          </Heading>
          <ErrorBoundary key={section.id} name={section.title}>
            {section.view}
          </ErrorBoundary>
        </section>
      )}
      {/* Stays mounted while hidden, so that the tree keeps its scroll position. */}
      <div className={section ? "navigator-view inactive" : "navigator-view"} inert={!!section}>
        <ViewList />
        <TypeList />
        <FileSection mark={mark} />
      </div>
    </>
  );
}

function Heading({ title, children }: { title: ReactNode; children?: ReactNode }) {
  return (
    <div className="navigator-heading">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function VaultMenu() {
  const vault = useWorkspace((workspace) => workspace.vault);
  const recentRoots = usePreferences(({ settings }) => settings?.recent) ?? [];
  const items: MenuItem[] = [
    ...recentRoots.map((root) => ({
      label: getVaultName(root),
      detail: root,
      checked: root === vault?.root,
      run: () => root !== vault?.root && openVault(root).catch(showError),
    })),
    ...(recentRoots.length ? ["separator" as const] : []),
    { label: "Open another folder…", icon: FolderOpen, shortcut: "Mod+O", run: () => runCommand("open-vault") },
    { label: "Trash", icon: Trash2, run: () => runCommand("show-trash") },
    { label: "Settings", icon: Settings, shortcut: "Mod+,", run: () => runCommand("settings") },
  ];
  const trigger = (
    <Button kind="quiet" className="vault-name" title={vault?.root} aria-label={`Vault: ${vault?.name}`}>
      <bdi className="truncate">{vault?.name}</bdi>
      <ChevronDown />
    </Button>
  );
  return <Menu trigger={trigger} items={items} />;
}

interface ShortListProps {
  title: string;
  className: string;
  collapsedItemCount: number;
  children: ReactNode[];
}

/** A list that is hidden while it is empty. It shows its first items until it is expanded, and its heading folds it. */
function ShortList({ title, className, collapsedItemCount, children }: ShortListProps) {
  const [showsAll, setShowsAll] = useState(false);
  const [isOpen, setIsOpen] = useState(true);
  if (children.length === 0) return null;
  const toggle = (
    <button type="button" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
      {title}
      {!isOpen && <ChevronRight />}
    </button>
  );
  return (
    <section className={`short-list ${className}`} aria-label={title}>
      <Heading title={toggle}>
        {isOpen && children.length > collapsedItemCount && (
          <Button kind="quiet" aria-pressed={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Fewer" : `All ${children.length}`}
          </Button>
        )}
      </Heading>
      {isOpen && <div className="navigator-list">{children.slice(0, showsAll ? undefined : collapsedItemCount)}</div>}
    </section>
  );
}

function ViewList() {
  const { value: paths } = useVaultQuery("views", api.ListViewFiles);
  return (
    <ShortList title="Views" className="view-files" collapsedItemCount={3}>
      {(paths ?? []).map((path) => (
        <button
          key={path}
          type="button"
          className="row"
          title={path}
          onClick={(event) => openFile(path, { newTab: isModPressed(event), focus: true })}
        >
          <Table2 />
          <bdi className="truncate row-name">{getViewName(path)}</bdi>
        </button>
      ))}
    </ShortList>
  );
}

function TypeList() {
  const { value } = useVaultQuery("types", api.ListTypes);
  // Notes of type "Type" define the other types, so that type is not listed.
  useEffect(() => useTypes.setState({ types: value?.filter(({ name }) => name !== "Type") ?? [] }), [value]);
  const { types } = useTypes();
  return (
    <ShortList title="Types" className="types" collapsedItemCount={5}>
      {types.map((type) => (
        <div key={type.name} className="type">
          <button type="button" className="row" onClick={(event) => openTable("type", type.name, isModPressed(event))}>
            <TypeIcon type={type} />
            <bdi className="truncate row-name">{type.name}</bdi>
            <span className="count">{type.count.toLocaleString("en")}</span>
          </button>
          <IconButton
            icon={Plus}
            label={`New ${type.name}`}
            onClick={() => promptNewNoteOfType(type).catch(showError)}
          />
        </div>
      ))}
    </ShortList>
  );
}

function FileSection({ mark }: { mark?: Mark }) {
  const root = useTreeStore(({ listings }) => listings.get(""));
  const errorMessage = useTreeStore(({ errorMessages }) => errorMessages.get(""));
  const vaultError = useVaultStatus(({ status }) => (status?.state === "failed" ? status.error : undefined));
  const isRendered = Boolean(root || errorMessage || vaultError);
  useEffect(() => {
    if (isRendered) requestAnimationFrame(() => performance.mark("usable"));
  }, [isRendered]);

  return (
    <>
      <Heading title="Files">
        <span className="hover-actions">
          <IconButton icon={FolderPlus} label="New folder" onClick={() => promptNewDirectory("")} />
          <IconButton icon={ChevronsDownUp} label="Collapse all folders" onClick={collapseAll} />
        </span>
      </Heading>
      {vaultError || (errorMessage && !root) ? (
        <EmptyState
          icon={CloudOff}
          title="The vault cannot be read"
          actions={<Button onClick={() => runCommand("open-vault")}>Open another folder</Button>}
        >
          {formatError(vaultError ?? errorMessage)}
        </EmptyState>
      ) : !root ? (
        <EmptyState title="Reading the folder…" />
      ) : root.directories || root.files ? (
        <Tree mark={mark} />
      ) : (
        <EmptyState
          icon={FilePlus}
          title="No notes yet"
          actions={<Button onClick={() => promptNewNote("")}>New note</Button>}
        >
          Write the first one, or ask the agent to.
        </EmptyState>
      )}
    </>
  );
}
