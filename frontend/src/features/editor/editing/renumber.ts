import type { ChangeSpec, Text } from "@codemirror/state";
import { parseLinePrefix } from "../markdown/nodes";

const parseNumber = (marker: string) => /^\d+/.exec(marker)?.[0];

/** Whether `text` is neither an item, nor a blank or an indented line. */
function endsList(text: string): boolean {
  const { marker, indent, length } = parseLinePrefix(text);
  return !marker && !indent && text.length > length;
}

/**
 * Returns the changes that number the items from line `firstLine` on after their previous siblings. It covers the
 * lists whose indent is one of `indentWidths`, as far as their common parent.
 */
export function renumberItems(doc: Text, firstLine: number, indentWidths: number[]): ChangeSpec[] {
  const minWidth = Math.min(...indentWidths);
  let startLine = firstLine;
  while (startLine > 1 && !endsList(doc.line(startLine - 1).text)) startLine--;
  const changes: ChangeSpec[] = [];
  /** The last number of each open list, by its indent. */
  const lastNumbers = new Map<number, number>();
  for (let lineNumber = startLine; lineNumber <= doc.lines && !endsList(doc.line(lineNumber).text); lineNumber++) {
    const line = doc.line(lineNumber);
    const { quotes, indent, marker } = parseLinePrefix(line.text);
    if (!marker) continue;
    const isAffected = lineNumber >= firstLine;
    if (isAffected && indent.length < minWidth) break;
    const digits = parseNumber(marker);
    const expected = (lastNumbers.get(indent.length) ?? 0) + 1;
    for (const width of lastNumbers.keys()) if (width >= indent.length) lastNumbers.delete(width);
    if (!digits) continue;
    const isRenumbered = isAffected && indentWidths.includes(indent.length);
    lastNumbers.set(indent.length, isRenumbered ? expected : Number(digits));
    const from = line.from + quotes.length + indent.length;
    if (isRenumbered && Number(digits) !== expected)
      changes.push({ from, to: from + digits.length, insert: String(expected) });
  }
  return changes;
}
