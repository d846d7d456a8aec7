import { ArrowDownUp } from "lucide-react";
import type { Order, Results } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { Menu } from "../../components/Menu";
import { isNote } from "../../lib/paths";
import { formatCount } from "../../lib/text";
import type { SearchState } from "./useSearch";

const orderLabels: [Order, string][] = [
  ["relevance", "Best match"],
  ["name", "Name, A to Z"],
  ["name_desc", "Name, Z to A"],
  ["modified", "Changed, newest first"],
  ["modified_asc", "Changed, oldest first"],
  ["created", "Created, newest first"],
  ["created_asc", "Created, oldest first"],
];

interface SearchToolbarProps {
  results: Results;
  order: Order;
  onOrderChange(order: Order): void;
}

/** The number of results, and the choice of their order. */
export function SearchToolbar({ results: { total, hits }, order, onOrderChange }: SearchToolbarProps) {
  const hasOnlyNotes = (hits ?? []).every(({ path }) => isNote(path));
  const items = orderLabels.map(([value, label]) => ({
    label,
    checked: value === order,
    run: () => onOrderChange(value),
  }));
  return (
    <div className="search-toolbar">
      <p className="search-total" role="status">
        {formatCount(total, hasOnlyNotes ? "note" : "file")}
      </p>
      <Menu align="end" trigger={<IconButton icon={ArrowDownUp} label="Order of the results" />} items={items} />
    </div>
  );
}

/** Says what the results leave out, and what is wrong with the query. */
export function SearchRemarks({ search: { results, includesExcluded, setIncludesExcluded } }: { search: SearchState }) {
  if (!results) return null;
  const { warning, total_excluded: excludedCount = 0, total_unread: unreadCount = 0, unread } = results;
  return (
    <>
      {warning && <p className="search-remark">Note: {warning}.</p>}
      {excludedCount > 0 && (
        <p className="search-remark">
          {formatCount(excludedCount, "excluded file")}{" "}
          <Button kind="quiet" aria-pressed={includesExcluded} onClick={() => setIncludesExcluded(!includesExcluded)}>
            {includesExcluded ? "Hide" : "Show"}
          </Button>
        </p>
      )}
      {unreadCount > 0 && (
        <p className="search-remark" title={unread?.map(({ path, problem }) => `${path}: ${problem}`).join("\n")}>
          {formatCount(unreadCount, "note")} could not be searched
        </p>
      )}
    </>
  );
}
