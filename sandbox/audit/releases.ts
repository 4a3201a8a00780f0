// A log has one writer, so a person's release of a hold waits in a file beside it until a gate takes it in.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import * as z from "zod";
import { realFileOf } from "./parts.js";

const releaseSchema = z.object({ version: z.literal(1), release: z.string() });

export class Releases {
  readonly #file: string;

  constructor(log: string) {
    this.#file = `${realFileOf(log)}.releases`;
  }

  add(callId: string): void {
    appendFileSync(this.#file, `\n${JSON.stringify({ version: 1, release: callId })}`, { mode: 0o600 });
  }

  /** The ids of the calls. A line that cannot be read releases nothing. */
  read(): string[] {
    if (!existsSync(this.#file)) return [];
    return readFileSync(this.#file, "utf8")
      .split("\n")
      .flatMap((line) => {
        try {
          return releaseSchema.parse(JSON.parse(line)).release;
        } catch {
          return [];
        }
      });
  }
}
