import { expect, test } from "vitest";
import { describeMoveEndpoint } from "./paths";

test.each([
  ["a/b/New.md", "a/b/Old.md", "New"],
  ["a/b/c/d/N.md", "a/b/N.md", "c/d/"],
  ["a/b/N.md", "a/b/c/d/N.md", "b/"],
  ["a/bc/N.md", "a/b/N.md", "bc/"],
  ["x/y/New.png", "a/Old.png", "x/y/New.png"],
  ["N.md", "a/N.md", "the top of the vault"],
])("%s, relative to %s, is described as %s", (path, otherPath, expected) =>
  expect(describeMoveEndpoint(path, otherPath)).toBe(expected),
);
