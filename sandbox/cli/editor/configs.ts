import { InputError, type Problem } from "../../config/problem.js";
import { type OpenedConfig, openConfig } from "../../mcp/open-config.js";

export interface Opening {
  /** The last that could be opened, if any could. */
  opened: OpenedConfig | undefined;
  /** Why that is not what is on disk. */
  error?: InputError;
}

/** The configurations that this window has used. A broken file leaves its last good state in force. */
export class Configs {
  readonly #lastGood = new Map<string, OpenedConfig>();
  readonly #trusted: boolean;

  constructor(trusted: boolean) {
    this.#trusted = trusted;
  }

  get files(): string[] {
    return [...this.#lastGood.keys()];
  }

  /** Every file that one of them was made from. */
  get sources(): string[] {
    return [...new Set([...this.#lastGood.values()].flatMap(({ config }) => config.files))];
  }

  inForce(file: string | undefined): OpenedConfig | undefined {
    return this.#lastGood.get(file ?? "");
  }

  async open(file: string): Promise<Opening> {
    try {
      const opened = await openConfig(file, { trusted: this.#trusted });
      this.#lastGood.set(file, opened);
      return { opened };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { opened: this.#lastGood.get(file), error };
    }
  }
}

export function problemsIn({ opened, error }: Opening): Problem[] {
  return [...(error?.problems ?? opened?.problems ?? [])];
}
