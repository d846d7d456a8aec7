import { FitAddon } from "@xterm/addon-fit";
import { type ITheme, Terminal } from "@xterm/xterm";
import { api, type Program, type TerminalOutput } from "../../bridge";
import { poll } from "../../bridge/poll";
import { formatError, showError } from "../../components/toast";
import { matchesShortcut } from "../../lib/keys";
import { TaskQueue } from "../../lib/taskQueue";
import { toggleShortcut } from "./drawerStore";

export interface TerminalSession {
  focus(): void;
  /** Reapplies the page's colours. */
  updateTheme(): void;
  /** Terminates the program and its descendants. */
  close(): void;
}

/** Runs `program` in a terminal that is rendered in `container`. */
export function openTerminalSession(
  container: HTMLElement,
  program: Program,
  onExit: (exitCode: number) => void,
): TerminalSession {
  const terminal = new Terminal({
    fontFamily: getComputedStyle(container).fontFamily,
    fontSize: 13,
    lineHeight: 1.15,
    scrollback: 5000,
    minimumContrastRatio: 4.5,
    theme: readTheme(container),
    linkHandler: { activate: (_, url) => api.OpenURL(url).catch(showError) },
  });
  const fitAddon = new FitAddon();
  terminal.loadAddon(fitAddon);
  terminal.open(container);
  terminal.attachCustomKeyEventHandler((event) => belongsToProgram(event, terminal));
  fitAddon.fit();
  const observer = new ResizeObserver(() => container.offsetHeight > 0 && fitAddon.fit());
  observer.observe(container);

  let isClosed = false;
  const runId = api.StartTerminal(program, terminal.cols, terminal.rows);
  // The bridge does not preserve the order of calls, so they are serialized.
  const callQueue = new TaskQueue();
  function enqueueCall(call: (runId: number) => Promise<void>) {
    callQueue.enqueue(() => runId.then(call)).catch(() => {}); // the read loop reports a failed program
  }
  terminal.onData((text) => enqueueCall((runId) => api.WriteTerminal(runId, text)));
  terminal.onResize(({ cols, rows }) => enqueueCall((runId) => api.ResizeTerminal(runId, cols, rows)));

  // Backpressure: the next read waits until the previous output has rendered, so heavy output blocks the program and
  // not the window.
  let hasExited = false;
  function writeOutput({ data = "", exit_code }: TerminalOutput) {
    hasExited = exit_code !== undefined;
    if (exit_code !== undefined) return onExit(exit_code);
    // Written as bytes, so that the terminal reassembles a character that is split between two reads.
    const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
    return new Promise<void>((resolve) => terminal.write(bytes, resolve));
  }
  poll(
    () => runId.then(api.ReadTerminal),
    writeOutput,
    () => !isClosed && !hasExited,
  ).catch((error) => {
    if (isClosed) return;
    terminal.write(formatError(error).replaceAll("\n", "\r\n"));
    onExit(-1);
  });

  return {
    focus: () => terminal.focus(),
    updateTheme() {
      terminal.options.theme = readTheme(container);
    },
    close() {
      isClosed = true;
      observer.disconnect();
      terminal.dispose();
      runId.then(api.CloseTerminal, () => {}).catch(showError); // the read loop has reported a failed start
    },
  };
}

function belongsToProgram(event: KeyboardEvent, terminal: Terminal): boolean {
  const isOneOf = (...keys: string[]) => keys.some((key) => matchesShortcut(key, event));
  if (terminal.hasSelection() && isOneOf("Mod+C", "Mod+Shift+C")) {
    event.preventDefault();
    document.execCommand("copy");
    terminal.clearSelection();
    return false;
  }
  return !isOneOf(toggleShortcut, "F6", "Mod+V", "Mod+Shift+V");
}

/** xterm cannot read CSS variables, so the theme comes from the computed style of `container`. */
function readTheme(container: HTMLElement): ITheme {
  const { color, backgroundColor, outlineColor } = getComputedStyle(container);
  return {
    foreground: color,
    background: backgroundColor,
    cursor: color,
    cursorAccent: backgroundColor,
    selectionBackground: outlineColor,
  };
}
