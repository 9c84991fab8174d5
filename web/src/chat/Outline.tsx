import { useLayoutEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

/** The headings of the reply that it stands in. */
export function Outline() {
  const { t } = useTranslation();
  const place = useRef<HTMLDivElement>(null);
  const [headings, setHeadings] = useState<HTMLElement[]>([]);
  useLayoutEffect(() => {
    setHeadings([...(place.current?.parentElement?.querySelectorAll<HTMLElement>(".markdown > h2") ?? [])]);
  }, []);
  const top = Math.min(...headings.map(({ dataset }) => Number(dataset.depth)));
  return (
    <div ref={place} className="outline">
      {headings.length > 1 && (
        <ol aria-label={t("message.outline")}>
          {headings.map((heading) => (
            <li
              key={heading.offsetTop}
              style={{ paddingInlineStart: `${(Number(heading.dataset.depth) - top) * 0.7}rem` }}
            >
              <button type="button" onClick={() => heading.scrollIntoView()}>
                {heading.textContent}
              </button>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
