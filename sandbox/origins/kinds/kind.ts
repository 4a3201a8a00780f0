// A kind says what an argument is, and so which things in it act.
import * as z from "zod";

export const kindSchema = z.enum(["path", "url", "email", "phone", "id", "command", "sql", "code", "text", "patch"]);
export type Kind = z.infer<typeof kindSchema>;

export const effectSchema = z.enum(["read", "write", "destroy"]);
export type Effect = z.infer<typeof effectSchema>;

/** One thing in a value that has an origin of its own: a file, a link, an address, a number, a name or a title. */
export interface Thing {
  kind: "path" | "url" | "email" | "phone" | "id" | "phrase";
  written: string;
  /** What is compared. Two things with one form are surely the same. */
  form: string;
  /** It can be read in more than one way, so only a likeness is looked for. */
  isUnsure?: boolean;
  /** It stands inside a text, where the model may well write a link of its own. This is its line there. */
  inLine?: string;
}

export interface Reading {
  things: Thing[];
  /** For a command or a statement. One that cannot be parsed may do anything. */
  effect?: Effect;
}

export function strongest(effects: readonly Effect[]): Effect {
  return effectSchema.options.findLast((effect) => effects.includes(effect)) ?? "read";
}
