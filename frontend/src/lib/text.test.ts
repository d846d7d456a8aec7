import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitAtMatches, stripMarkdown } from "./text";

test("markup is removed from a line", () => {
  expect(stripMarkdown("See **[[a/Pricing|the price]]**, *[[Plan]]* _and_ [docs](x.md) on snake_case")).toBe(
    "See the price, Plan and docs on snake_case",
  );
  expect(stripMarkdown("a == b and 2 ** 3 ** 4")).toBe("a == b and 2 ** 3 ** 4");
});

test("splitting at matches preserves the text, and treats them as literals", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab.*(\\$[你") });
  await fc.assert(
    fc.property(text, fc.array(text), (input, matches) => {
      const segments = splitAtMatches(input, matches);
      expect(segments.join("")).toBe(input);
      for (const match of segments.filter((_, index) => index % 2)) expect(matches).toContain(match);
      expect(segments.length > 1).toBe(matches.some((match) => match && input.includes(match)));
    }),
    { seed: 1, numRuns: 500 },
  );
});
