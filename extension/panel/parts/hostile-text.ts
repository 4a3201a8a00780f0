// Tool output may hide or reorder what a person reads. These functions spell out the characters that do so.

const HIDDEN = String.raw`[\p{Cc}\p{Cs}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;
const HIDDEN_RUN = new RegExp(`(${HIDDEN}+)`, "u");
const HIDDEN_RUN_BUT_LAYOUT = new RegExp(String.raw`((?:(?![\n\t])${HIDDEN})+)`, "u");
const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export interface Piece {
  text: string;
  /** The text is the spelling of characters that would not show. */
  spelled: boolean;
}

/** With `multiline`, line feeds and tabs are left to lay the text out. */
export function piecesOf(text: string, multiline: boolean): Piece[] {
  return text
    .split(multiline ? HIDDEN_RUN_BUT_LAYOUT : HIDDEN_RUN)
    .map((run, index) => (index % 2 === 0 ? { text: run, spelled: false } : { text: spell(run), spelled: true }))
    .filter((piece) => piece.text !== "");
}

/** For the places that take only a string: tooltips, labels and options. */
export function visible(text: string, limit = 300): string {
  return piecesOf(clip(text, limit), false)
    .map((piece) => piece.text)
    .join("");
}

/** JSON that means the same, with the characters that would not show written as escapes. For a text box. */
export function escapeHidden(json: string): string {
  return json.replace(new RegExp(HIDDEN_RUN_BUT_LAYOUT, "gu"), (run) =>
    run.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}

/** Marks the cut, and never makes it in the middle of a surrogate pair. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const splitsPair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return `${text.slice(0, splitsPair ? limit - 1 : limit)}…`;
}

function spell(run: string): string {
  return run.replace(/./gsu, (character) => ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
