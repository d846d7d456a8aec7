import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Dialog } from "../components/Dialog";
import { closeModal } from "../components/modal";
import { useCombobox } from "../components/useCombobox";
import { formatShortcut } from "../lib/keys";
import { useVaultQuery } from "./useVaultQuery";

export interface PickerItem {
  id: string;
  label: string;
  detail?: string;
  icon?: ReactNode;
  shortcut?: string;
  depth?: number;
  /** Runs after the picker has closed. */
  run(isModPressed: boolean): void;
}

interface PickerProps {
  title: string;
  findItems(query: string): Promise<PickerItem[]>;
  /** The message for an empty result. */
  emptyMessage: string;
  footer?: ReactNode;
}

/** A dialog that filters a list by a query, and runs one item. Display it with showModal. */
export function Picker({ title, findItems, emptyMessage, footer }: PickerProps) {
  const [query, setQuery] = useState("");
  const { key, value: items = [], errorMessage } = useVaultQuery(query, () => findItems(query));
  const combobox = useCombobox({
    optionCount: items.length,
    query,
    isUpToDate: key === query,
    onSelect(index, isModPressed) {
      closeModal();
      items[index]?.run(isModPressed);
    },
  });

  return (
    <Dialog title={title} onClose={closeModal} wide bare>
      <label className="picker-field">
        <Search />
        <input
          {...combobox.inputProps}
          data-autofocus
          aria-label={title}
          placeholder={title}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      </label>
      <div {...combobox.listProps} className="picker-list" aria-busy={key !== query}>
        {items.map((item, index) => (
          <div key={item.id} {...combobox.getOptionProps(index)} className="picker-item">
            {item.icon}
            <bdi className="truncate" style={{ marginInlineStart: 16 * (item.depth ?? 0) }}>
              {item.label}
            </bdi>
            <bdi className="truncate item-detail">{item.detail}</bdi>
            {item.shortcut && <kbd>{formatShortcut(item.shortcut)}</kbd>}
          </div>
        ))}
      </div>
      {items.length === 0 && (
        <p className="picker-status" role="status">
          {errorMessage ?? (key === undefined ? "Looking…" : emptyMessage)}
        </p>
      )}
      {footer && <footer className="picker-footer">{footer}</footer>}
    </Dialog>
  );
}

/** The items whose label contains every word of `query`. Labels that start with `query` come first. */
export function filterItems(items: PickerItem[], query: string): PickerItem[] {
  const normalizedQuery = query.trim().toLowerCase();
  const words = normalizedQuery.split(/\s+/);
  const getPrefixRank = (item: PickerItem) => Number(item.label.toLowerCase().startsWith(normalizedQuery));
  return items
    .filter((item) => words.every((word) => item.label.toLowerCase().includes(word)))
    .sort((a, b) => getPrefixRank(b) - getPrefixRank(a));
}
