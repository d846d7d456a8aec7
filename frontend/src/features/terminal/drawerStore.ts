import { create } from "zustand";
import type { Program } from "../../bridge";

export const toggleShortcut = "Ctrl+`";

interface DrawerState {
  /** The programs that have a tab. Hiding the drawer leaves them running. */
  programs: Program[];
  activeProgram: Program | null;
  height: number;
}

export const useDrawer = create<DrawerState>(() => ({ programs: [], activeProgram: null, height: 260 }));

let previouslyFocused: Element | null = null;

export function showProgram(program: Program) {
  const { programs, activeProgram } = useDrawer.getState();
  if (!activeProgram) previouslyFocused = document.activeElement;
  useDrawer.setState({
    programs: programs.includes(program) ? programs : [...programs, program],
    activeProgram: program,
  });
}

export function hideDrawer() {
  if (previouslyFocused instanceof HTMLElement && document.activeElement?.closest(".drawer")) previouslyFocused.focus();
  useDrawer.setState({ activeProgram: null });
}

export function toggleDrawer() {
  if (useDrawer.getState().activeProgram) hideDrawer();
  else showProgram("shell");
}

/** Removes a program's tab, which terminates the program. */
export function closeProgram(program: Program) {
  if (useDrawer.getState().activeProgram === program) hideDrawer();
  useDrawer.setState(({ programs }) => ({ programs: programs.filter((other) => other !== program) }));
}
