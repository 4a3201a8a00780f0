import { parse } from "yaml";
import type { Place } from "../../record/record.js";
import type { Problem, Span } from "../../yaml/problem.js";
import { markWord } from "../../yaml/word.js";
import type { Locator, Marking, Path } from "../../yaml/yaml-file.js";
import type { Extent, Outline } from "./outline.js";

/** Places a binding that is declared in code. A path is the tool's name, then the keys inside its binding. */
export class SourceLocator implements Locator {
  readonly file: string;
  /** By tool. It is set as the file is compiled. */
  bindings = new Map<string, Outline>();
  readonly #text: string;

  constructor(file: string, text: string) {
    this.file = file;
    this.#text = text;
  }

  /** A binding that code puts together is placed at its quoted name, if the file has that. */
  mention(tool: string): Extent | undefined {
    const start = this.#text.search(new RegExp(`["'\`]${tool.replace(/\W/g, "\\$&")}["'\`]`));
    return start < 0 ? undefined : { start, end: start + tool.length + 2 };
  }

  span(path: Path, part: "value" | "key" = "value"): Span {
    return this.#spanOf(this.#find(path, part).extent);
  }

  place(path: Path): Place {
    const { file, line, column } = this.span(path, "key");
    return { file, line, column };
  }

  problem(path: Path, message: string, { part = "value", word, severity = "error", ...given }: Marking = {}): Problem {
    const { extent, exact } = this.#find(path, path.length === 1 ? "key" : part);
    // What code works out has no text of its own to replace.
    const isWritten = exact && (part === "key" || exact.text !== undefined || /^[\d.]+$/.test(this.#textOf(exact)));
    if (!isWritten) return { ...this.#spanOf(extent), severity, message };
    const { replacement, ...marked } = word
      ? markWord(this.#text, extent.start, extent.end, word, given.replacement)
      : { ...extent, replacement: given.replacement && this.#asCode(given.replacement, extent, exact) };
    return { ...this.#spanOf(marked), severity, message, replacement };
  }

  /** The checks word a replacement as YAML. */
  #asCode(replacement: string, extent: Extent, { key }: Outline): string {
    const meant: unknown = parse(replacement);
    if (extent !== key) return JSON.stringify(meant);
    const name = /^[A-Za-z_$][\w$]*$/.test(String(meant)) ? String(meant) : JSON.stringify(meant);
    return key.isShorthand ? `${name}: ${this.#textOf(key)}` : name;
  }

  /** For a path that is not written out, the key of the nearest that is. A binding's own key is its tool's name. */
  #find([tool, ...keys]: Path, part: "value" | "key"): { extent: Extent; exact?: Outline } {
    let found = this.bindings.get(String(tool));
    const name = found?.members?.get("tool");
    if (!found || !name) return { extent: this.mention(String(tool)) ?? { start: 0, end: 0 } };
    let key: Extent = name;
    for (const step of keys) {
      const member: Outline | undefined = found.members?.get(String(step));
      if (!member) return { extent: key };
      [found, key] = [member, member.key ?? member];
    }
    return { extent: part === "key" ? key : found, exact: found };
  }

  #textOf({ start, end }: Extent): string {
    return this.#text.slice(start, end);
  }

  #spanOf({ start, end }: Extent): Span {
    const [before, through] = [this.#text.slice(0, start).split("\n"), this.#text.slice(0, end).split("\n")];
    const [column, endColumn] = [before.at(-1)!.length + 1, through.at(-1)!.length + 1];
    return { file: this.file, line: before.length, column, endLine: through.length, endColumn };
  }
}
