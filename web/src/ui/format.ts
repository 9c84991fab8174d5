import i18next from "i18next";

export const when = (seconds: number, withTime = true) =>
  new Date(seconds * 1000).toLocaleString(i18next.language, {
    dateStyle: "medium",
    timeStyle: withTime ? "short" : undefined,
  });

const bare = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** For the short lists that the page filters itself. */
export const matches = (query: string, ...texts: string[]) =>
  bare(query)
    .split(/\s+/)
    .every((word) => bare(texts.join(" ")).includes(word));
