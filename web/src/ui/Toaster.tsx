import { X } from "lucide-react";
import { useEffect } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "./IconButton";
import { Notice } from "./Notice";
import { attempt, show, useToast } from "./toasts";

const SHOWN_MS = { plain: 3000, undoable: 8000 };

export function Toaster() {
  const { t } = useTranslation();
  const toast = useToast();
  const dismiss = () => show(null);
  useEffect(() => {
    if (!toast || toast.failure) return;
    const timer = setTimeout(() => show(null), SHOWN_MS[toast.undo ? "undoable" : "plain"]);
    return () => clearTimeout(timer);
  }, [toast]);
  const undo = toast?.undo;
  return (
    <div className="toaster" aria-live="polite">
      {toast?.failure && <Notice onDismiss={dismiss}>{toast.text}</Notice>}
      {toast && !toast.failure && (
        <p className="toast">
          {toast.text}
          {undo && (
            <button type="button" className="link" onClick={() => attempt(undo().then(dismiss))}>
              {t("undo")}
            </button>
          )}
          <IconButton icon={X} label={t("dismiss")} onClick={dismiss} />
        </p>
      )}
    </div>
  );
}
