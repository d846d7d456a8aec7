import { api } from "../../bridge";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { buildHitRows } from "./hitRows";
import type { SearchState } from "./useSearch";

/** With this many notes that have every word, the search shows no closest notes. */
const sufficientHitCount = 5;

/** Returns rows for the notes that answer `query` best, less the hits of `search`, if it has few. */
export function useClosestNotes(query: string, { results, isUpToDate }: SearchState) {
  const isNeeded = query !== "" && !!results && results.total < sufficientHitCount;
  const shownPaths = results?.hits?.map((hit) => hit.path) ?? [];
  const requestKey = JSON.stringify(isNeeded && [query, shownPaths]);
  const { key, value } = useVaultQuery(requestKey, async () =>
    isNeeded ? api.ListClosestNotes(query, shownPaths) : null,
  );
  // Until the next result arrives, the previous one may have a note that is now a hit.
  const hits = isNeeded ? (value ?? []).filter((hit) => !shownPaths.includes(hit.path)) : [];
  return { rows: buildHitRows(hits, []), isUpToDate: isUpToDate && key === requestKey };
}
