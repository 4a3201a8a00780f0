import { DEMO_CONFIG } from "../config/locate.js";
import { pinsFileOf } from "../config/pins.js";
import { openConfig } from "../runtime/open-config.js";
import { RunningConfig } from "../runtime/running-config.js";
import { InputError } from "../yaml/problem.js";

export interface Opening {
  /** The last that could be opened, if any could. */
  running: RunningConfig | undefined;
  /** Why that is not what is on disk. */
  error?: InputError;
}

/** The configurations that this window has used. A broken file leaves its last good state in force. */
export class Configs {
  readonly #trusted: boolean;
  readonly #lastGood = new Map<string, RunningConfig>();

  constructor(trusted: boolean) {
    this.#trusted = trusted;
  }

  get files(): string[] {
    return [...this.#lastGood.keys()];
  }

  /** Every file that one of them was made from. */
  get sources(): string[] {
    const configs = Array.from(this.#lastGood.values(), ({ base }) => base.config);
    return [
      ...new Set(configs.flatMap(({ file, files }) => (file === DEMO_CONFIG ? files : [...files, pinsFileOf(file)]))),
    ];
  }

  inForce(file: string | undefined): RunningConfig | undefined {
    return this.#lastGood.get(file ?? "");
  }

  async open(file: string): Promise<Opening> {
    try {
      const opened = await openConfig(file, { trusted: this.#trusted });
      const running = this.#lastGood.get(file) ?? new RunningConfig(opened);
      this.#lastGood.set(file, running);
      running.replace(opened);
      return { running };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { running: this.#lastGood.get(file), error };
    }
  }

  /** Stops its servers. */
  async forget(file: string): Promise<void> {
    const running = this.#lastGood.get(file);
    this.#lastGood.delete(file);
    await running?.close();
  }
}
