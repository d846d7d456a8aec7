import { createContext } from "react";

/** The id of the pane around a component, or undefined outside the panes. */
export const PaneIdContext = createContext<number | undefined>(undefined);
