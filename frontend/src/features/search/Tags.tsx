import { Hash, Pencil, Table2 } from "lucide-react";
import { useState } from "react";
import { api } from "../../bridge";
import { Button } from "../../components/Button";
import { EmptyState } from "../../components/EmptyState";
import { ContextMenu, type MenuItem } from "../../components/Menu";
import { useCombobox } from "../../components/useCombobox";
import { promptRenameTag } from "../../workspace/batch/batchPrompts";
import { showSearchResults } from "../../workspace/layout";
import { openTable } from "../../workspace/tables";
import { useVaultQuery } from "../../workspace/useVaultQuery";

function getTagMenuItems(tag: string): MenuItem[] {
  return [
    { label: "Open as a table", icon: Table2, run: () => openTable("tag", tag) },
    { label: "Rename…", icon: Pencil, shortcut: "F2", run: () => promptRenameTag(tag) },
  ];
}

export function Tags() {
  const { key, value, errorMessage } = useVaultQuery("tags", api.ListTags);
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(200);
  const [menu, setMenu] = useState<{ x: number; y: number; tag: string }>();
  const normalizedQuery = query.trim().replace(/^#/, "").toLowerCase();
  const tags = value?.filter(({ name }) => name.toLowerCase().includes(normalizedQuery)) ?? [];
  const choice = useCombobox({
    optionCount: Math.min(tags.length, limit),
    query,
    isUpToDate: key !== undefined,
    onSelect: (index) => showSearchResults(`tag:${tags[index]?.name}`),
  });

  if (errorMessage) return <EmptyState title="The tags could not be listed">{errorMessage}</EmptyState>;
  if (key !== undefined && !value?.length) {
    return (
      <EmptyState icon={Hash} title="No tags yet">
        Write #like-this in any note.
      </EmptyState>
    );
  }
  return (
    <>
      <input
        {...choice.inputProps}
        // biome-ignore lint/a11y/noAutofocus: it is mounted only when the user opens the tag list
        autoFocus
        className="field search-field"
        aria-label="Find a tag"
        placeholder="Find a tag"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "F2") return choice.inputProps.onKeyDown(event);
          event.preventDefault();
          const selectedTag = tags.find((_, index) => choice.getOptionProps(index)["aria-selected"]);
          if (selectedTag) promptRenameTag(selectedTag.name);
        }}
      />
      {tags.length === 0 && <EmptyState title={key === undefined ? "Indexing…" : "No tag has that name"} />}
      <div className="navigator-list">
        <div {...choice.listProps}>
          {tags.slice(0, limit).map(({ name, count }, index) => (
            // biome-ignore lint/a11y/noStaticElementInteractions: getOptionProps gives it a role
            <div
              key={name}
              {...choice.getOptionProps(index)}
              className="row"
              title={name}
              onContextMenu={(event) => {
                event.preventDefault();
                setMenu({ x: event.clientX, y: event.clientY, tag: name });
              }}
            >
              <Hash />
              <bdi className="truncate row-name">{name}</bdi>
              <span className="count">{count.toLocaleString("en")}</span>
            </div>
          ))}
        </div>
        {tags.length > limit && (
          <Button kind="quiet" className="more" onClick={() => setLimit(limit * 2)}>
            Show more
          </Button>
        )}
      </div>
      {menu && (
        <ContextMenu
          position={menu}
          label="Tag actions"
          items={getTagMenuItems(menu.tag)}
          onClose={() => setMenu(undefined)}
        />
      )}
    </>
  );
}
