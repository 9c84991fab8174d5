import { useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import type { Line } from "./line";

const QUIETEST_DB = -50;

/** The live level of whoever is talking. It is drawn outside React, once a frame. */
export function Level({ line }: { line: Line }) {
  const { t } = useTranslation();
  const orb = useRef<HTMLDivElement>(null);
  useEffect(() => {
    let shown = 0;
    let frame = requestAnimationFrame(function draw() {
      const level = Math.max(0, 1 - (20 * Math.log10(line.level)) / QUIETEST_DB);
      const next = Math.round(Math.max(level, shown - 0.04) * 50) / 50;
      if (next !== shown) orb.current?.style.setProperty("--level", String(next));
      shown = next;
      frame = requestAnimationFrame(draw);
    });
    return () => cancelAnimationFrame(frame);
  }, [line]);
  return (
    <div className="orb" ref={orb} role="img" aria-label={t("call.level")}>
      <i />
      <i />
      <i />
      <i />
    </div>
  );
}
