import { Popover as Primitive } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

interface PopoverProps extends Pick<Primitive.PopoverProps, "open" | "onOpenChange"> {
  /** The button that opens it. */
  trigger: ReactElement;
  label: string;
  align?: "start" | "end";
  /** Mounted only while the popover is open. */
  children: ReactNode;
}

/** A panel of controls under a button. Esc or a click outside closes it, and returns the focus to the button. */
export function Popover({ trigger, label, align = "start", children, ...props }: PopoverProps) {
  return (
    <Primitive.Root {...props}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          className="menu popover"
          aria-label={label}
          align={align}
          sideOffset={4}
          collisionPadding={8}
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
