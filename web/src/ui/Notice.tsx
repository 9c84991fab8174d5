import { CircleAlert, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { IconButton } from "./IconButton";

type Props = { children: string; onDismiss?(): void; onRetry?(): void; action?: string };

export function Notice({ children, onDismiss, onRetry, action }: Props) {
  const { t } = useTranslation();
  return (
    <div className="notice" role="alert">
      <CircleAlert aria-hidden />
      {/* The server marks commands with backticks. */}
      <p>{children.split("`").map((text, at) => (at % 2 ? <code key={text}>{text}</code> : text))}</p>
      {onRetry && (
        <button type="button" className="link" onClick={onRetry}>
          {action ?? t("retry")}
        </button>
      )}
      {onDismiss && <IconButton icon={X} label={t("dismiss")} onClick={onDismiss} />}
    </div>
  );
}
