import { Mic } from "lucide-react";
import { useCallback, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "../ui/IconButton";
import type { Line } from "./line";

// People let go while the last syllable is still on its way from the microphone.
const RELEASE_DELAY_MS = 150;

export function PushToTalk({ line, held }: { line: Line; held: boolean }) {
  const { t } = useTranslation();
  const releasing = useRef(0);
  const press = useCallback(() => {
    window.clearTimeout(releasing.current);
    line.setMuted(false);
  }, [line]);
  const letGo = useCallback(() => {
    window.clearTimeout(releasing.current);
    if (line.view.muted) return;
    releasing.current = window.setTimeout(() => {
      line.setMuted(true);
      line.sendNow();
    }, RELEASE_DELAY_MS);
  }, [line]);

  useEffect(() => {
    const listening = new AbortController();
    const onSpace = (act: () => void) => (event: KeyboardEvent) => {
      const inUse = (event.target as Element).closest("textarea, input, select, summary, button:not(.talk)");
      if (event.code !== "Space" || inUse) return;
      event.preventDefault();
      act();
    };
    window.addEventListener("keydown", onSpace(press), listening);
    window.addEventListener("keyup", onSpace(letGo), listening);
    window.addEventListener("blur", letGo, listening);
    return () => listening.abort();
  }, [press, letGo]);

  return (
    <IconButton
      className="round talk"
      icon={Mic}
      label={t("call.holdToTalk")}
      aria-pressed={held}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        press();
      }}
      onLostPointerCapture={letGo}
    />
  );
}
