import { useState } from "react";
import { api, type SearchRequest } from "../../bridge";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { openFile } from "../../workspace/workspace";
import { buildHitRows, type HitRow } from "./hitRows";

const linesPerHit = 5;

/** Runs a search, whose `limit` is the size of its first page, and keeps it current. An empty query has no results. */
export function useSearch(baseRequest: SearchRequest) {
  const initialView = { query: baseRequest.query, limit: baseRequest.limit, expandedPaths: [] as string[] };
  const [storedView, setView] = useState(initialView);
  const view = storedView.query === baseRequest.query ? storedView : initialView;
  const [includesExcluded, setIncludesExcluded] = useState(false);
  const request: SearchRequest = {
    ...baseRequest,
    limit: view.limit,
    max_lines: linesPerHit,
    expanded_paths: view.expandedPaths,
    include_excluded: includesExcluded,
  };
  const requestKey = JSON.stringify(request);
  const { key, value, errorMessage } = useVaultQuery(requestKey, async () =>
    request.query ? api.RunSearch(request) : null,
  );
  const hits = value?.hits ?? [];
  return {
    results: value,
    errorMessage,
    isUpToDate: key === requestKey,
    rows: buildHitRows(hits, view.expandedPaths),
    hasMoreHits: hits.length === view.limit && view.limit < (value?.total ?? 0),
    showMoreHits: () => setView({ ...view, limit: view.limit * 2 }),
    includesExcluded,
    setIncludesExcluded,
    selectRow(row: HitRow, newTab: boolean) {
      if (row.kind === "more") setView({ ...view, expandedPaths: [...view.expandedPaths, row.hit.path] });
      else openFile(row.hit.path, { line: row.line.line || undefined, newTab, focus: true });
    },
  };
}

export type SearchState = ReturnType<typeof useSearch>;
