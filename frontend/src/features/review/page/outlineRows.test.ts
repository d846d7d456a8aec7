import { expect, test } from "vitest";
import { buildRows, clampCursor, initialCursor, moveCursor } from "./outlineRows";

const createFile = (file) => ({ file, path: `${file}.md` });
const outline = { groups: [{ id: "g", files: [1, 2].map(createFile) }], files: [3, 4].map(createFile) };
const countHunks = (row) => (row.file?.file === 3 ? 2 : 0);

test("a group's files are rows only while it is expanded", () => {
  const getKeys = (expanded) => buildRows(outline, expanded).map(({ key }) => key);
  expect(getKeys({})).toEqual(["g", "file 3", "file 4"]);
  expect(getKeys({ g: true })).toEqual(["g", "file 1", "file 2", "file 3", "file 4"]);
});

test("the cursor visits each row and hunk in both directions, and stops at the ends", () => {
  const rows = buildRows(outline, {});
  let cursor = clampCursor(initialCursor, rows, countHunks);
  const visited = [1, 1, 1, 1, 1, -1, -1, -1, -1, -1].map((step) => {
    cursor = moveCursor(cursor, step, rows, countHunks);
    return `${cursor.rowIndex}:${cursor.hunkIndex}`;
  });
  expect(visited.join(" ")).toBe("1:-1 1:0 1:1 2:-1 2:-1 1:1 1:0 1:-1 0:-1 0:-1");
});

test("the cursor follows its row, or takes the row that replaces it", () => {
  const cursor = { key: "file 3", rowIndex: 1, hunkIndex: 5 };
  expect(clampCursor(cursor, buildRows(outline, { g: true }), countHunks)).toMatchObject({ rowIndex: 3, hunkIndex: 1 });
  const remaining = buildRows({ ...outline, files: [createFile(4)] }, {});
  expect(clampCursor(cursor, remaining, countHunks)).toEqual({ key: "file 4", rowIndex: 1, hunkIndex: -1 });
});
