import { createContext, use } from "react";
import { useStore } from "zustand";
import type { ViewState } from "../../bridge";
import type { ViewActions } from "./viewActions";
import type { ViewData, ViewStore } from "./viewStore";

export interface OpenView {
  store: ViewStore;
  actions: ViewActions;
  state: ViewState;
}

export const ViewContext = createContext<OpenView | null>(null);

export function useView(): OpenView {
  const view = use(ViewContext);
  if (!view) throw new Error("useView was called outside a ViewContext");
  return view;
}

export const useViewData = <T>(select: (data: ViewData) => T): T => useStore(useView().store.data, select);
