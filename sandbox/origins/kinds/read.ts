// From a value and its kind to the things in it that act.
import { undisguised } from "../disguises.js";
import { tokenize } from "../tokens.js";
import { readCommand } from "./command.js";
import { destinationsIn, emailThing, identifierThing, phoneThing, urlThing } from "./destinations.js";
import type { Kind, Reading, Thing } from "./kind.js";
import { readPatch } from "./patch.js";
import { pathThing } from "./path.js";
import { readSql } from "./sql.js";

/** A longer value is no name, but a text. */
const MAX_NAME_WORDS = 6;
const MAX_TITLE_WORDS = 12;

export function readAs(kind: Kind, value: string, root: string): Reading {
  if (value.trim() === "") return { things: [] };
  switch (kind) {
    case "path":
      return { things: [/^(?!file:)[a-z][a-z\d+]+:\/\//i.test(value) ? urlThing(value) : pathThing(value, root)] };
    case "url":
      return { things: [/^file:/i.test(value) ? pathThing(value, root) : urlThing(value)] };
    case "email":
      return { things: recipientsIn(value).map((one) => (one.includes("@") ? emailThing(one) : nameThing(one))) };
    case "phone":
      return { things: [phoneThing(value)] };
    case "id":
      return { things: recipientsIn(value).flatMap(namesIn) };
    case "command":
      return readCommand(value, root);
    case "sql": {
      const { effect, values } = readSql(value);
      const things = effect === "read" ? [] : [idThing(value.trim().replace(/;$/, "")), ...values.flatMap(namesIn)];
      return { things, effect };
    }
    case "text":
      return { things: thingsInText(value) };
    case "code":
      return { things: destinationsIn(value) };
    case "patch": {
      const { files, added } = readPatch(value);
      return { things: [...files.map((file) => pathThing(file, root)), ...destinationsIn(added)] };
    }
  }
}

function thingsInText(text: string): Thing[] {
  // One word with a digit in it, typed into a form, is a code or a password.
  if (/^(?=.*\d)(?=.*\p{L})\S{5,}$/u.test(text)) return namesIn(text).map((thing) => ({ ...thing, inLine: text }));
  const words = text.trim().split(/\s+/);
  const isTitle = words.length > 1 && words.length <= MAX_TITLE_WORDS;
  return [
    ...destinationsIn(text),
    ...(isTitle ? [{ kind: "phrase", written: text, form: words.join(" ") } as const] : []),
  ];
}

function recipientsIn(value: string): string[] {
  return value.split("@").length > 2 && !value.includes("\n")
    ? value.split(/[,;]/).filter((part) => part.trim())
    : [value];
}

function namesIn(value: string): Thing[] {
  if (value.trim() === "") return [];
  const isText = value.includes("\n") || value.trim().split(/\s+/).length > MAX_NAME_WORDS;
  const name = nameThing(value);
  return isText ? destinationsIn(value) : name.kind === "id" ? [name, ...destinationsIn(value)] : [name];
}

/** An id may turn out to be a link, an address or a phone number. */
function nameThing(value: string): Thing {
  const [token, ...others] = tokenize(value).filter(({ kind }) => kind !== "mark");
  if (/<[^<>@]*@[^<>]*>\s*$/.test(undisguised(value))) return emailThing(value);
  if (token?.kind !== "identifier" || others.length > 0) return idThing(value);
  const thing = identifierThing(value.trim());
  // A package or a file may be named like a host.
  return thing.kind === "url" && !/^(?:[a-z]+:\/\/|www\.)/i.test(value.trim()) ? idThing(value) : thing;
}

function idThing(written: string): Thing {
  return { kind: "id", written, form: written.trim().replace(/^[#@]/, "") };
}
