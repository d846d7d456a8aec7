// The files that the user has left out of a call that awaits approval.

import { create } from "zustand";
import type { OutlineFile } from "../../../bridge";
import { formatResource, type ReviewAddress } from "../reviewTab";

const noPaths: ReadonlySet<string> = new Set();

const useExclusions = create<Record<string, ReadonlySet<string>>>(() => ({}));

export const useExcludedPaths = (address: ReviewAddress) =>
  useExclusions((pathsByResource) => pathsByResource[formatResource(address)] ?? noPaths);

export const listExcludedPaths = (conversation: string, askId: string) => [
  ...(useExclusions.getState()[formatResource({ conversation, number: 0, askId })] ?? noPaths),
];

/** Leaves out the optional ones of `files` or, if all of those are left out already, includes them again. */
export function toggleExclusion(address: ReviewAddress, files: OutlineFile[]) {
  const resource = formatResource(address);
  const excludedPaths = new Set(useExclusions.getState()[resource]);
  const paths = files.filter((file) => file.is_optional).map(({ path }) => path);
  const operation = paths.every((path) => excludedPaths.has(path)) ? "delete" : "add";
  for (const path of paths) excludedPaths[operation](path);
  useExclusions.setState({ [resource]: excludedPaths });
}
