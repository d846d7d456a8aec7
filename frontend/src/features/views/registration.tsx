// This module is in the launch bundle. The code that displays a view loads when the first one is shown.

import type { ComponentType } from "react";
import { createLazyComponent } from "../../components/lazyComponent";
import { getViewName, isViewFile } from "../../lib/paths";
import { registerEmbed, registerFence } from "../../workspace/noteBlocks";
import { registerTabKind } from "../../workspace/tabKinds";
import { getTableTitle, TableIcon } from "../../workspace/tables";
import type { AgentProps } from "./hosts";

type Hosts = typeof import("./hosts");

/** Registers the tab kinds, the embed and the fence. Call it before the kind "text", which matches view files too. */
export function registerViews(agentProps: AgentProps) {
  const createLazyHost = <Props extends object>(selectHost: (hosts: Hosts) => ComponentType<Props & AgentProps>) =>
    createLazyComponent(async () => {
      const Host = selectHost(await import("./hosts"));
      return (props: Props) => <Host {...props} {...agentProps} />;
    });
  const label = "The view";
  registerTabKind({
    name: "view",
    label,
    matchesPath: isViewFile,
    getTitle: getViewName,
    View: createLazyHost((hosts) => hosts.ViewTab),
  });
  registerTabKind({
    name: "table",
    label,
    getTitle: getTableTitle,
    Icon: TableIcon,
    View: createLazyHost((hosts) => hosts.TableTab),
  });
  registerEmbed({ label, matchesPath: isViewFile, View: createLazyHost((hosts) => hosts.ViewEmbed) });
  registerFence({ label, language: "base", View: createLazyHost((hosts) => hosts.ViewFence) });
}
