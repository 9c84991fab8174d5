import { FileText, X } from "lucide-react";
import { useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { VList } from "virtua";
import { CopyButton } from "../ui/copying";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";

export function Paste({ text, onRemove }: { text: string; onRemove?(): void }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const lines = useMemo(() => text.trimEnd().split("\n"), [text]);
  const name = t("chat.pasted", { count: lines.length });
  return (
    <span className="paste">
      <button type="button" className="chip" onClick={() => setOpen(true)}>
        <FileText aria-hidden /> {name}
      </button>
      {onRemove && <IconButton icon={X} label={t("chat.removePaste")} onClick={onRemove} />}
      {open && (
        <Dialog title={name} onClose={() => setOpen(false)}>
          <VList className="source" style={{ height: "55vh" }} data={lines} tabIndex={0}>
            {(line) => <div>{line || " "}</div>}
          </VList>
          <footer className="row">
            <CopyButton text={text} />
          </footer>
        </Dialog>
      )}
    </span>
  );
}
