import "@xterm/xterm/css/xterm.css";
import { ChevronDown, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api, type Program } from "../../bridge";
import { Button, IconButton } from "../../components/Button";
import { showError, showToast } from "../../components/toast";
import { usePreferences } from "../../workspace/preferences";
import { closeProgram, hideDrawer, showProgram, toggleShortcut, useDrawer } from "./drawerStore";
import { openTerminalSession, type TerminalSession } from "./terminal";
import "./drawer.css";

const titles: Record<Program, string> = { shell: "Terminal", "sign-in": "Sign in" };

export function TerminalDrawer() {
  const { programs, activeProgram, height } = useDrawer();
  return (
    <section className="drawer" aria-label="Terminal" hidden={!activeProgram} style={{ height }}>
      <ResizeHandle height={height} />
      <header>
        {programs.map((program) => (
          <Button
            key={program}
            kind="quiet"
            aria-pressed={program === activeProgram}
            onClick={() => showProgram(program)}
          >
            {titles[program]}
          </Button>
        ))}
        <span className="muted truncate">
          {activeProgram === "sign-in" && "Finish in your browser. This closes by itself."}
        </span>
        <IconButton
          icon={ChevronDown}
          label="Hide, and keep it running"
          shortcut={toggleShortcut}
          onClick={hideDrawer}
        />
        <IconButton
          icon={X}
          label="Close, and end its programs"
          onClick={() => activeProgram && closeProgram(activeProgram)}
        />
      </header>
      {programs.map((program) => (
        <ProgramView key={program} program={program} isVisible={program === activeProgram} />
      ))}
    </section>
  );
}

function ProgramView({ program, isVisible }: { program: Program; isVisible: boolean }) {
  const containerRef = useRef<HTMLDivElement>(null);
  const [session, setSession] = useState<TerminalSession>();
  const [hasFailed, setFailed] = useState(false);
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const newSession = openTerminalSession(containerRef.current as HTMLElement, program, (exitCode) => {
      if (exitCode !== 0) return setFailed(true);
      closeProgram(program);
      if (program === "sign-in") api.RestartCLI().then(() => showToast("Signed in to Claude Code"), showError);
    });
    setSession(newSession);
    setFailed(false);
    return newSession.close;
  }, [program, attempt]);
  useEffect(() => void (isVisible && session?.focus()), [isVisible, session]);
  useEffect(() => session && usePreferences.subscribe(session.updateTheme), [session]);

  return (
    <div className="drawer-run" hidden={!isVisible}>
      <div className="drawer-screen" ref={containerRef} />
      {hasFailed && (
        <footer role="alert">
          {program === "sign-in" ? "The sign-in did not finish." : "The shell has ended."}
          <Button autoFocus onClick={() => setAttempt(attempt + 1)}>
            Start again
          </Button>
        </footer>
      )}
    </div>
  );
}

function ResizeHandle({ height }: { height: number }) {
  const minHeight = 120;
  const maxHeight = Math.round(innerHeight * 0.7);
  const resizeDrawer = (newHeight: number) =>
    useDrawer.setState({ height: Math.round(Math.min(Math.max(newHeight, minHeight), maxHeight)) });
  return (
    <hr
      className="resizer"
      tabIndex={0}
      aria-label="Terminal height"
      aria-valuenow={height}
      aria-valuemin={minHeight}
      aria-valuemax={maxHeight}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onMouseDown={(event) => event.preventDefault()}
      onPointerMove={({ currentTarget, pointerId, clientY }) => {
        const bottom = currentTarget.parentElement?.getBoundingClientRect().bottom ?? 0;
        if (currentTarget.hasPointerCapture(pointerId)) resizeDrawer(bottom - clientY);
      }}
      onKeyDown={({ key }) => resizeDrawer(height + ({ ArrowUp: 16, ArrowDown: -16 }[key] ?? 0))}
    />
  );
}
