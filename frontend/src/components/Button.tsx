import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { formatShortcut } from "../lib/keys";

interface ButtonProps extends ComponentProps<"button"> {
  kind?: "plain" | "primary" | "quiet";
}

export function Button({ kind = "plain", className = "", ...props }: ButtonProps) {
  return <button type="button" className={`button ${kind} ${className}`} {...props} />;
}

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  /** Read by screen readers and shown as the tooltip. */
  label: string;
  /** The equivalent shortcut, such as "Mod+N". */
  shortcut?: string;
}

export function IconButton({ icon: Icon, label, shortcut, className = "", ...props }: IconButtonProps) {
  const title = shortcut ? `${label} (${formatShortcut(shortcut)})` : label;
  return (
    <Button kind="quiet" className={`icon ${className}`} aria-label={label} title={title} {...props}>
      <Icon />
    </Button>
  );
}
