import { EventEmitter } from "node:events";
import { existsSync } from "node:fs";
import { relative, sep } from "node:path";
import { DEMO_CONFIG, isConfigFile } from "../config/locate.js";
import { pinsFileOf } from "../config/pins.js";
import { openConfig, readConfig } from "../runtime/open-config.js";
import { RunningConfig } from "../runtime/running-config.js";
import { sourcesOfServers } from "../runtime/server-sources.js";
import { InputError, type Problem, formatProblem } from "../yaml/problem.js";

export interface Opening {
  /** The last that could be opened, if any could. */
  running: RunningConfig | undefined;
  /** Why that is not what is on disk. */
  error?: InputError;
}

interface Known extends Opening {
  /** Every file that it has used or lacked. */
  sources: Set<string>;
  /** Unset for one that was only saved. That is read for mistakes, and none of its code is run. */
  opened?: Promise<unknown>;
}

interface Events {
  /** One more file whose change calls for a reload. */
  source: [file: string];
  /** A module that is in force has an error that nothing caught. */
  uncaught: [problem: Problem];
}

/** The configurations that this window has used or saved. A broken file leaves its last good state in force. */
export class Configs extends EventEmitter<Events> {
  readonly #trusted: boolean;
  readonly #known = new Map<string, Known>();

  constructor(trusted: boolean) {
    super();
    this.#trusted = trusted;
  }

  get files(): string[] {
    return [...this.#known.keys()];
  }

  get sources(): string[] {
    return [...new Set([...this.#known.values()].flatMap(({ sources }) => [...sources]))];
  }

  /** Of those that are broken on disk, by file. */
  get errors(): Map<string, InputError> {
    return new Map([...this.#known].flatMap(([file, { error }]) => (error ? [[file, error]] : [])));
  }

  inForce(file: string | undefined): RunningConfig | undefined {
    return this.#known.get(file ?? "")?.running;
  }

  /** Whether this file, as it is on disk, is part of a configuration that has loaded. */
  isInForce(source: string): boolean {
    return [...this.#known.values()].some(({ running, error, sources }) => running && !error && sources.has(source));
  }

  /** One at a time for each file, so that a slow module cannot put an older state in force after a newer one. */
  open(file: string): Promise<Opening> {
    const known = this.#entry(file);
    const opening = Promise.resolve(known.opened).then(() => this.#open(file, known));
    known.opened = opening.catch(() => {});
    return opening;
  }

  /** Takes in all but the `main` ones as they are on disk, and `changed` too if that is a configuration. */
  async reloadOthers(main: readonly (string | undefined)[], changed: string | undefined): Promise<void> {
    const isNew = (file: string): boolean => this.files.every((known) => relative(known, file) !== "");
    if (changed && isConfigFile(changed) && !changed.split(sep).includes("node_modules") && isNew(changed))
      this.#entry(changed);
    for (const [file, known] of Array.from(this.#known)) {
      if (main.includes(file)) continue;
      if (!existsSync(file)) await this.forget(file);
      else if (known.opened) await this.open(file);
      else await this.#attempt(known, () => readConfig(file, (source) => this.#uses(known, source)));
    }
  }

  /** Stops its servers. */
  async forget(file: string): Promise<void> {
    const running = this.inForce(file);
    this.#known.delete(file);
    await running?.close();
  }

  #entry(file: string): Known {
    const known = this.#known.get(file) ?? { running: undefined, sources: new Set() };
    this.#known.set(file, known);
    return known;
  }

  async #open(file: string, known: Known): Promise<Opening> {
    const uses = (source: string): void => this.#uses(known, source);
    if (file !== DEMO_CONFIG) uses(pinsFileOf(file));
    await this.#attempt(known, async () => {
      const opened = await openConfig(file, {
        trusted: this.#trusted,
        uses,
        onUncaught: (problem, run) => {
          console.error(formatProblem(problem));
          // The module may still be loading, or its timers may have outlived it.
          void known.opened?.then(
            () => known.running?.base.config.runningModules.includes(run) && this.emit("uncaught", problem),
          );
        },
      });
      sourcesOfServers(opened.config).forEach(uses);
      (known.running ??= new RunningConfig(opened)).replace(opened);
    });
    return { running: known.running, error: known.error };
  }

  async #attempt(known: Known, load: () => unknown): Promise<void> {
    try {
      await load();
      known.error = undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      known.error = error;
    }
  }

  #uses({ sources }: Known, source: string): void {
    if (sources.has(source)) return;
    sources.add(source);
    this.emit("source", source);
  }
}
