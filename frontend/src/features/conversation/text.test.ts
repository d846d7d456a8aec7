import { createTwoFilesPatch } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatValue } from "./formatValue";
import { findCompletionTrigger } from "./suggestions";
import { getCallLabel } from "./toolCalls";
import { parseUnifiedDiff } from "./unifiedDiff";

test("a unified diff is parsed completely, even when its lines look like headers", async () => {
  const note = fc
    .array(fc.constantFrom("a\n", "\n", "-- b\n", "++ b\n", "@@ -1 +1 @@\n", "\\ c\n"))
    .map((lines) => lines.join(""));
  await fc.assert(
    fc.property(note, note, (before, after) => {
      fc.pre(before !== after);
      const patch = createTwoFilesPatch("A.md", "B.md", before, after, undefined, undefined, { context: 99 });
      const file = { from: "A.md", path: "B.md", hunks: [{ before, after }] };
      expect(parseUnifiedDiff(patch + patch)).toMatchObject([file, file]);
    }),
    { seed: 1 },
  );
});

test.each([
  ["see @My Note", "@My Note"],
  ["看看@价格", "@价格"],
  ["mail me@example.com", ""],
  ["meet @ noon", ""],
  ["/comp", "/comp"],
  ["/compact now", ""],
  ["and/or", ""],
])("finds the completion trigger in %s", (text, trigger) => expect(findCompletionTrigger(text)).toBe(trigger));

test.each([
  [["a/b/N.md", "a/b/c/"], "Moved", "N to c/"],
  [["a/N.md", "a/M.md"], "Renamed", "N to M"],
])("a move of %s is labelled by what changes", (paths, pastVerb, object) => {
  expect(getCallLabel({ toolKind: "move", paths, view: { label: { verb: "Move" } } })).toMatchObject({
    past_verb: pastVerb,
    object,
  });
});

test("a JSON value is formatted as lines", () => {
  expect(formatValue({ top_tags: ["a"], notes: 2 })).toBe("top tags:\n  • a\nnotes: 2");
});
