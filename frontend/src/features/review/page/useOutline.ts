import { useCallback, useRef, useState } from "react";
import { api, type FileDiff, type Outline, type OutlineFile } from "../../../bridge";
import { showError } from "../../../components/toast";
import { useVaultQuery } from "../../../workspace/useVaultQuery";
import { formatResource, type ReviewAddress } from "../reviewTab";
import { getFileKey } from "./outlineRows";

/** The number of files in the first response, so that a page opens as fast for thousands as for a few. */
const firstFileCount = 100;

/** Loads the outline of `address`: its start at once, then all of it, and again after each change to the vault. */
export function useOutline(address: ReviewAddress) {
  const { conversation, number, askId } = address;
  const [isLarge, setLarge] = useState(false);
  const maxFiles = isLarge ? -1 : firstFileCount;
  const loadOutline = (): Promise<Outline> =>
    askId
      ? api.GetProposalOutline(conversation, askId, maxFiles)
      : api.GetReviewOutline({ conversation, number }, maxFiles);
  const result = useVaultQuery(`${formatResource(address)} ${maxFiles}`, loadOutline);
  if (result.value?.is_partial && !isLarge) setLarge(true);
  return result;
}

/** Holds the diffs of the files that were drawn. A file's previous diff stays until its next one arrives. */
export function useFileDiffs({ conversation, number, askId }: ReviewAddress) {
  const [diffsByKey, setDiffsByKey] = useState<Record<string, FileDiff>>({});
  const requestedVersions = useRef(new Map<string, string>());
  const requestDiff = useCallback(
    async (file: OutlineFile) => {
      const key = getFileKey(file);
      const version = `${file.status} ${file.version}`;
      if (requestedVersions.current.get(key) === version) return;
      requestedVersions.current.set(key, version);
      try {
        const diff = await (askId
          ? api.GetProposalDiff(conversation, askId, file.file)
          : api.GetReviewDiff({ conversation, number }, file.file, file.status));
        if (requestedVersions.current.get(key) === version) setDiffsByKey((diffs) => ({ ...diffs, [key]: diff }));
      } catch (error) {
        if (!askId) showError(error); // a request that was answered closes its page
      }
    },
    [conversation, number, askId],
  );
  return { diffsByKey, requestDiff };
}
