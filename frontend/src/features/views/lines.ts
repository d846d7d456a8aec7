// Maps the lines of a virtual list to group headings and rows, without an entry for each row.

export interface RowRange {
  /** The index of the first row. */
  offset: number;
  count: number;
}

/** The heading of `group`, or else the rows of the range. */
export type Line<Group> = RowRange & { group?: Group };

export interface Lines<Group> {
  count: number;
  getLine(lineIndex: number): Line<Group>;
  findLineIndex(rowIndex: number): number;
}

/** Without `groups`, the `rowCount` rows have no heading. Each group starts a new line. */
export function createLines<Group extends RowRange>(
  groups: Group[] | undefined,
  rowCount: number,
  rowsPerLine: number,
): Lines<Group> {
  const headingLineCount = groups ? 1 : 0;
  const ranges: RowRange[] = groups ?? [{ offset: 0, count: rowCount }];
  let count = 0;
  const firstLines = ranges.map((range) => {
    const firstLine = count;
    count += headingLineCount + Math.ceil(range.count / rowsPerLine);
    return firstLine;
  });
  const offsets = ranges.map(({ offset }) => offset);
  return {
    count,
    getLine(lineIndex) {
      const rangeIndex = findLastAtMost(firstLines, lineIndex);
      const range = ranges[rangeIndex] ?? { offset: 0, count: 0 };
      const skippedRowCount = (lineIndex - (firstLines[rangeIndex] ?? 0) - headingLineCount) * rowsPerLine;
      if (skippedRowCount < 0) return { offset: range.offset, count: 0, group: groups?.[rangeIndex] };
      return { offset: range.offset + skippedRowCount, count: Math.min(rowsPerLine, range.count - skippedRowCount) };
    },
    findLineIndex(rowIndex) {
      const rangeIndex = findLastAtMost(offsets, rowIndex);
      const lineInRange = Math.floor((rowIndex - (offsets[rangeIndex] ?? 0)) / rowsPerLine);
      return (firstLines[rangeIndex] ?? 0) + headingLineCount + lineInRange;
    },
  };
}

/** The index of the last of the ascending `values` that is at most `limit`, or 0. */
function findLastAtMost(values: number[], limit: number): number {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((values[middle] ?? 0) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The row that is `lineOffset` lines of rows after `rowIndex`, in the same position of its line if that exists. */
export function findRowAcrossLines<Group>(lines: Lines<Group>, rowIndex: number, lineOffset: number): number {
  const startIndex = lines.findLineIndex(rowIndex);
  const position = rowIndex - lines.getLine(startIndex).offset;
  const step = Math.sign(lineOffset);
  let remainingCount = Math.abs(lineOffset);
  let result = rowIndex;
  for (let index = startIndex + step; remainingCount > 0 && index >= 0 && index < lines.count; index += step) {
    const { offset, count } = lines.getLine(index);
    if (count === 0) continue;
    result = offset + Math.min(position, count - 1);
    remainingCount--;
  }
  return result;
}
