import { type KeyboardEvent, useEffect, useId, useState } from "react";
import { isComposing, isModPressed } from "../lib/keys";

interface ComboboxOptions {
  optionCount: number;
  /** The first option is selected when this changes. */
  query: string;
  /** False while the list holds the results of an older query. Enter is then deferred until it is true. */
  isUpToDate: boolean;
  onSelect(index: number, isModPressed: boolean): void;
}

/** Controls a listbox from a text input. Spread the results onto the input, the list and each option. */
export function useCombobox({ optionCount, query, isUpToDate, onSelect }: ComboboxOptions) {
  const listId = useId();
  const [selection, setSelection] = useState({ query, index: 0 });
  const [pendingEnter, setPendingEnter] = useState<{ isModPressed: boolean } | null>(null);
  const selectedIndex = selection.query === query ? Math.max(Math.min(selection.index, optionCount - 1), 0) : 0;

  useEffect(() => {
    if (!pendingEnter || !isUpToDate) return;
    setPendingEnter(null);
    // Outside React's commit phase, since the callback may close a dialog synchronously.
    if (optionCount > 0) queueMicrotask(() => onSelect(selectedIndex, pendingEnter.isModPressed));
  });

  function onKeyDown(event: KeyboardEvent) {
    const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (isComposing(event.nativeEvent) || (!offset && event.key !== "Enter")) return;
    event.preventDefault();
    if (!offset) return setPendingEnter({ isModPressed: isModPressed(event) });
    const nextIndex = (selectedIndex + offset + optionCount) % optionCount || 0;
    setSelection({ query, index: nextIndex });
    document.getElementById(`${listId}-${nextIndex}`)?.scrollIntoView({ block: "nearest" });
  }

  return {
    inputProps: {
      role: "combobox",
      "aria-expanded": optionCount > 0,
      "aria-controls": listId,
      "aria-activedescendant": optionCount > 0 ? `${listId}-${selectedIndex}` : undefined,
      readOnly: pendingEnter !== null, // or the next key would change what Enter selects
      spellCheck: false,
      dir: "auto",
      onKeyDown,
    },
    listProps: { id: listId, role: "listbox", tabIndex: -1 },
    getOptionProps: (index: number) => ({
      id: `${listId}-${index}`,
      role: "option",
      "aria-selected": index === selectedIndex,
      onClick(event: { ctrlKey: boolean; metaKey: boolean }) {
        setSelection({ query, index });
        onSelect(index, isModPressed(event));
      },
    }),
  };
}
