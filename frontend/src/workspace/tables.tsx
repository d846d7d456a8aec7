// The tabs of kind "table", which list the notes of a type, a tag or a directory. Their resource is "KIND:NAME".

import { Folder, Hash, Table2 } from "lucide-react";
import { TypeIcon, useType } from "./icons";
import type { TabViewProps } from "./tabKinds";
import { openTab } from "./workspace";

export type TableKind = "type" | "tag" | "folder";

export function openTable(kind: TableKind, name: string, newTab = false) {
  openTab({ kind: "table", resource: `${kind}:${name}` }, { newTab, focus: true });
}

export function parseTableResource(resource: string) {
  const [, kind = "", name = ""] = /^(\w+):(.*)$/s.exec(resource) ?? [];
  return { kind, name };
}

export const getTableTitle = (resource: string) => parseTableResource(resource).name;

export function TableIcon({ resource }: TabViewProps) {
  const { kind, name } = parseTableResource(resource);
  const type = useType(kind === "type" ? name : undefined);
  if (type) return <TypeIcon type={type} />;
  return kind === "tag" ? <Hash /> : kind === "folder" ? <Folder /> : <Table2 />;
}
