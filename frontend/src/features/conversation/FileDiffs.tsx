import { memo, useState } from "react";
import { Button } from "../../components/Button";
import { WordDiff } from "../../components/WordDiff";
import { formatCount } from "../../lib/text";
import { parseUnifiedDiff } from "./unifiedDiff";

/** Renders each hunk of the unified `diff` as a word diff. */
export const FileDiffs = memo(({ diff }: { diff: string }) => {
  const files = parseUnifiedDiff(diff);
  const [limit, setLimit] = useState(30);
  return (
    <>
      {files.slice(0, limit).map(({ from, path, hunks }) => (
        <div key={path} className="file-diff">
          <div className="file-diff-name">{from === path ? path : `${from} → ${path}`}</div>
          {hunks.map(({ header, before, after }) => (
            <WordDiff key={header} {...trimCommonBlankLines(before, after)} context={70} />
          ))}
        </div>
      ))}
      {files.length > limit && (
        <Button kind="quiet" onClick={() => setLimit(limit * 4)}>
          Show more of the {formatCount(files.length, "file")}
        </Button>
      )}
    </>
  );
});

function trimCommonBlankLines(before: string, after: string) {
  while (before.startsWith("\n") && after.startsWith("\n")) {
    before = before.slice(1);
    after = after.slice(1);
  }
  while (before.endsWith("\n\n") && after.endsWith("\n\n")) {
    before = before.slice(0, -1);
    after = after.slice(0, -1);
  }
  return { before, after };
}
