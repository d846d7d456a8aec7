import { Folder } from "lucide-react";
import { api } from "../../bridge";
import { showModal } from "../../components/modal";
import { filterItems, Picker } from "../../workspace/Picker";

/** Lets the user choose one of the directories that `isAllowed` accepts. The vault's root is "". */
export function showDirectoryPicker(
  title: string,
  isAllowed: (directory: string) => boolean,
  onChoose: (directory: string) => void,
) {
  const pickerItems = api.ListAllDirectories().then((directories) =>
    ["", ...(directories ?? [])].filter(isAllowed).map((directory) => ({
      id: directory,
      label: directory || "Top of the vault",
      icon: <Folder />,
      run: () => onChoose(directory),
    })),
  );
  const findDirectories = async (query: string) => filterItems(await pickerItems, query).slice(0, 100);
  showModal(<Picker title={title} findItems={findDirectories} emptyMessage="No folder has that name." />);
}
