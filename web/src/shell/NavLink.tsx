import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";

export function NavLink({ href, current, children }: { href: string; current?: boolean; children: ReactNode }) {
  const [path] = useLocation();
  return (
    <Link href={href} className="nav" aria-current={(current ?? path === href) && "page"}>
      {children}
    </Link>
  );
}
