// CommonMark requires a space outside a delimiter that has punctuation inside it, as in `**注意：**正文`. Chinese and
// Japanese have no spaces, so next to a CJK character only the inner side counts. Replies follow the same rule.

import { type DelimiterType, type InlineParser, parser, Strikethrough } from "@lezer/markdown";
import { classifyCharacter, isCjkOrIvs } from "micromark-extension-cjk-friendly-util";

/** Returns the type that the standard parser gives delimiter. Only delimiters of one type pair up, and it is private. */
function getDelimiterType(delimiter: string): DelimiterType | undefined {
  let type: DelimiterType | undefined;
  const probe: InlineParser = {
    name: "Probe",
    parse(cx) {
      type ??= cx.getDelimiterAt(0)?.type;
      return -1;
    },
  };
  parser.configure([Strikethrough, { parseInline: [probe] }]).parseInline(`${delimiter}a`, 0);
  return type;
}

const delimiterTypes: Record<number, DelimiterType | undefined> = {
  ["*".charCodeAt(0)]: getDelimiterType("*"),
  ["~".charCodeAt(0)]: getDelimiterType("~~"),
};

const isCjk = (character: string) => isCjkOrIvs(classifyCharacter(character.codePointAt(0) ?? null));

export const cjkEmphasis: InlineParser = {
  name: "CjkEmphasis",
  before: "Emphasis",
  parse(cx, next, start) {
    const type = delimiterTypes[next];
    if (!type) return -1;
    let end = start + 1;
    while (cx.char(end) === next) end++;
    if (type.resolve === "Strikethrough" && end - start !== 2) return -1;
    const before = [...cx.slice(Math.max(cx.offset, start - 2), start)].at(-1) ?? "";
    const [after = ""] = cx.slice(end, end + 2);
    if (!isCjk(before) && !isCjk(after)) return -1;
    return cx.addDelimiter(type, start, end, /\S/.test(after), /\S/.test(before));
  },
};
