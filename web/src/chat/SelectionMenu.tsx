import { Quote } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { quote } from "./drafts";

/** A button beside text that is selected in a message. */
export function SelectionMenu({ chatId }: { chatId: string }) {
  const { t } = useTranslation();
  const [place, setPlace] = useState<{ left: number; top: number } | null>(null);
  useEffect(() => {
    const look = () => {
      const selection = getSelection();
      const inMessage = selection?.anchorNode?.parentElement?.closest(".markdown, .bubble");
      if (!inMessage || !selection?.toString().trim()) return setPlace(null);
      const box = selection.getRangeAt(0).getBoundingClientRect();
      setPlace({ left: Math.min(box.left, innerWidth - 120), top: Math.min(box.bottom + 6, innerHeight - 50) });
    };
    document.addEventListener("selectionchange", look);
    document.addEventListener("scroll", look, true);
    return () => {
      document.removeEventListener("selectionchange", look);
      document.removeEventListener("scroll", look, true);
    };
  }, []);
  if (!place) return null;
  return (
    <button
      type="button"
      className="chip floating"
      style={place}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => {
        quote(chatId, getSelection()?.toString() ?? "");
        getSelection()?.removeAllRanges();
      }}
    >
      <Quote aria-hidden /> {t("message.quote")}
    </button>
  );
}
