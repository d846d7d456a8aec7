import { Facet } from "@codemirror/state";

/** True in source mode, where no markup is hidden. */
export const showSource = Facet.define<boolean, boolean>({ combine: (values) => values.includes(true) });
