// The page's copy of one open view: its state, the pages of rows around the viewport, the cursor and the selection.

import { createStore } from "zustand";
import type { Api, ViewRow, ViewSource, ViewState } from "../../bridge";
import { formatError } from "../../components/toast";
import { TaskQueue } from "../../lib/taskQueue";
import type { VaultChange } from "../../lib/vaultChange";

/** Equals viewPageSize in backend/desktop. */
export const pageSize = 50;
const maxCachedPageCount = 40;

export interface ViewData {
  state?: ViewState;
  /** Why the last query failed. `state` is then undefined. */
  errorMessage?: string;
  pages: ReadonlyMap<number, ViewRow[]>;
  /** The index of the row that has the keyboard cursor. It follows that row when the order changes. */
  cursor: number;
  /** Incremented when the layout should scroll to the cursor. */
  revealCount: number;
  selectedPaths: ReadonlySet<string>;
}

export const getRow = (pages: ViewData["pages"], index: number) =>
  pages.get(Math.floor(index / pageSize))?.[index % pageSize];

function listPageIndexes(firstRow: number, lastRow: number): number[] {
  const firstPage = Math.floor(Math.max(firstRow, 0) / pageSize);
  return Array.from({ length: Math.floor(lastRow / pageSize) - firstPage + 1 }, (_, offset) => firstPage + offset);
}

export class ViewStore {
  readonly data = createStore<ViewData>(() => ({
    pages: new Map(),
    cursor: 0,
    revealCount: 0,
    selectedPaths: new Set(),
  }));
  /** The days that a calendar displays. */
  private days = { first_day: "", last_day: "" };
  private readonly visiblePages = new Map<string, number[]>();
  /** Identifies the result that `data` is from. */
  private revision = "";
  /** Whether the next query reloads everything, even if the revision is the same. */
  private isStale = false;
  private pathToReveal: string | undefined;
  private readonly queue = new TaskQueue();

  constructor(
    public source: ViewSource,
    private readonly backend: Pick<Api, "QueryView">,
  ) {}

  /** The previous result stays until the next arrives. */
  setSource(source: ViewSource) {
    this.source = source;
    return this.reload();
  }

  setDays(firstDay: string, lastDay: string) {
    this.days = { first_day: firstDay, last_day: lastDay };
    return this.reload();
  }

  /** Records the rows that the list `listId` renders, and loads them with a margin of half a page. */
  setVisibleRange(listId: string, firstRow: number, lastRow: number) {
    this.visiblePages.set(listId, listPageIndexes(firstRow - pageSize / 2, lastRow + pageSize / 2));
    this.loadMissingPages();
  }

  /** A change without paths is one of the review, which the revision does not cover. */
  applyVaultChange({ paths }: VaultChange) {
    const changedPaths = new Set(paths);
    const loadedRows = [...this.data.getState().pages.values()].flat();
    this.isStale ||= paths.length === 0 || loadedRows.some(({ path }) => changedPaths.has(path));
    return this.refresh();
  }

  /** Moves the cursor to the row at `index`, clamped to the rows that exist, and scrolls to it. */
  moveCursor(index: number) {
    const { state, revealCount } = this.data.getState();
    const cursor = Math.max(Math.min(index, (state?.total ?? 0) - 1), 0);
    this.data.setState({ cursor, revealCount: revealCount + 1 });
    this.loadMissingPages();
  }

  /** Moves the cursor to the row of `path`. Resolves with whether the view has that row. */
  async revealRow(path: string): Promise<boolean> {
    const { revealCount } = this.data.getState();
    this.pathToReveal = path;
    await this.refresh();
    return this.data.getState().revealCount !== revealCount;
  }

  toggleSelected(path: string) {
    this.data.setState(({ selectedPaths }) => ({
      selectedPaths: new Set(
        selectedPaths.has(path) ? [...selectedPaths].filter((other) => other !== path) : [...selectedPaths, path],
      ),
    }));
  }

  /** Adds the rows from index `from` to index `to`, in either order, to the selection. */
  async selectRange(from: number, to: number, maxCount: number) {
    const first = Math.min(from, to);
    const paths = await this.listPaths(first, Math.min(Math.max(from, to), first + maxCount - 1));
    this.data.setState(({ selectedPaths }) => ({ selectedPaths: new Set([...selectedPaths, ...paths]) }));
  }

  async listPaths(firstRow: number, lastRow: number): Promise<string[]> {
    const pages = listPageIndexes(firstRow, lastRow);
    const result = await this.backend.QueryView({ source: this.source, pages });
    const rows = pages.flatMap((page) => result.pages?.[page] ?? []);
    return rows.slice(firstRow % pageSize, (firstRow % pageSize) + lastRow - firstRow + 1).map(({ path }) => path);
  }

  private listNeededPages(): number[] {
    const cursorPage = Math.floor(this.data.getState().cursor / pageSize);
    return [...new Set([cursorPage, ...[...this.visiblePages.values()].flat()])];
  }

  private loadMissingPages() {
    const { pages, errorMessage } = this.data.getState();
    if (!errorMessage && !this.listNeededPages().every((page) => pages.has(page))) this.refresh();
  }

  private reload() {
    this.isStale = true;
    return this.refresh();
  }

  /** Loads whatever has changed or is missing. */
  refresh() {
    return this.queue.enqueueLatest(() =>
      this.runQuery().catch((error) => {
        this.revision = "";
        this.data.setState({ state: undefined, pages: new Map(), errorMessage: formatError(error) });
      }),
    );
  }

  private async runQuery() {
    const before = this.data.getState();
    const { pathToReveal } = this;
    const neededPages = this.listNeededPages();
    const knownRevision = this.isStale ? "" : this.revision;
    this.isStale = false;
    this.pathToReveal = undefined;
    const result = await this.backend.QueryView({
      source: this.source,
      revision: knownRevision,
      pages: neededPages.filter((page) => !before.pages.has(page)),
      cached_pages: neededPages.filter((page) => before.pages.has(page)),
      cursor_path: pathToReveal ?? getRow(before.pages, before.cursor)?.path,
      ...this.days,
    });
    const newPages = Object.entries(result.pages ?? {}).map(([page, rows]) => [Number(page), rows ?? []] as const);
    const isRevealed = pathToReveal !== undefined && result.cursor_index >= 0;
    if (!result.state && newPages.length === 0 && !isRevealed) return;

    this.revision = result.revision;
    this.data.setState(({ state, pages, cursor, revealCount }) => {
      const keptPages = [...(result.state ? [] : pages)].filter(
        ([page], age) => neededPages.includes(page) || age >= pages.size - maxCachedPageCount,
      );
      const followsRow = isRevealed || (cursor === before.cursor && result.cursor_index >= 0);
      const nextState = result.state ?? state;
      return {
        state: nextState,
        errorMessage: undefined,
        pages: new Map([...keptPages, ...newPages]),
        cursor: followsRow ? result.cursor_index : Math.max(Math.min(cursor, (nextState?.total ?? 0) - 1), 0),
        revealCount: revealCount + Number(isRevealed),
      };
    });
    this.loadMissingPages();
  }
}
