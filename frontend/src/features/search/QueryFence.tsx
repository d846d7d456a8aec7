import { Search } from "lucide-react";
import { useState } from "react";
import type { Order } from "../../bridge";
import { Button } from "../../components/Button";
import { isModPressed } from "../../lib/keys";
import { showSearchResults } from "../../workspace/layout";
import type { NoteBlockProps } from "../../workspace/noteBlocks";
import { getHitClassName, HitContent } from "./HitContent";
import { SearchRemarks, SearchToolbar } from "./SearchToolbar";
import { useSearch } from "./useSearch";

const pageSize = 20;

/** The live results of a fence named `query`. */
export function QueryFence({ source, notePath }: NoteBlockProps) {
  const query = source.trim().replaceAll("\n", " ");
  const [order, setOrder] = useState<Order>("relevance");
  const search = useSearch({ query, order, limit: pageSize, source_path: notePath });
  const { results, errorMessage } = search;
  return (
    <section className="query-fence" aria-label={`Results of ${query}`}>
      <header>
        <Button kind="quiet" title="Open in Search" onClick={() => showSearchResults(query)}>
          <Search />
          <bdi className="truncate">{query || "Write a search in this block"}</bdi>
        </Button>
        {results && <SearchToolbar results={results} order={order} onOrderChange={setOrder} />}
      </header>
      {errorMessage && (
        <p className="search-remark" role="alert">
          That search did not run: {errorMessage}
        </p>
      )}
      <SearchRemarks search={search} />
      <div className="query-fence-hits">
        {search.rows.map((row) => (
          <button
            key={row.key}
            type="button"
            className={getHitClassName(row)}
            title={row.hit.path}
            onClick={(event) => search.selectRow(row, isModPressed(event))}
          >
            <HitContent row={row} isWide />
          </button>
        ))}
        {search.hasMoreHits && (
          <Button kind="quiet" className="more" onClick={search.showMoreHits}>
            Show more
          </Button>
        )}
      </div>
    </section>
  );
}
