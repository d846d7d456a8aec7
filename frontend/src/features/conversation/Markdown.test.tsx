import * as fc from "fast-check";
import { act } from "react";
import { createRoot } from "react-dom/client";
import { expect, test, vi } from "vitest";
import { appendToBlocks } from "./blocks";
import { Markdown } from "./Markdown";

vi.mock(import("../../components/formula"), async (importOriginal) => ({
  ...(await importOriginal()),
  async renderFormula(container: HTMLElement, source: string, isDisplay: boolean) {
    container.textContent = `${isDisplay ? "display" : "inline"}{${source.trim()}}`;
  },
}));
vi.stubGlobal("IS_REACT_ACT_ENVIRONMENT", true);
vi.stubGlobal(
  "IntersectionObserver",
  class {
    observe() {}
    disconnect() {}
  },
);

function renderReply(text: string, isStreaming = false) {
  const container = document.createElement("div");
  act(() => createRoot(container).render(<Markdown blocks={appendToBlocks([], text)} isStreaming={isStreaming} />));
  return container;
}

const getTexts = (container: Element, selector: string) =>
  [...container.querySelectorAll(selector)].map(({ textContent }) => textContent);

test.each([
  ["$9 or $12, **$9**/**$12**", "$9 or $12, $9/$12"],
  ["5$/10$, 5$或10$", "5$/10$, 5$或10$"],
  ["$x^2$ or 10$^3$ costs $5", "inline{x^2} or 10inline{^3} costs $5"],
  ["\\(a_1\\)\\( b_2 \\)", "inline{a_1}inline{b_2}"],
  ["so \\[x = 1\\] and $$y$$", "so display{x = 1} and display{y}"],
  ["\\[\na\n=\n\n- b \\\\[2pt] c\n\\]", "display{a\n=\n\n- b \\\\[2pt] c}"],
  ["> \\[\n> a\n> \\]", "display{a}"],
  ["$$\n[[a]] $b$\n$$", "display{[[a]] $b$}"],
  ["see \\[1\\], \\[\\[x\\]\\] and \\\\(y\\\\)", "see [1], [[x]] and \\(y\\)"],
  ["`$a$` ``\\(b`\\)``", "$a$ \\(b`\\)"],
  ["[[1]](https://example.com) costs $$\n[[a]]", "[1] costs $$\na"],
  ["[[a_b_|*c*]] [[d\\|e]] [[f#g]]", "*c* e f › g"],
])("%j renders as %j", (text, expected) => expect(renderReply(text).textContent.trim()).toBe(expected));

test("a pipe in a wikilink or a formula does not end a table cell", () => {
  const reply = renderReply("| a | b |\n|---|---|\n| [[Plan|the plan]] | $|x|$ |\n| $5 | $6 |\n|5$|6$|\n| $$ | $$$ |");
  expect(getTexts(reply, "td")).toEqual(["the plan", "inline{|x|}", "$5", "$6", "5$", "6$", "$$", "$$$"]);
});

test.each([false, true])("emphasis next to CJK punctuation renders (streaming: %s)", (isStreaming) => {
  const reply = renderReply("**注意：**正文。これは**「重要」**な点です。~~旧：~~新", isStreaming);
  expect(getTexts(reply, "strong, del")).toEqual(["注意：", "「重要」", "旧："]);
});

test("code stays as written, and no placeholder reaches the page", async () => {
  const unit = fc.constantFrom("$", "$$", "\\(", "\\)", "\\[", "\\]", "[[", "]]", "|", "a", "5", " ", "](", ")", "[");
  const isPreserved = fc.property(fc.string({ unit, maxLength: 12 }), (text) => {
    const code = `x${text}x`;
    expect(getTexts(renderReply(`    ${code}\n\n\`\`\`\n${code}\n\`\`\``), "pre")).toEqual([`${code}\n`, `${code}\n`]);
    expect(renderReply(`${text}\n${text}`).innerHTML).not.toMatch(/\uFDD0|%EF%B7%90/);
  });
  await fc.assert(isPreserved, { seed: 1, numRuns: 150 });
}, 60_000);
