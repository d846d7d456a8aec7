// Converts pasted HTML to Markdown. DOMParser's documents run no script and fetch nothing.

import { fromDom } from "hast-util-from-dom";
import { toMdast } from "hast-util-to-mdast";
import { gfmToMarkdown } from "mdast-util-gfm";
import { toMarkdown } from "mdast-util-to-markdown";

const structureSelector =
  "a[href], b, strong, i, em, s, del, code, pre, blockquote, li, table, img, :is(h1,h2,h3,h4,h5,h6)";
const ignoredSelector =
  "script, style, template, iframe, object, embed, svg, form button, [aria-hidden=true], [hidden]";

function wrapContents(element: Element, tag: string) {
  const wrapper = element.ownerDocument.createElement(tag);
  wrapper.append(...element.childNodes);
  element.append(wrapper);
}

/** Word processors mark emphasis by style, and Google Docs wraps all of a copy in a `b` that is not bold. */
function convertStyles(body: HTMLElement) {
  for (const element of body.querySelectorAll<HTMLElement>("b[style], span[style]")) {
    const { fontWeight, fontStyle, textDecorationLine } = element.style;
    if (element.tagName === "B") {
      if (fontWeight === "normal") element.replaceWith(...element.childNodes);
    } else if (!element.closest("pre, code, th, :is(h1,h2,h3,h4,h5,h6)")) {
      if (fontWeight === "bold" || Number(fontWeight) >= 600) wrapContents(element, "strong");
      if (fontStyle === "italic") wrapContents(element, "em");
      if (textDecorationLine?.includes("line-through")) wrapContents(element, "del");
    }
  }
}

/** Only addresses that mean the same in a note are kept. */
function removeUnusableAddresses(body: HTMLElement) {
  for (const link of body.querySelectorAll("a")) {
    const isKept = /^(https?:\/\/|mailto:)/i.test(link.getAttribute("href") ?? "");
    if (!link.textContent.trim() && !link.querySelector("img")) link.remove();
    else if (!isKept) link.replaceWith(...link.childNodes);
  }
  for (const image of body.querySelectorAll("img")) {
    if (!/^https?:\/\//i.test(image.getAttribute("src") ?? "")) image.replaceWith(image.alt);
  }
}

/** A Markdown table needs a header, and a spreadsheet's range has none. A table of one cell is only its text. */
function prepareTables(body: HTMLElement) {
  for (const table of body.querySelectorAll("table")) {
    const [firstCell, secondCell] = table.querySelectorAll("td, th");
    if (!secondCell) table.replaceWith(...(firstCell?.childNodes ?? []));
    for (const cell of table.rows[0]?.querySelectorAll(":scope > td") ?? []) {
      const heading = body.ownerDocument.createElement("th");
      heading.colSpan = (cell as HTMLTableCellElement).colSpan;
      heading.append(...cell.childNodes);
      cell.replaceWith(heading);
    }
  }
}

/** Returns null if `html` has no structure, as from a code editor. Its plain text is then the better paste. */
export function convertHtml(html: string): string | null {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const element of body.querySelectorAll(ignoredSelector)) element.remove();
  const isSourceCode = body.querySelector<HTMLElement>(":scope > div[style]:only-of-type")?.style.whiteSpace === "pre";
  convertStyles(body);
  removeUnusableAddresses(body);
  prepareTables(body);
  if (isSourceCode || !body.querySelector(structureSelector)) return null;
  const comments = body.ownerDocument.createNodeIterator(body, NodeFilter.SHOW_COMMENT);
  for (let comment = comments.nextNode(); comment; comment = comments.nextNode()) (comment as Comment).remove();
  const extensions = [gfmToMarkdown({ tablePipeAlign: false })];
  return toMarkdown(toMdast(fromDom(body)), { bullet: "-", rule: "-", extensions })
    .replaceAll("\u00a0", " ")
    .trim();
}

/** Returns a table if `text` is rows of equally many tab-separated values, and otherwise null. */
export function convertTabSeparated(text: string): string | null {
  const rows = text
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => line.split("\t"));
  const columnCount = rows[0]?.length ?? 0;
  const isIndented = rows.every(([first]) => first === "");
  if (rows.length < 2 || columnCount < 2 || isIndented || rows.some(({ length }) => length !== columnCount))
    return null;
  const table = document.createElement("table");
  for (const values of rows) {
    const row = table.insertRow();
    for (const value of values) row.insertCell().textContent = value;
  }
  return convertHtml(table.outerHTML);
}
