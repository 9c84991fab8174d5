import * as Radix from "@radix-ui/react-dropdown-menu";
import { Check, ChevronRight, Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

type MenuProps = { label: string; chip?: ReactNode; children: ReactNode };

/** Opened by a chip that shows the present choice, or else by three dots. */
export function Menu({ label, chip, children }: MenuProps) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger className={chip ? "chip" : "icon more"} aria-label={label} title={label}>
        {chip ?? <Ellipsis aria-hidden />}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="popup"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          // An item that has moved the focus, into an editor say, keeps it there.
          onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

type ItemProps = { icon?: LucideIcon; onSelect(): unknown; danger?: boolean; children: ReactNode };

export function Item({ icon: Icon, onSelect, danger, children }: ItemProps) {
  return (
    <Radix.Item className="item" data-danger={danger} onSelect={onSelect}>
      {Icon && <Icon aria-hidden />} {children}
    </Radix.Item>
  );
}

export function Choice({ chosen, onSelect, children }: { chosen: boolean } & ItemProps) {
  return (
    <Radix.CheckboxItem className="item" checked={chosen} onSelect={onSelect}>
      {children} {chosen && <Check aria-hidden className="end" />}
    </Radix.CheckboxItem>
  );
}

export function Submenu({ icon: Icon, label, children }: { icon: LucideIcon; label: string; children: ReactNode }) {
  return (
    <Radix.Sub>
      <Radix.SubTrigger className="item">
        <Icon aria-hidden /> {label} <ChevronRight aria-hidden className="end" />
      </Radix.SubTrigger>
      <Radix.Portal>
        {/* A phone has no room beside the menu, so there it lies over it. */}
        <Radix.SubContent className="popup" sideOffset={innerWidth < 600 ? -170 : 2} collisionPadding={8}>
          {children}
        </Radix.SubContent>
      </Radix.Portal>
    </Radix.Sub>
  );
}

export const Rule = () => <Radix.Separator className="rule" />;
