import { SearchX } from "lucide-react";
import { Fragment, useEffect, useRef } from "react";
import { create } from "zustand";
import type { Order } from "../../bridge";
import { Button } from "../../components/Button";
import { EmptyState } from "../../components/EmptyState";
import { useCombobox } from "../../components/useCombobox";
import { isComposing } from "../../lib/keys";
import { showSection, useLayout } from "../../workspace/layout";
import { isVaultLoading, useVaultStatus } from "../../workspace/session";
import { focusActiveTab } from "../../workspace/workspace";
import { getHitClassName, HitContent } from "./HitContent";
import type { HitRow } from "./hitRows";
import { SearchRemarks, SearchToolbar } from "./SearchToolbar";
import { useClosestNotes } from "./useClosestNotes";
import { useSearch } from "./useSearch";

const pageSize = 40;

const syntaxHelp = [
  ['"a phrase"', "those words in order"],
  ["(this OR that)", "either"],
  ["-word", "without it"],
  ["tag:later", "a tag"],
  ["type:Project", "a type"],
  ["path:Meetings", "in a folder"],
  ["file:plan", "in the name"],
  ["content:plan", "in the text"],
  ["[status:done]", "a property"],
  ["[rating:>6]", "a comparison"],
  ["line:(this that)", "on one line"],
  ["block:( ) section:( )", "close by"],
  ["task-todo:call", "in an open task"],
  ["match-case:US", "in this case"],
  ["/\\d{4}/", "a regular expression"],
];

/** The order outlives the pane, which is unmounted whenever the navigator shows something else. */
const useSearchOrder = create<Order>(() => "relevance");

export function focusSearch() {
  showSection("search");
  const field = document.querySelector<HTMLInputElement>(".search-field");
  field?.focus();
  field?.select();
}

export function Search() {
  const text = useLayout((layout) => layout.query);
  const query = text.trim();
  const order = useSearchOrder();
  const search = useSearch({ query, order, limit: pageSize });
  const { results, errorMessage } = search;
  const closest = useClosestNotes(query, search);
  const rows = [...search.rows, ...closest.rows];
  const isIndexing = useVaultStatus(({ status }) => isVaultLoading(status));
  const combobox = useCombobox({
    optionCount: rows.length,
    query: `${order} ${query}`,
    isUpToDate: search.rows.length > 0 ? search.isUpToDate : closest.isUpToDate,
    onSelect: (index, newTab) => search.selectRow(rows[index] as HitRow, newTab),
  });
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);

  return (
    <>
      <input
        {...combobox.inputProps}
        ref={field}
        className="field search-field"
        aria-label="Search the vault"
        placeholder="Search the vault"
        value={text}
        onChange={(event) => useLayout.setState({ query: event.target.value })}
        onKeyDown={(event) => {
          if (event.key !== "Escape" || isComposing(event.nativeEvent)) return combobox.inputProps.onKeyDown(event);
          showSection("files");
          focusActiveTab();
        }}
      />
      {!query ? (
        <SyntaxHelp />
      ) : errorMessage ? (
        <EmptyState title="That search did not run">{errorMessage}</EmptyState>
      ) : !results ? (
        isIndexing && (
          <EmptyState title="Indexing…">The results will appear as soon as every note has been read.</EmptyState>
        )
      ) : (
        <>
          {rows.length === 0 ? (
            <EmptyState icon={SearchX} title="No results">
              Try fewer words, or join them with OR.
            </EmptyState>
          ) : search.rows.length === 0 ? (
            <p className="search-total" role="status">
              No note has every word
            </p>
          ) : (
            <SearchToolbar results={results} order={order} onOrderChange={(next) => useSearchOrder.setState(next)} />
          )}
          <SearchRemarks search={search} />
          <div className="navigator-list">
            <div {...combobox.listProps}>
              {rows.map((row, index) => (
                <Fragment key={row.key}>
                  {index === search.rows.length && (
                    <div className="closest-notes" role="presentation">
                      Closest notes
                    </div>
                  )}
                  <div {...combobox.getOptionProps(index)} className={getHitClassName(row)} title={row.hit.path}>
                    <HitContent row={row} />
                  </div>
                </Fragment>
              ))}
            </div>
            {search.hasMoreHits && (
              <Button kind="quiet" className="more" onClick={search.showMoreHits}>
                Show more
              </Button>
            )}
          </div>
        </>
      )}
    </>
  );
}

function SyntaxHelp() {
  return (
    <dl className="search-syntax">
      {syntaxHelp.map(([example, meaning]) => (
        <div key={example}>
          <dt>{example}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
