import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import type { ViewRequest, ViewResponse, ViewRow, ViewState } from "../../bridge";
import { addDays, addMonths, listMonthWeeks } from "../../lib/days";
import { createLines, findRowAcrossLines } from "./lines";
import { getRow, pageSize, ViewStore } from "./viewStore";

test("the lines list each heading and each row once, in order", () => {
  const property = fc.property(fc.array(fc.nat(7)), fc.integer({ min: 1, max: 4 }), (counts, rowsPerLine) => {
    let rowCount = 0;
    const groups = counts.map((count) => {
      rowCount += count;
      return { offset: rowCount - count, count };
    });
    const lines = createLines(groups, rowCount, rowsPerLine);
    const listRows = ({ offset, count }: { offset: number; count: number }) =>
      Array.from({ length: count }, (_, index) => offset + index);
    const listed = Array.from({ length: lines.count }, (_, index) => lines.getLine(index));
    expect(listed.flatMap<unknown>((line) => line.group ?? listRows(line))).toEqual(
      groups.flatMap((group) => [group, ...listRows(group)]),
    );
    for (let row = 0; row < rowCount; row++) {
      expect(listRows(lines.getLine(lines.findLineIndex(row)))).toContain(row);
      if (rowsPerLine === 1) expect(findRowAcrossLines(lines, row, 1)).toBe(Math.min(row + 1, rowCount - 1));
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a month is covered by whole weeks from Monday", () => {
  const weeks = listMonthWeeks("2027-01-31");
  expect([weeks[0]?.[0], weeks.at(-1)?.at(-1), weeks.length]).toEqual(["2026-12-28", "2027-01-31", 5]);
  expect(addMonths("2027-01-31", 1)).toBe("2027-02-01");
  expect(addDays("2027-03-27T09:30", 2)).toBe("2027-03-29T09:30");
});

/** A store over a view whose rows are `view.paths`. Its revision changes with them. */
function createStore(rowCount: number) {
  const view = { paths: Array.from({ length: rowCount }, (_, index) => `${index}.md`) };
  const QueryView = vi.fn(async (request: ViewRequest): Promise<ViewResponse> => {
    const revision = `${view.paths.length} ${view.paths[0]}`;
    const isCurrent = request.revision === revision;
    const pageIndexes = [...(request.pages ?? []), ...(isCurrent ? [] : (request.cached_pages ?? []))];
    const readPage = (page: number) =>
      view.paths.slice(page * pageSize, (page + 1) * pageSize).map((path) => ({ path }) as ViewRow);
    return {
      revision,
      state: isCurrent ? undefined : ({ total: view.paths.length } as ViewState),
      pages: Object.fromEntries(pageIndexes.map((page) => [page, readPage(page)])),
      cursor_index: view.paths.indexOf(request.cursor_path ?? ""),
    };
  });
  return { view, store: new ViewStore({}, { QueryView }) };
}

const changeOf = (path: string) => ({ paths: [path], moves: [], all: false });

test("the store keeps a bounded number of pages, and is untouched by a change that does not affect it", async () => {
  const { store } = createStore(50_000);
  for (let row = 0; row < 10_000; row += 40) {
    store.setVisibleRange("", row, row + 30);
    await store.applyVaultChange(changeOf("other.md"));
    expect(getRow(store.data.getState().pages, row + 30)?.path).toBe(`${row + 30}.md`);
  }
  const data = store.data.getState();
  expect(data.pages.size).toBeLessThan(50);
  await store.applyVaultChange(changeOf("other.md"));
  expect(store.data.getState()).toBe(data);
});

test("the cursor follows its row when the order changes", async () => {
  const { view, store } = createStore(200);
  expect(await store.revealRow("3.md")).toBe(true);
  view.paths.reverse();
  await store.applyVaultChange(changeOf("3.md"));
  expect(store.data.getState().cursor).toBe(196);
  expect(await store.revealRow("absent.md")).toBe(false);
});
