import type { Place } from "../../record/record.js";
import type { Problem, Span } from "../../yaml/problem.js";
import type { Locator, Path } from "../../yaml/yaml-file.js";

/** Places a binding that is declared in code, by its text: the tool's name, then each key of a path in turn. */
export class SourceLocator implements Locator {
  readonly file: string;
  readonly #text: string;

  constructor(file: string, text: string) {
    this.file = file;
    this.#text = text;
  }

  /** Where `tool: "name"` stands, or failing that the quoted name. -1 if neither does. */
  offsetOf(tool: string): number {
    const quoted = `["'\`]${escaped(tool)}["'\`]`;
    const declared = this.#text.search(new RegExp(`\\btool["']?\\s*:\\s*${quoted}`));
    return declared >= 0 ? declared : this.#text.search(new RegExp(quoted));
  }

  place(path: Path): Place {
    const { file, line, column } = this.#span(path);
    return { file, line, column };
  }

  problem(path: Path, message: string, more: { severity?: Problem["severity"] } = {}): Problem {
    return { ...this.#span(path), severity: more.severity ?? "error", message };
  }

  #span([tool, ...keys]: Path): Span {
    let offset = Math.max(0, this.offsetOf(String(tool)));
    for (const key of keys) {
      const rest = this.#text.slice(offset);
      const found = rest.search(new RegExp(`\\b${escaped(String(key))}["']?\\s*:`));
      const nextBinding = rest.slice(1).search(/\btool["']?\s*:/);
      if (found < 0 || (nextBinding >= 0 && found > nextBinding)) break;
      offset += found;
    }
    const lines = this.#text.slice(0, offset).split("\n");
    const column = (lines.at(-1)?.length ?? 0) + 1;
    const length = /^.*/.exec(this.#text.slice(offset))?.[0].length ?? 0;
    return { file: this.file, line: lines.length, column, endLine: lines.length, endColumn: column + length };
  }
}

function escaped(text: string): string {
  return text.replace(/[^\w]/g, "\\$&");
}
