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

export const size = (bytes: number) =>
  bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;

export function languageName(code: string) {
  const names = new Intl.DisplayNames(i18next.language, { type: "language" });
  return /^[a-z]{2,3}$/.test(code) ? (names.of(code) ?? code) : code;
}
