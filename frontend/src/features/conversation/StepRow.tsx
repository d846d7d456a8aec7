import type { LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";

interface StepRowProps {
  icon: LucideIcon;
  verb: string;
  object?: string;
  summary?: ReactNode;
  isRunning?: boolean;
  defaultOpen?: boolean;
  /** Called only while the row is expanded. */
  renderDetail(): ReactNode;
}

/** An expandable row for one step of a turn. */
export function StepRow({
  icon: Icon,
  verb,
  object,
  summary,
  isRunning,
  defaultOpen = false,
  renderDetail,
}: StepRowProps) {
  const [openOverride, setOpenOverride] = useState<boolean>();
  const isOpen = openOverride ?? defaultOpen;
  return (
    <div className="step">
      <button
        type="button"
        className="step-line"
        aria-expanded={isOpen}
        aria-busy={isRunning}
        onClick={() => setOpenOverride(!isOpen)}
      >
        <Icon className={isRunning ? "pulsing" : undefined} />
        <span className="muted">{verb}</span> <bdi className="truncate step-object">{object}</bdi>{" "}
        <span className="step-aside">{summary}</span>
      </button>
      {isOpen && <div className="step-detail">{renderDetail()}</div>}
    </div>
  );
}
