import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createElement } from "./element";
import { sanitizeHtml } from "./sanitizeHtml";

const render = (html: string, isSingleLine = false) =>
  createElement("div", "", ...sanitizeHtml(html, { isSingleLine, renderResource: ({ target }) => `(${target})` }));

test.each([
  ['<b onclick="run()" style="color: red; position: fixed">b</b>', '<b style="color: red;">b</b>'],
  ['<img src="my%20cat.png" onerror="run()"><video><source src="a.mp4"></video>', "(my cat.png)(a.mp4)"],
  ["a<script>run()</script><style>*{}</style><svg><image href='/a'/></svg><!-- b -->", "a"],
  ['<iframe src="a"></iframe><input autofocus>', '<span class="md-link" data-target="a">a</span><span></span>'],
  ['<p align="center" class="toast" id="root">a<br>b</p>', '<p style="text-align: center;">a<br>b</p>'],
])("%s is sanitised", (html, expected) => {
  expect(render(html).innerHTML).toBe(expected);
});

test("a single line has no line breaks or headings", () => {
  expect(render("<h1>a<br>b</h1>", true).innerHTML).toBe("<span>a b</span>");
});

test("no markup yields an active element, a handler or an address", () => {
  const activeTags = "a area audio base button embed form iframe img input link meta object script style svg video";
  const tag = fc.constantFrom(...`${activeTags} div table td math noscript template details font`.split(" "));
  const attribute = fc.constantFrom(
    ...["src", "href", "srcset", "background", "poster", "action", "onclick", "is"].map((name) => `${name}="/a"`),
    ...["background", "border-image", "cursor", "color"].map((name) => `style="${name}: url(/a)"`),
  );
  const token = fc.oneof(
    fc.tuple(tag, attribute).map(([name, text]) => `<${name} ${text}>`),
    tag.map((name) => `</${name}>`),
    fc.constantFrom("text", "<!--", "-->", '"', "<"),
  );
  const property = fc.property(fc.array(token), (tokens) => {
    const container = render(tokens.join(""));
    expect(container.querySelector(activeTags.replaceAll(" ", ","))).toBeNull();
    for (const element of container.querySelectorAll("*")) {
      expect(["class", "data-target", "style"]).toEqual(expect.arrayContaining(element.getAttributeNames()));
      expect(element.getAttribute("style") ?? "").not.toContain("url(");
    }
  });
  fc.assert(property, { seed: 1 });
});
