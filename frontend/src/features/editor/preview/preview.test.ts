import { EditorView } from "@codemirror/view";
import { type Tree, TreeFragment } from "@lezer/common";
import { MarkdownParser } from "@lezer/markdown";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { createNoteExtensions } from "../extensions";
import { NoteParser } from "../markdown/syntax";
import { createHeaderExtension } from "./header";

vi.stubGlobal(
  "ResizeObserver",
  class {
    observe() {}
    disconnect() {}
  },
);

/** Creates a view of `doc`, and collects the exceptions of its plugins in `failures`. */
function createView(doc: string) {
  const failures: unknown[] = [];
  const extensions = [
    createNoteExtensions(doc),
    createHeaderExtension(document.createElement("div")),
    EditorView.exceptionSink.of((error) => failures.push(error)),
  ];
  return { view: new EditorView({ doc, extensions }), failures };
}

test.each([
  ["**a** *b* ==c== ~~d~~ `e`", "a b c d e", []],
  ["snake_case_words, 2 * 3 == 6, $5 and $6", "snake_case_words, 2 * 3 == 6, $5 and $6", []],
  ["[[a]] [[b|label]] [[c#h]] [[#h]]", "a label c › h h", ["a", "b", "c#h", "#h"]],
  ["[x](My%20note.md) [y](<a b.md>) [z](100%.md)", "x y z", ["My note.md", "a b.md", "100%.md"]],
  ["`[[code]]` \\[[no]] [plain]", "[[code]] [[no]] [plain]", []],
  ["    [[code]]\n    - [[code]]", "    [[code]]    - [[code]]", []],
  ["\t- [[outline]]\n\n\t  [[more]]", "outlinemore", ["outline", "more"]],
  ["text\n    [[continued]]", "text    continued", ["continued"]],
  ["[^1]: a\n\n    [[footnote]]", "1. a    footnote", ["footnote"]],
  ["`[^a]` x[^b] y[^A][^b][^c]\n\n[^a]: p\n[^b]: q", "[^a] x1 y21c2. p1. q", ["[^b]", "[^A]", "[^b]", "[^c]"]],
  ['<span style="color: red">**a** <span>b</span></span> <a href="c.md">d</a>', "a b d", ["c.md"]],
  ['<p align="center">\n<a href="a.md">b</a>\n</p>', "\nb\n", ["a.md"]],
  ["<div>[[a]]</div>", "a", ["a"]],
  ["![[a.mp3]] ![](https://example.com/b.mp4)", "Play a.mp3 https://example.com/b.mp4", ["https://example.com/b.mp4"]],
  ['<a title="[[x]]"> 5$/10$', '<a title="[[x]]"> 5$/10$', []],
  ["<style>\n\n[[x]]\n</style>\n[[y]]", "<style>[[x]]</style>y", ["y"]],
  [
    "**注意：**正文 これは*「重要」*な ~~旧：~~新 𠮷**(x)**𠮷 **a **中",
    "注意：正文 これは「重要」な 旧：新 𠮷(x)𠮷 **a **中",
    [],
  ],
  ['---\n{\n"a": 1}\n---\ntext', "text", []],
  ["| a |\n|---|\n| [[b\\|c]] |", "ac", ["b"]],
  ["![x](https://example.com/x.png)", "xexample.com", []],
  ["---\na: b\n---\ntext", "text", []],
  ["---\nprose\n\n---", "prose", []],
])("%j renders as %j", (doc, text, targets) => {
  const { contentDOM } = createView(doc).view;
  expect(contentDOM.textContent).toBe(text);
  expect([...contentDOM.querySelectorAll<HTMLElement>("[data-target]")].map((link) => link.dataset.target)).toEqual(
    targets,
  );
});

test("nothing in a note becomes an element that could run, navigate or fetch", () => {
  const html =
    '<script>alert(1)</script> <img src="https://example.com/a" onerror=alert(1)> <iframe src=x> [a](javascript:alert(1)) ![](//example.com/b.png)';
  const { contentDOM } = createView(`${html}\n\n| a |\n|---|\n| ${html} |`).view;
  expect(contentDOM.querySelector("script, iframe, a, [src], [href], [onerror]")).toBeNull();
  expect(contentDOM.querySelector("td")?.textContent).toContain("<script>");
});

const markdownTokens = [
  "\n",
  "\n\n",
  "---\n",
  "a: b\n",
  "word ",
  "- ",
  "\t",
  "1. ",
  "[ ] ",
  "> ",
  "[!note]- ",
  "# ",
  "```\n",
  "$$\n",
  "%%\n",
  "**",
  "==",
  "[[a|b]]",
  "![[a]]",
  "[a](\nb)",
  "[^1]",
  ": ",
  "| a |\n|---|\n",
  "<b>",
  "</b>",
  "<div>",
  "<img src=a.png>",
  "<video>",
  "</video>",
  "\r",
  "x".repeat(140),
];
const markdown = fc.string({ unit: fc.constantFrom(...markdownTokens), maxLength: 25, size: "max" });
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom("", ...markdownTokens)), { maxLength: 6 });

test("any text can be rendered and edited", async () => {
  const property = fc.property(markdown, edits, (doc, steps) => {
    const { view, failures } = createView(doc);
    view.contentDOM.dispatchEvent(new FocusEvent("focus"));
    for (const [offset, deleteCount, insert] of steps) {
      const from = offset % (view.state.doc.length + 1);
      view.dispatch({
        changes: { from, to: Math.min(from + deleteCount, view.state.doc.length), insert },
        selection: { anchor: from },
        filter: false,
      });
    }
    view.destroy();
    expect(failures).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
}, 60_000);

function listNodes(tree: Tree) {
  const nodes: string[] = [];
  tree.iterate({ enter: ({ name, from }) => void nodes.push(`${name} ${from}`) });
  return nodes;
}

test("incremental, interrupted parsing in chunks equals a full parse", async () => {
  const unchunkedParser = new NoteParser(Infinity);
  const longMarkdown = fc.array(markdown, { maxLength: 6 }).map((parts) => parts.join("\n"));
  const property = fc.property(longMarkdown, edits, fc.nat(200), (initialDoc, steps, chunkSize) => {
    const chunkedParser = new NoteParser(chunkSize);
    let doc = initialDoc;
    let fragments = TreeFragment.addTree(chunkedParser.parse(doc));
    for (const [offset, deleteCount, insert] of steps) {
      const from = offset % (doc.length + 1);
      const to = Math.min(from + deleteCount, doc.length);
      doc = doc.slice(0, from) + insert + doc.slice(to);
      fragments = TreeFragment.applyChanges(
        fragments,
        [{ fromA: from, toA: to, fromB: from, toB: from + insert.length }],
        0,
      );
      if (deleteCount % 2) {
        const partialParse = chunkedParser.startParse(doc, fragments);
        partialParse.stopAt(from);
        let partialTree = null;
        while (!partialTree) partialTree = partialParse.advance();
        fragments = TreeFragment.addTree(partialTree, fragments, true);
      }
      const tree = chunkedParser.parse(doc, fragments);
      // Some trees are left unread, so that the next edit meets chunks whose inline content is not parsed.
      if (offset % 3) expect(listNodes(tree)).toEqual(listNodes(unchunkedParser.parse(doc)));
      expect(tree.length).toBe(doc.length);
      fragments = TreeFragment.addTree(tree);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
}, 60_000);

test("an edit in a long note reparses only the adjacent chunks", () => {
  const parser = new NoteParser();
  const doc = "# Title\n\nSome *text*.\n\n- a\n- b\n\n".repeat(3000);
  const previousTree = parser.parse(doc);
  const offset = doc.length / 2 + 12;
  const fragments = TreeFragment.applyChanges(TreeFragment.addTree(previousTree), [
    { fromA: offset, toA: offset, fromB: offset, toB: offset + 1 },
  ]);
  const nextTree = parser.parse(`${doc.slice(0, offset)}x${doc.slice(offset)}`, fragments);
  expect(nextTree.children.length).toBeGreaterThan(20);
  expect(nextTree.children.filter((chunk) => !previousTree.children.includes(chunk)).length).toBeLessThan(5);
});

test("a chunk's inline content is parsed only when its nodes are read", () => {
  const doc = "# Title\n\nSome *text*.\n\n".repeat(3000);
  const parseInline = vi.spyOn(MarkdownParser.prototype, "parseInline");
  const tree = new NoteParser().parse(doc);
  expect(tree.resolveInner(doc.lastIndexOf("text"), 1).name).toBe("Emphasis");
  expect(parseInline.mock.calls.length).toBeLessThan(1000);
  parseInline.mockRestore();
});
