import type { LucideIcon } from "lucide-react";
import type { ButtonHTMLAttributes } from "react";

type Props = ButtonHTMLAttributes<HTMLButtonElement> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, className = "icon", ...rest }: Props) {
  return (
    <button type="button" className={className} aria-label={label} title={label} {...rest}>
      <Icon aria-hidden />
    </button>
  );
}
