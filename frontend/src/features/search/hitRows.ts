import type { Hit, Line } from "../../bridge";

/** One row of a list of results. */
export type HitRow = { key: string; hit: Hit } & (
  | { kind: "first" | "line"; line: Line }
  /** Asks for the rest of the hit's lines. */
  | { kind: "more" }
);

/** Lists each hit with its best line, and under it the other matching lines in order. */
export function buildHitRows(hits: Hit[], expandedPaths: string[]): HitRow[] {
  return hits.flatMap((hit) => {
    const snippet: Line = { line: hit.line, text: hit.snippet, matches: hit.matches };
    const lines = (hit.lines ?? []).filter(({ text }) => text !== hit.title);
    const first = hit.matches?.length ? snippet : (lines[0] ?? snippet);
    const rows: HitRow[] = [{ key: hit.path, hit, kind: "first", line: first }];
    for (const line of lines) {
      if (line.line !== first.line) rows.push({ key: `${hit.path}\n${line.line}`, hit, kind: "line", line });
    }
    if (hit.more_lines && !expandedPaths.includes(hit.path)) rows.push({ key: `${hit.path}\n`, hit, kind: "more" });
    return rows;
  });
}
