// The file tree's store. It caches the listings of expanded directories only.

import { create } from "zustand";
import { api, type DirectoryListing } from "../../bridge";
import { formatError } from "../../components/toast";
import { applyMove, getDirectory, isWithin, joinPath } from "../../lib/paths";
import { TaskQueue } from "../../lib/taskQueue";
import type { VaultChange } from "../../workspace/vaultChanges";

interface TreeState {
  listings: ReadonlyMap<string, DirectoryListing>;
  expanded: ReadonlySet<string>;
  /** The path of the row with the keyboard cursor. */
  cursor: string | null;
  /** The listing error of each directory that could not be read. */
  errorMessages: ReadonlyMap<string, string>;
}

export const useTreeStore = create<TreeState>(() => ({
  listings: new Map(),
  expanded: new Set(),
  cursor: null,
  errorMessages: new Map(),
}));

/** More rows than the tallest window shows, so that a directory of any size expands in the same time. */
const firstPageLimit = 100;
const fullListingLimit = 1_000_000;

const queues = new Map<string, TaskQueue>();

function loadDirectory(directory: string) {
  const queue = queues.get(directory) ?? new TaskQueue();
  queues.set(directory, queue);
  queue.enqueueLatest(() =>
    fetchListing(directory).catch((error) => {
      useTreeStore.setState(({ errorMessages }) => ({
        errorMessages: new Map(errorMessages).set(directory, formatError(error)),
      }));
    }),
  );
}

async function fetchListing(directory: string) {
  const cachedListing = useTreeStore.getState().listings.get(directory);
  const digest = cachedListing && !cachedListing.partial ? cachedListing.digest : "";
  const listing = await api.ListDirectory(directory, cachedListing ? fullListingLimit : firstPageLimit, digest);
  useTreeStore.setState(({ listings, errorMessages }) => ({
    listings: listing ? new Map(listings).set(directory, listing) : listings,
    errorMessages: errorMessages.has(directory)
      ? new Map([...errorMessages].filter(([path]) => path !== directory))
      : errorMessages,
  }));
  const { expanded, listings } = useTreeStore.getState();
  const { directories, partial } = listings.get(directory) ?? {};
  const subdirectories = new Set(directories?.map(({ name }) => joinPath(directory, name)));
  for (const path of subdirectories) if (expanded.has(path) && !listings.has(path)) loadDirectory(path);
  if (partial) requestAnimationFrame(() => setTimeout(loadDirectory, 0, directory));
  else evictListings((path) => getDirectory(path) === directory && !subdirectories.has(path));
}

/** Evicts the listings and errors of the directories that `shouldEvict` accepts, and of their descendants. */
function evictListings(shouldEvict: (directory: string) => boolean) {
  const { listings, errorMessages } = useTreeStore.getState();
  const evictedRoots = [...listings.keys(), ...errorMessages.keys()].filter((path) => path !== "" && shouldEvict(path));
  const omitEvicted = <T>(map: ReadonlyMap<string, T>) =>
    new Map([...map].filter(([path]) => !evictedRoots.some((root) => isWithin(path, root))));
  if (evictedRoots.length > 0)
    useTreeStore.setState({ listings: omitEvicted(listings), errorMessages: omitEvicted(errorMessages) });
}

export function initializeTree(expanded: string[]) {
  useTreeStore.setState({ expanded: new Set(expanded) });
  loadDirectory("");
}

export function setExpanded(directory: string, isExpanded: boolean) {
  const expanded = new Set(useTreeStore.getState().expanded);
  if (expanded.has(directory) === isExpanded) return;
  if (isExpanded) expanded.add(directory);
  else expanded.delete(directory);
  useTreeStore.setState({ expanded });
  if (isExpanded) loadDirectory(directory);
  else evictListings((path) => path === directory);
}

export function collapseAll() {
  useTreeStore.setState({ expanded: new Set() });
  evictListings(() => true);
}

/** Expands the ancestors of `path`, and moves the cursor to it. */
export function revealInTree(path: string) {
  for (let directory = getDirectory(path); directory; directory = getDirectory(directory)) setExpanded(directory, true);
  useTreeStore.setState({ cursor: path });
}

/** Preserves the expanded state of a directory that moved from `from` to `to`. */
export function remapExpandedDirectory(from: string, to: string) {
  useTreeStore.setState(({ expanded }) => ({
    expanded: new Set([...expanded].map((path) => applyMove(path, from, to))),
  }));
  loadDirectory(getDirectory(to));
}

export function refreshTree({ paths, all }: VaultChange) {
  const { listings, errorMessages } = useTreeStore.getState();
  for (const directory of new Set(["", ...listings.keys(), ...errorMessages.keys()])) {
    if (all || errorMessages.has(directory) || paths.some((path) => isWithin(path, directory)))
      loadDirectory(directory);
  }
}
