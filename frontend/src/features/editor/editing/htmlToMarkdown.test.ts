import { expect, test } from "vitest";
import { convertHtml, convertTabSeparated } from "./htmlToMarkdown";

test.each([
  [
    "<h2>Title</h2><p>See <a href='https://a.test/x'>this</a>, <em>now</em>.</p><ol><li>One<ul><li>Two</ul></ol>",
    "## Title\n\nSee [this](https://a.test/x), *now*.\n\n1. One\n   - Two",
  ],
  ["<pre><code class='language-go'>a := 1 // *x*\n</code></pre>", "```go\na := 1 // *x*\n```"],
  [
    "<b style='font-weight:normal'><p><span style='font-weight:700'>Bold</span><span> plain</span></p></b>",
    "**Bold** plain",
  ],
  [
    "<!--StartFragment--><table><tr><td>Name<td>A|B<tr><td>x<td>1<br>2</table>",
    "| Name | A\\|B |\n| - | - |\n| x | 1 2 |",
  ],
  [
    "<p><b>a</b> <a href='javascript:x()'>b</a> <img src='data:,' alt=c> &lt;i&gt;<script>d</script><iframe src=e></iframe>",
    "**a** b c \\<i>",
  ],
  ["<table><tr><td>one cell</table>", null],
  ["<p>- [[already]] *Markdown*</p>", null],
  ["<div style='white-space: pre'><div><span style='font-weight: bold'>func</span> f()</div></div>", null],
])("%s becomes %j", (html, expected) => {
  expect(convertHtml(html)).toBe(expected);
});

test("only rows of equally many values become a table", () => {
  expect(convertTabSeparated("a\tb\n1\t\n")).toBe("| a | b |\n| - | - |\n| 1 | |");
  for (const text of ["a\tb", "\t- a\n\t- b", "a\tb\nc"]) expect(convertTabSeparated(text)).toBeNull();
});
