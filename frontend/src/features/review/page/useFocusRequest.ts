import { useEffect, useEffectEvent } from "react";
import { clearDestination, useWorkspace } from "../../../workspace/workspace";

/** Calls `focus` whenever the tab of `resource` is opened with the option `focus`. */
export function useFocusRequest(resource: string, focus: () => void) {
  const isRequested = useWorkspace(({ destination }) => destination?.path === resource && destination.focus);
  const handleRequest = useEffectEvent(focus);
  useEffect(() => {
    if (!isRequested) return;
    handleRequest();
    clearDestination();
  }, [isRequested]);
}
