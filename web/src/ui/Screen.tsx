import type { LucideIcon } from "lucide-react";
import { type ReactNode, useEffect } from "react";

export function useTitle(title: string) {
  useEffect(() => {
    document.title = title ? `${title} · Sayso` : "Sayso";
  }, [title]);
}

type Props = { title: string; avatar?: ReactNode; actions?: ReactNode; footer?: ReactNode; children: ReactNode };

export function Screen({ title, avatar, actions, footer, children }: Props) {
  useTitle(title);
  return (
    <>
      <div className="scroller screen">
        <div className="column">
          <header>
            {avatar}
            <h1>{title}</h1>
            <div className="row">{actions}</div>
          </header>
          {children}
        </div>
      </div>
      {footer}
    </>
  );
}

export function Nothing({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <div className="nothing">
      <Icon aria-hidden />
      {children}
    </div>
  );
}
