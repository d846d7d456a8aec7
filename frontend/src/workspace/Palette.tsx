import { showModal } from "../components/modal";
import { getAvailableCommands, runCommand } from "./commands";
import { filterItems, Picker } from "./Picker";

/** Lists every available command, with its shortcut. */
export function showPalette() {
  const items = getAvailableCommands()
    .filter(({ id }) => id !== "palette")
    .map(({ id, title, key }) => ({ id, label: title, shortcut: key, run: () => runCommand(id) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  showModal(
    <Picker
      title="Run a command"
      findItems={async (query) => filterItems(items, query)}
      emptyMessage="No command has that name."
    />,
  );
}
