/** Work on Markdown before it is parsed. Every character keeps its place, since spoken marks go by position. */

export type Block = { text: string; start: number };
export type Formula = { source: string; tex: string; display: boolean };

/** Parts that parse alone as they would in the whole, so that only the last is parsed again as a reply grows. */
export function blocksOf(text: string): Block[] {
  if (/^ {0,3}\[[^\]\n]+\]:/m.test(text)) return [{ text, start: 0 }]; // a definition serves the whole text
  const starts = [0];
  let closer: RegExp | null = null;
  let afterBlank = false;
  for (const { 0: line, index } of text.matchAll(/.*\n?/g)) {
    if (closer) closer = closer.test(line) ? null : closer;
    else {
      if (afterBlank && /^(?![-*+]\s|\d+[.)]\s)\S/.test(line)) starts.push(index);
      const fence = /^(?:\s|[-*+] |\d+[.)] )*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
      if (fence) closer = new RegExp(`^\\s*${fence}+\\s*$`);
      else if (/^\s*(\$\$|\\\[)\s*$/.test(line)) closer = /\$\$|\\\]/;
    }
    afterBlank = !line.trim();
  }
  return starts.map((start, at) => ({ text: text.slice(start, starts[at + 1]), start }));
}

const FIRST_STAND_IN = 0xe000;
const MAX_FORMULAS = 6000;
const FILLER = "\ufdd0";
export const STAND_IN = /([\ue000-\uf8ff])\ufdd0+|\ufdd0+/g;

const MATHS = new RegExp(
  [
    /(?<fence>`{3,}(?![^\n]*`)|~{3,})[\s\S]*?(?:\k<fence>|$)|(?<ticks>`+)[^`\n][^\n]*?\k<ticks>|https?:\/\/\S+|\\[\\$]/,
    /\$\$(?<dollars>(?:\\[\s\S]|[^$\\]){1,5000})\$\$|\\\[(?![\d, ]+\\\])(?<brackets>[\s\S]{1,5000}?)\\\]|\\\((?<parentheses>[\s\S]{1,2000}?)\\\)/,
    // Pandoc's rule, which tells a formula from two prices: no space inside the signs, and no figure after them.
    /(?<!\d)\$(?<dollar>(?![\s,;])(?:\\.|[^$\\\n`]){1,1000}?)(?<![\s([])\$(?![\da-zA-Z])/,
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);

/** Puts a stand-in of the same length where each formula is, so that Markdown leaves its `_`, `*` and `|` alone. */
export function hideMaths(text: string, growing: boolean): { text: string; formulas: Formula[] } {
  const formulas: Formula[] = [];
  let hidden = "";
  for (const { 0: source, index, groups: { dollars, brackets, parentheses, dollar } = {} } of text.matchAll(MATHS)) {
    const tex = dollars ?? brackets ?? parentheses ?? dollar;
    // "$5-$" may yet become "$5-$10".
    const undecided = growing && dollar && /^\d/.test(dollar) && index + source.length === text.length;
    if (!tex?.trim() || undecided || formulas.length === MAX_FORMULAS) continue;
    hidden += text.slice(hidden.length, index);
    hidden += String.fromCharCode(FIRST_STAND_IN + formulas.length).padEnd(source.length, FILLER);
    formulas.push({ source, tex: tex.replace(/\n\s*>/g, "\n"), display: Boolean(dollars ?? brackets) });
  }
  return { text: hidden + text.slice(hidden.length), formulas };
}

export const formulaFor = (standIn: string | undefined, formulas: Formula[]) =>
  standIn ? formulas[standIn.charCodeAt(0) - FIRST_STAND_IN] : undefined;
