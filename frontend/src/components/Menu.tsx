import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactElement, useRef, useState } from "react";
import { formatShortcut } from "../lib/keys";

export type MenuItem =
  | "separator"
  | {
      label: string;
      /** A second line in a muted colour. */
      detail?: string;
      icon?: LucideIcon;
      shortcut?: string;
      /** Set it, to true or false, on each item of a radio group. */
      checked?: boolean;
      disabled?: boolean;
      run(): void;
    };

interface MenuProps {
  /** The button that opens it. */
  trigger: ReactElement;
  items: MenuItem[];
  align?: "start" | "end";
}

const samePressMs = 100;

export function Menu({ trigger, items, align = "start" }: MenuProps) {
  const [isOpen, setIsOpen] = useState(false);
  const pointerDownTime = useRef(0);
  return (
    <DropdownMenu.Root modal={false} open={isOpen} onOpenChange={setIsOpen}>
      <DropdownMenu.Trigger
        asChild
        onPointerDown={({ timeStamp }) => {
          pointerDownTime.current = timeStamp;
        }}
        // After a drag and drop, WebKitGTK sends the next press without the pointerdown that opens a menu.
        onMouseDown={(event) => {
          if (event.button !== 0 || event.timeStamp - pointerDownTime.current < samePressMs) return;
          event.preventDefault();
          setIsOpen(true);
        }}
      >
        {trigger}
      </DropdownMenu.Trigger>
      <MenuContent items={items} align={align} />
    </DropdownMenu.Root>
  );
}

interface ContextMenuProps {
  position: { x: number; y: number };
  label: string;
  items: MenuItem[];
  onClose(): void;
}

/** A context menu that is open at a point while it is mounted. */
export function ContextMenu({ position, label, items, onClose }: ContextMenuProps) {
  const openerRef = useRef(document.activeElement as HTMLElement | null);
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={onClose}>
      <DropdownMenu.Trigger
        tabIndex={-1}
        aria-label={label}
        style={{ position: "fixed", left: position.x, top: position.y }}
      />
      <MenuContent items={items} align="start" opener={openerRef.current} />
    </DropdownMenu.Root>
  );
}

function MenuContent({
  items,
  align,
  opener,
}: {
  items: MenuItem[];
  align: "start" | "end";
  opener?: HTMLElement | null;
}) {
  // An item's action runs after the menu has restored the focus, so that the action can move it.
  const selectedActionRef = useRef<() => void>(undefined);
  function onCloseAutoFocus() {
    if (document.activeElement === document.body) opener?.focus();
    const run = selectedActionRef.current;
    selectedActionRef.current = undefined;
    if (run) queueMicrotask(run);
  }
  return (
    <DropdownMenu.Portal container={document.querySelector("dialog[open]")}>
      <DropdownMenu.Content
        className="menu"
        align={align}
        sideOffset={4}
        collisionPadding={8}
        onCloseAutoFocus={onCloseAutoFocus}
      >
        {items.map((item, index) =>
          item === "separator" ? (
            <DropdownMenu.Separator key={index} className="menu-separator" />
          ) : (
            <DropdownMenu.Item
              key={`${item.label}\n${item.detail}`}
              className="menu-item"
              role={item.checked === undefined ? "menuitem" : "menuitemradio"}
              aria-checked={item.checked}
              disabled={item.disabled}
              onSelect={() => {
                selectedActionRef.current = item.run;
              }}
            >
              {item.icon && <item.icon />}
              <span className="menu-label">
                {item.label}
                {item.detail && <small>{item.detail}</small>}
              </span>
              {item.shortcut && <kbd>{formatShortcut(item.shortcut)}</kbd>}
              {item.checked && <Check />}
            </DropdownMenu.Item>
          ),
        )}
      </DropdownMenu.Content>
    </DropdownMenu.Portal>
  );
}
