import * as fc from "fast-check";
import { expect, test } from "vitest";
import { countWords } from "./wordCount";

test.each([
  ["", 0],
  ["don't re-read $12", 3],
  ["## A **bold** title ---", 3],
  ["- [x] done", 1],
  ["价格是十元", 5],
  ["これはpenです", 6],
  ["안녕하세요 여러분", 2],
])("%j has %i words", (text, expectedCount) => expect(countWords(text)).toBe(expectedCount));

test("the count of a text is the sum of the counts of its lines", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "x", " ", "[", "]", "*", "价", "한", "9") });
  const property = fc.property(line, line, (first, second) => {
    expect(countWords(`${first}\n${second}`)).toBe(countWords(first) + countWords(second));
  });
  await fc.assert(property, { seed: 1 });
});
