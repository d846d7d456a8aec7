import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffWords } from "./wordDiff";

const joinExcluding = (segments, change) =>
  segments.flatMap((segment) => (segment.change === change ? [] : segment.text)).join("");

test("both texts can be rebuilt from a diff", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "to", " ", "\n", "$9", "价", "格", "😀", ".") });
  await fc.assert(
    fc.property(text, text, (oldText, newText) => {
      const segments = diffWords(oldText, newText);
      expect([joinExcluding(segments, "added"), joinExcluding(segments, "removed")]).toEqual([oldText, newText]);
    }),
    { seed: 1 },
  );
});

test("a diff marks whole words, whole phrases, and single characters in CJK", () => {
  const listChangedTexts = (oldText, newText) =>
    diffWords(oldText, newText).flatMap((segment) => (segment.change ? segment.text : []));
  expect(listChangedTexts("costs $12 a seat", "costs $19 a seat")).toEqual(["$12", "$19"]);
  expect(listChangedTexts("due 2026-11-12, 1.5.", "due 2026-12-12, 1.75.")).toEqual([
    "2026-11-12",
    "2026-12-12",
    "1.5",
    "1.75",
  ]);
  expect(listChangedTexts("paid every month now", "paid once yearly now")).toEqual(["every month", "once yearly"]);
  expect(listChangedTexts("价格是十元", "价格是九元")).toEqual(["十", "九"]);
});
