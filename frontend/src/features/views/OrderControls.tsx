// The controls for a view's sort, grouping and limit, and for its columns.

import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { SortKey, ViewEdit } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { ValueField } from "./FilterControls";
import { PropertyPicker, PropertySelect, useProperty } from "./PropertyPicker";
import { useView } from "./viewContext";

/** One setting, which changes here at once, ahead of the view's file. */
function useSetting<Name extends keyof ViewEdit>(name: Name, initialValue: NonNullable<ViewEdit[Name]>) {
  const { actions } = useView();
  const [value, setValue] = useState(initialValue);
  function changeValue(changed: typeof value) {
    setValue(changed);
    actions.editView({ [name]: changed });
  }
  return [value, changeValue] as const;
}

function AddPropertyButton({
  label,
  excludedIds,
  onPick,
}: {
  label: string;
  excludedIds: string[];
  onPick(id: string): void;
}) {
  const trigger = (
    <Button kind="quiet">
      <Plus /> {label}
    </Button>
  );
  return <PropertyPicker trigger={trigger} excludedIds={excludedIds} onPick={({ id }) => onPick(id)} />;
}

export function SortControls() {
  const { settings, layout } = useView().state;
  const [sort, setSort] = useSetting("sort", settings.sort ?? []);
  const [group, setGroup] = useSetting("group", settings.group ?? { property: "" });
  const [limit, setLimit] = useSetting("limit", settings.limit ?? 0);
  const canGroup = settings.is_tolaria ? layout === "kanban" : layout !== "calendar";
  return (
    <div className="view-controls">
      <h3>Sort by</h3>
      {sort.map((key, index) => (
        <SortKeyFields
          key={index}
          label="Sort by"
          sortKey={key}
          onChange={(changed) => setSort(changed ? sort.with(index, changed) : sort.toSpliced(index, 1))}
        />
      ))}
      {!(settings.is_tolaria && sort.length > 0) && (
        <AddPropertyButton
          label="Add a sort"
          excludedIds={sort.map(({ property }) => property)}
          onPick={(property) => setSort([...sort, { property }])}
        />
      )}
      {canGroup && <h3>Group by</h3>}
      {canGroup &&
        (group.property ? (
          <SortKeyFields
            label="Group by"
            sortKey={group}
            hasDirection={!settings.is_tolaria}
            onChange={(changed) => setGroup(changed ?? { property: "" })}
          />
        ) : (
          <AddPropertyButton label="Add a grouping" excludedIds={[]} onPick={(property) => setGroup({ property })} />
        ))}
      {!settings.is_tolaria && (
        <Setting title="Show at most">
          <ValueField
            label="All rows"
            value={limit ? String(limit) : ""}
            onChange={(text) => setLimit(Math.max(Number.parseInt(text, 10) || 0, 0))}
          />
        </Setting>
      )}
    </div>
  );
}

interface SortKeyFieldsProps {
  label: string;
  sortKey: SortKey;
  hasDirection?: boolean;
  /** Receives undefined if the key is removed. */
  onChange(sortKey: SortKey | undefined): void;
}

function SortKeyFields({ label, sortKey, hasDirection = true, onChange }: SortKeyFieldsProps) {
  const { property, descending } = sortKey;
  return (
    <div className="view-control">
      <PropertySelect id={property} label={label} onPick={({ id }) => onChange({ property: id, descending })} />
      {hasDirection && (
        <Button onClick={() => onChange({ property, descending: !descending })}>
          {descending ? <ArrowDown /> : <ArrowUp />}
          {descending ? "Descending" : "Ascending"}
        </Button>
      )}
      <span className="view-spacer" />
      <IconButton icon={X} label={`Remove “${label}”`} onClick={() => onChange(undefined)} />
    </div>
  );
}

function Setting({ title, children }: { title: string; children: ReactNode }) {
  return (
    <>
      <h3>{title}</h3>
      <div className="view-control">{children}</div>
    </>
  );
}

export function ColumnControls() {
  const { settings, layout } = useView().state;
  const [ids, setIds] = useSetting("columns", settings.columns ?? []);
  if (layout === "calendar") {
    return (
      <div className="view-controls">
        <PropertySetting title="Date" name="date_property" />
        <PropertySetting title="End date" name="end_date_property" />
      </div>
    );
  }
  const moveColumn = (id: string, index: number) => setIds(ids.filter((other) => other !== id).toSpliced(index, 0, id));
  return (
    <div className="view-controls">
      {ids.map((id, index) => (
        <div key={id} className="view-control">
          <PropertyName id={id} />
          <IconButton
            icon={ArrowUp}
            label="Move up"
            aria-disabled={index === 0}
            onClick={() => moveColumn(id, Math.max(index - 1, 0))}
          />
          <IconButton
            icon={ArrowDown}
            label="Move down"
            aria-disabled={index === ids.length - 1}
            onClick={() => moveColumn(id, index + 1)}
          />
          <IconButton
            icon={X}
            label="Hide"
            disabled={ids.length === 1}
            onClick={() => setIds(ids.toSpliced(index, 1))}
          />
        </div>
      ))}
      <AddPropertyButton label="Add a property" excludedIds={ids} onPick={(id) => setIds([...ids, id])} />
      {layout === "cards" && !settings.is_tolaria && <PropertySetting title="Cover image" name="image" />}
    </div>
  );
}

const PropertyName = ({ id }: { id: string }) => <bdi className="truncate view-spacer">{useProperty(id).name}</bdi>;

function PropertySetting({ title, name }: { title: string; name: "image" | "date_property" | "end_date_property" }) {
  const [id, setId] = useSetting(name, useView().state.settings[name] ?? "");
  return (
    <Setting title={title}>
      <PropertySelect id={id} label={title} onPick={(property) => setId(property.id)} />
      <span className="view-spacer" />
      {id && <IconButton icon={X} label={`Remove “${title}”`} onClick={() => setId("")} />}
    </Setting>
  );
}
