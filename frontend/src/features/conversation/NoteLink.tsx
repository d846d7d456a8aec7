import type { MouseEvent, ReactNode } from "react";
import { isModPressed } from "../../lib/keys";
import { openLink } from "../../workspace/links";

/** A link to a note. `target` is a path or a wikilink target. */
export function NoteLink({ target, children }: { target: string; children: ReactNode }) {
  const handleClick = (event: MouseEvent) => {
    event.preventDefault();
    if (event.button <= 1) openLink("", target, { newTab: event.button === 1 || isModPressed(event) });
  };
  return (
    <a href={encodeURIComponent(target)} onClick={handleClick} onAuxClick={handleClick}>
      {children}
    </a>
  );
}
