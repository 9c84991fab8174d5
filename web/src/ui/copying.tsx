import { t } from "i18next";
import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { IconButton } from "./IconButton";
import { attempt, toast } from "./toasts";

export const copy = (text: string | Promise<string>) =>
  attempt(Promise.resolve(text).then((ready) => navigator.clipboard.writeText(ready).then(() => toast(t("copied")))));

export function CopyButton({ text, label = t("copy") }: { text: string; label?: string }) {
  const [copied, setCopied] = useState(false);
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? t("copied") : label}
      onClick={() => attempt(navigator.clipboard.writeText(text).then(() => setCopied(true)))}
      onBlur={() => setCopied(false)}
    />
  );
}
