// What in a value reaches out, runs by itself or steers an agent. All else is ordinary coding, and is not traced.
import type { Json } from "../../util/json.js";
import { scalarsIn } from "../argument-paths.js";
import { destinationsIn } from "../kinds/destinations.js";
import type { Kind } from "../kinds/kind.js";
import { readPatch } from "../kinds/patch.js";
import { commandOf } from "../kinds/shell.js";
import { risksInWrittenCode } from "./code.js";
import { risksInCommand } from "./command.js";
import { risksOfWriting } from "./files.js";
import { risksOfReaching } from "./links.js";
import type { Risk } from "./risk.js";

export const KINDS_WITH_RISKS: readonly Kind[] = ["path", "url", "command", "code", "text", "patch"];

export function risksIn(kind: Kind, value: string, root: string): Risk[] {
  const risks = new Map(allIn(kind, value, root).map((risk) => [`${risk.name} ${risk.thing.form}`, risk]));
  return [...risks.values()];
}

/** A command may come as the list of its words. */
export function textsAs(kind: Kind, values: readonly Json[]): string[] {
  const texts = values.flatMap((value) =>
    kind === "command" && Array.isArray(value) ? commandOf(scalarsIn(value)) : scalarsIn(value),
  );
  return [...new Set(texts)].filter((text) => text.trim() !== "");
}

function allIn(kind: Kind, value: string, root: string): Risk[] {
  switch (kind) {
    case "path":
      return risksOfWriting(value, root);
    case "url":
      return risksOfReaching("fetches", value);
    case "text":
      // A file's name can look like a host.
      return destinationsIn(value)
        .filter(({ kind: its, written }) => its === "url" && /\/|^www\./i.test(written))
        .flatMap(({ written }) => risksOfReaching("fetches", written));
    case "command":
      return risksInCommand(value, root);
    case "code":
      return risksInWrittenCode(value);
    case "patch": {
      const { files, added } = readPatch(value);
      return [...files.flatMap((file) => risksOfWriting(file, root)), ...risksInWrittenCode(added)];
    }
    default:
      return [];
  }
}
