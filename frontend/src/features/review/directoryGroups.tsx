// Groups changed files by directory.

import { getDirectory } from "../../lib/paths";

const nameCollator = new Intl.Collator(undefined, { numeric: true });

/** An empty directory is listed like a file, with a trailing slash. */
const getParentDirectory = (path: string) => getDirectory(path.replace(/\/$/, ""));

export const sortByDirectory = <File extends { path: string }>(files: File[]) =>
  files.toSorted(
    (a, b) =>
      nameCollator.compare(getParentDirectory(a.path), getParentDirectory(b.path)) ||
      nameCollator.compare(a.path, b.path),
  );

/** Map.groupBy, which the web view of macOS 13 lacks. */
export function groupBy<Item>(items: Item[], getKey: (item: Item) => string) {
  const itemsByKey = new Map<string, Item[]>(items.map((item) => [getKey(item), []]));
  for (const item of items) itemsByKey.get(getKey(item))?.push(item);
  return itemsByKey;
}

export const groupByDirectory = <File extends { path: string }>(files: File[]) =>
  groupBy(files, ({ path }) => getParentDirectory(path));

/** A long path is truncated at its start, the least informative part. */
export function DirectoryName({ directory }: { directory: string }) {
  return (
    <span className="truncate directory-name" title={directory}>
      <bdi>{directory || "Top of the vault"}</bdi>
    </span>
  );
}
