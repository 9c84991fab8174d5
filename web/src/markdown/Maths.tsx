import { useEffect, useRef } from "react";

/** KaTeX is fetched on first use. Until then, and if it fails, the formula shows as it was written. */
export function Maths({ tex, display }: { tex: string; display: boolean }) {
  const place = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    Promise.all([import("katex"), import("katex/dist/katex.min.css")])
      .then(([{ default: katex }]) => {
        const options = { displayMode: display, throwOnError: false, strict: false, maxSize: 20 };
        if (place.current) katex.render(tex, place.current, { ...options, errorColor: "var(--danger)" });
      })
      .catch(() => {});
  }, [tex, display]);
  return <span ref={place} className={display ? "maths display" : "maths"} data-tex={tex} />;
}
