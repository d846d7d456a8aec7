import { ChevronDown } from "lucide-react";
import { type ComponentProps, createContext, type ReactElement, type ReactNode, use, useState } from "react";
import { api, type Column } from "../../bridge";
import { Button } from "../../components/Button";
import { Popover } from "../../components/Popover";
import { useCombobox } from "../../components/useCombobox";
import { useVaultQuery } from "../../workspace/useVaultQuery";
import { useView } from "./viewContext";

const maxOptionCount = 100;

const PropertiesContext = createContext<Column[]>([]);

/** Loads the properties that the controls in `children` offer. */
export function PropertiesProvider({ children }: { children: ReactNode }) {
  const { store, state } = useView();
  const { value } = useVaultQuery("properties", () => api.ListViewProperties(store.source));
  return <PropertiesContext value={value ?? state.columns ?? []}>{children}</PropertiesContext>;
}

const createProperty = (id: string): Column => ({ id, name: id.replace(/^(note|formula|file)\./, "") });

export function useProperty(id = ""): Column {
  return use(PropertiesContext).find((property) => property.id === id) ?? createProperty(id);
}

export function SelectButton({ children, ...props }: ComponentProps<typeof Button>) {
  return (
    <Button className="view-select" {...props}>
      <bdi className="truncate">{children}</bdi>
      <ChevronDown />
    </Button>
  );
}

interface PropertyPickerProps {
  trigger: ReactElement;
  excludedIds?: string[];
  onPick(property: Column): void;
}

export function PropertyPicker({ trigger, excludedIds = [], onPick }: PropertyPickerProps) {
  const [isOpen, setIsOpen] = useState(false);
  function pickProperty(property: Column) {
    setIsOpen(false);
    onPick(property);
  }
  return (
    <Popover trigger={trigger} label="Properties" open={isOpen} onOpenChange={setIsOpen}>
      <PropertyOptions excludedIds={excludedIds} onPick={pickProperty} />
    </Popover>
  );
}

/** A PropertyPicker whose button names the property `id`. */
export function PropertySelect({ id, label, onPick }: { id?: string; label: string; onPick(property: Column): void }) {
  const { name } = useProperty(id);
  return (
    <PropertyPicker
      trigger={<SelectButton aria-label={`${label}: ${name || "none"}`}>{name || "None"}</SelectButton>}
      onPick={onPick}
    />
  );
}

function PropertyOptions({ excludedIds = [], onPick }: Omit<PropertyPickerProps, "trigger">) {
  const properties = use(PropertiesContext);
  const [query, setQuery] = useState("");
  const typedName = query.trim().toLowerCase();
  const isExact = ({ id, name }: Column) => [id, name].some((text) => text.toLowerCase() === typedName);
  const options = properties
    .filter(({ id, name }) => !excludedIds.includes(id) && `${name}\n${id}`.toLowerCase().includes(typedName))
    .sort((a, b) => Number(isExact(b)) - Number(isExact(a)))
    .slice(0, maxOptionCount);
  // A property that no note has yet.
  if (typedName && !properties.some(isExact)) options.push(createProperty(`note.${query.trim()}`));
  const combobox = useCombobox({
    optionCount: options.length,
    query,
    isUpToDate: true,
    onSelect: (index) => options[index] && onPick(options[index]),
  });
  return (
    <div className="view-picker">
      <input
        {...combobox.inputProps}
        className="field"
        aria-label="Find a property"
        placeholder="Find a property"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      {options.length === 0 && <p className="picker-status">That property is listed already.</p>}
      <div {...combobox.listProps}>
        {options.map(({ id, name }, index) => (
          <div key={id} {...combobox.getOptionProps(index)} className="picker-item">
            <bdi className="truncate">{name}</bdi>
            {!id.startsWith("note.") && <span className="truncate item-detail">{id.split(".")[0]}</span>}
          </div>
        ))}
      </div>
    </div>
  );
}
