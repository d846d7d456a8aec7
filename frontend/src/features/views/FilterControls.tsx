import { Ellipsis, Plus, X } from "lucide-react";
import { useState } from "react";
import type { Column, ConditionOperator, FilterNode } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { Menu } from "../../components/Menu";
import { LinkedText, TextField } from "../../workspace/fields/TextField";
import { listValueCompletions } from "./CellEditor";
import { PropertyPicker, PropertySelect, SelectButton, useProperty } from "./PropertyPicker";
import { useView } from "./viewContext";

const conjunctionLabels: Record<string, string> = {
  and: "All of these are true",
  or: "Any of these is true",
  not: "None of these is true",
};

const operatorLabels: Record<ConditionOperator, string> = {
  equals: "is",
  not_equals: "is not",
  contains: "contains",
  not_contains: "does not contain",
  starts_with: "starts with",
  ends_with: "ends with",
  less: "is less than",
  at_most: "is at most",
  greater: "is more than",
  at_least: "is at least",
  is_empty: "is empty",
  is_not_empty: "is not empty",
};

const dateOperatorLabels: Partial<Record<ConditionOperator, string>> = {
  less: "is before",
  at_most: "is on or before",
  greater: "is after",
  at_least: "is on or after",
};

const isDateType = (type = "") => type.startsWith("date");

/** The operators that suit `property`. The first is the default. */
function listOperators({ id, type = "text" }: Column): ConditionOperator[] {
  const emptiness = ["is_empty", "is_not_empty"] as const;
  if (/^(multitext|tags|aliases)$/.test(type) || id === "file.folder")
    return ["contains", "not_contains", ...emptiness];
  if (type === "checkbox") return ["equals", "not_equals"];
  if (type === "number" || isDateType(type))
    return ["equals", "not_equals", "less", "at_most", "greater", "at_least", ...emptiness];
  return ["equals", "not_equals", "contains", "not_contains", "starts_with", "ends_with", ...emptiness];
}

const createCondition = (property: Column): FilterNode => ({
  property: property.id,
  type: property.type,
  operator: listOperators(property)[0],
  value: property.type === "checkbox" ? "true" : "",
});

export const countConditions = (node: FilterNode): number =>
  node.conjunction ? (node.children ?? []).reduce((sum, child) => sum + countConditions(child), 0) : 1;

export function FilterControls() {
  const { state, actions } = useView();
  // A condition without a value exists only here.
  const [filter, setFilter] = useState(state.settings.filter);
  const [sharedFilter, setSharedFilter] = useState(state.settings.shared_filter);
  const hasSharedFilter = countConditions(state.settings.shared_filter) > 0 || (state.views?.length ?? 0) > 1;
  return (
    <div className="view-controls wide">
      {hasSharedFilter && <h3>This view</h3>}
      <FilterGroup
        group={filter}
        onChange={(changed) => {
          setFilter(changed);
          actions.editView({ filter: changed });
        }}
      />
      {hasSharedFilter && <h3>Every view of the file</h3>}
      {hasSharedFilter && (
        <FilterGroup
          group={sharedFilter}
          onChange={(changed) => {
            setSharedFilter(changed);
            actions.editView({ shared_filter: changed });
          }}
        />
      )}
    </div>
  );
}

function FilterGroup({ group, onChange }: { group: FilterNode; onChange(group: FilterNode): void }) {
  const isTolaria = useView().state.settings.is_tolaria;
  const children = group.children ?? [];
  const setChildren = (changed: FilterNode[]) => onChange({ ...group, children: changed });
  const conjunctionItems = Object.entries(conjunctionLabels).map(([conjunction, label]) => ({
    label,
    checked: conjunction === group.conjunction,
    disabled: isTolaria && conjunction === "not",
    run: () => onChange({ ...group, conjunction }),
  }));
  const additionItems = [
    { label: "Add a group", run: () => setChildren([...children, { conjunction: "or" }]) },
    { label: "Add an expression", disabled: isTolaria, run: () => setChildren([...children, { expression: "" }]) },
  ];
  return (
    <div className="view-filter-group">
      {(children.length > 1 || group.conjunction !== "and") && (
        <Menu
          items={conjunctionItems}
          trigger={<SelectButton kind="quiet">{conjunctionLabels[group.conjunction ?? ""]}</SelectButton>}
        />
      )}
      {children.map((child, index) => {
        const replaceChild = (changed: FilterNode) => setChildren(children.with(index, changed));
        return (
          <div key={index} className="view-control">
            {child.conjunction ? (
              <FilterGroup group={child} onChange={replaceChild} />
            ) : child.property ? (
              <ConditionFields condition={child} onChange={replaceChild} />
            ) : (
              <ValueField
                label="Expression"
                value={child.expression ?? ""}
                readOnly={isTolaria}
                onChange={(expression) => replaceChild({ expression })}
              />
            )}
            <IconButton
              icon={X}
              label="Remove the condition"
              onClick={() => setChildren(children.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <div className="view-control">
        <PropertyPicker
          trigger={
            <Button kind="quiet">
              <Plus /> Add a condition
            </Button>
          }
          onPick={(property) => setChildren([...children, createCondition(property)])}
        />
        <Menu items={additionItems} trigger={<IconButton icon={Ellipsis} label="Add a group or an expression" />} />
      </div>
    </div>
  );
}

function ConditionFields({ condition, onChange }: { condition: FilterNode; onChange(condition: FilterNode): void }) {
  const { operators } = useView().state.settings;
  const property = useProperty(condition.property);
  const { operator = "equals", value = "" } = condition;
  // Without `source`, the condition is written anew.
  const changeCondition = (changes: FilterNode) =>
    onChange({ property: property.id, type: property.type, operator, value, ...changes });
  const getLabel = (name: ConditionOperator) =>
    (isDateType(property.type) && dateOperatorLabels[name]) || operatorLabels[name];
  const operatorItems = listOperators(property)
    .filter((name) => operators?.includes(name))
    .map((name) => ({
      label: getLabel(name),
      checked: name === operator,
      run: () => changeCondition({ operator: name }),
    }));
  async function listCompletions(typedText: string) {
    if (property.type === "checkbox") return [{ label: "true" }, { label: "false" }];
    if (isDateType(property.type)) return [{ label: "today" }];
    return property.key ? listValueCompletions(property.key, typedText) : [];
  }
  return (
    <>
      <PropertySelect id={property.id} label="Property" onPick={(picked) => onChange(createCondition(picked))} />
      <Menu items={operatorItems} trigger={<SelectButton>{getLabel(operator)}</SelectButton>} />
      {operator.endsWith("_empty") ? (
        <span className="view-spacer" />
      ) : (
        <ValueField
          label={isDateType(property.type) ? "YYYY-MM-DD" : "Value"}
          value={value}
          listCompletions={listCompletions}
          onChange={(text) => changeCondition({ value: text })}
        />
      )}
    </>
  );
}

interface ValueFieldProps {
  label: string;
  value: string;
  readOnly?: boolean;
  listCompletions?(typedText: string): Promise<{ label: string }[]>;
  /** Called on Enter, and when the field loses the focus. */
  onChange(value: string): void;
}

export function ValueField({ label, value, readOnly = false, listCompletions, onChange }: ValueFieldProps) {
  const { source } = useView().store;
  function commitText(text: string) {
    if (text.trim() !== value) onChange(text.trim());
    return false;
  }
  return (
    <div className="view-value">
      <TextField
        label={label}
        path={source.this ?? ""}
        value={value}
        readOnly={readOnly}
        listCompletions={listCompletions}
        onDone={commitText}
        onExit={() => document.activeElement?.closest<HTMLElement>(".popover")?.focus()}
      >
        {value ? <LinkedText text={value} /> : <span className="property-empty">{label}</span>}
      </TextField>
    </div>
  );
}
