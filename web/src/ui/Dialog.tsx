import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "./IconButton";

type Props = { title: string; bare?: boolean; onClose(): void; children: ReactNode };

export function Dialog({ title, bare, onClose, children }: Props) {
  const { t } = useTranslation();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={bare ? "dialog bare" : "dialog"}
      aria-label={title}
      closedby="any"
      onClose={onClose}
    >
      {!bare && (
        <header>
          <h2>{title}</h2>
          <IconButton icon={X} label={t("close")} onClick={() => dialog.current?.close()} />
        </header>
      )}
      {children}
    </dialog>
  );
}
