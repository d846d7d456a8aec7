import { useState } from "react";
import { api } from "../../bridge";
import { Button } from "../../components/Button";
import { isModPressed } from "../../lib/keys";
import { isNote } from "../../lib/paths";
import { formatCount, stripMarkdown } from "../../lib/text";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { openFile } from "../../workspace/workspace";

const pageSize = 20;

/** Lists the links to `path`, each with its sentence. */
export function Backlinks({ path }: { path: string }) {
  const [pagination, setPagination] = useState({ path, limit: pageSize });
  const limit = pagination.path === path ? pagination.limit : pageSize;
  const { value, errorMessage } = useVaultQuery(`${limit} ${path}`, async () => ({
    path,
    ...(await api.ListBacklinks(path, limit)),
  }));
  if (errorMessage) return <p className="backlinks muted">{errorMessage}</p>;
  if (value?.path !== path || !value.links?.length) return null;

  const isTruncated = value.total > value.links.length;
  const sources = [...new Set(value.links.map((link) => link.path))];
  const sourceCount = formatCount(sources.length, sources.every(isNote) ? "note" : "file");
  const linksByLine = new Map(value.links.map((link) => [`${link.line} ${link.path}`, link]));
  return (
    <section className="backlinks" aria-label="Backlinks">
      <h2>{isTruncated ? `${formatCount(value.total, "link")} to this note` : `Linked from ${sourceCount}`}</h2>
      <ul>
        {[...linksByLine].map(([key, link], index, entries) => (
          <li key={key} className={entries[index - 1]?.[1].path === link.path ? "same-source" : undefined}>
            <button
              type="button"
              title={link.path}
              onClick={(event) => openFile(link.path, { line: link.line, newTab: isModPressed(event), focus: true })}
            >
              <bdi className="backlink-title">{link.title}</bdi>{" "}
              <bdi>
                {link.property ? `${link.property.replaceAll("_", " ")}: this note` : stripMarkdown(link.sentence)}
              </bdi>
            </button>
          </li>
        ))}
      </ul>
      {isTruncated && (
        <Button kind="quiet" onClick={() => setPagination({ path, limit: limit * 4 })}>
          Show more
        </Button>
      )}
    </section>
  );
}
