import { expect, test } from "vitest";
import type { Hit } from "../../bridge";
import { buildHitRows } from "./hitRows";

const describeRows = (hit: Partial<Hit>, expandedPaths: string[] = []) =>
  buildHitRows([{ path: "Tea.md", title: "Tea", snippet: "best", line: 5, ...hit }], expandedPaths).map((row) =>
    row.kind === "more" ? "more" : row.line.text,
  );

const lines = [
  { line: 1, text: "Tea" },
  { line: 3, text: "early" },
  { line: 5, text: "best" },
];

test("the best line comes first, once, and the title's line is left out", () => {
  expect(describeRows({ matches: ["best"], lines })).toEqual(["best", "early"]);
});

test("a snippet without a match gives way to the matching lines", () => {
  expect(describeRows({ lines: lines.slice(0, 2) })).toEqual(["early"]);
  expect(describeRows({})).toEqual(["best"]);
});

test("more lines are offered until the hit is expanded", () => {
  expect(describeRows({ more_lines: true })).toEqual(["best", "more"]);
  expect(describeRows({ more_lines: true }, ["Tea.md"])).toEqual(["best"]);
});
