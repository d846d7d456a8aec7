export interface FileDiff {
  from: string;
  path: string;
  /** `header` is the hunk's `@@` line. */
  hunks: { header: string; before: string; after: string }[];
}

/** Parses a unified diff. Hunks are delimited by their line counts, since a note's lines can look like headers. */
export function parseUnifiedDiff(diff: string): FileDiff[] {
  const files: FileDiff[] = [];
  let remainingBeforeLines = 0;
  let remainingAfterLines = 0;
  for (const line of diff.split("\n")) {
    const file = files.at(-1);
    const hunk = file?.hunks.at(-1);
    if (line.startsWith("\\")) continue;
    if (hunk && remainingBeforeLines + remainingAfterLines > 0) {
      if (!line.startsWith("+")) {
        hunk.before += `${line.slice(1)}\n`;
        remainingBeforeLines--;
      }
      if (!line.startsWith("-")) {
        hunk.after += `${line.slice(1)}\n`;
        remainingAfterLines--;
      }
    } else if (line.startsWith("--- ")) {
      files.push({ from: line.slice(4), path: "", hunks: [] });
    } else if (file && line.startsWith("+++ ")) {
      file.path = line.slice(4);
    } else if (file && line.startsWith("@@ ")) {
      const [, beforeLineCount = 1, afterLineCount = 1] = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))?/.exec(line) ?? [];
      remainingBeforeLines = Number(beforeLineCount);
      remainingAfterLines = Number(afterLineCount);
      file.hunks.push({ header: line, before: "", after: "" });
    }
  }
  return files;
}
