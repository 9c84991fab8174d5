import { useQuery } from "@tanstack/react-query";
import { newId } from "../api/client";
import { useDark } from "../shell/look";

/** As a picture, in which no script runs and no link works. Mermaid is fetched on first use. */
async function draw(source: string, dark: boolean) {
  const { default: mermaid } = await import("mermaid");
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    theme: dark ? "dark" : "neutral",
  });
  const { svg } = await mermaid.render(`diagram-${newId()}`, source);
  const width = /viewBox="\S+ \S+ (\d+)/.exec(svg)?.[1];
  return { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, width };
}

export function useDiagram(source: string, enabled: boolean) {
  const dark = useDark();
  return useQuery({
    queryKey: ["diagram", enabled && source, dark],
    queryFn: () => draw(source, dark),
    staleTime: "static",
    enabled,
  });
}
