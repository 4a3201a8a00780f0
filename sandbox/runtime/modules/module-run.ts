// A module runs in Gatehouse's own process, where an error that nothing catches would end everything.
import { AsyncLocalStorage, createHook } from "node:async_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { RunningModule } from "../../config/config.js";
import type { Problem } from "../../yaml/problem.js";
import { placeOf, problemOf } from "./place-error.js";

/** How long a timer or request that a module left behind is waited for, from its start. */
const LEFT_BEHIND_MS = 1000;
const KEPT_ERRORS = 20;
const ENDS_BY_ITSELF = /^(?:Timeout|Immediate|FSREQ\w+|GETADDRINFOREQWRAP|TCPCONNECTWRAP|PROCESSWRAP)$/;

interface LeftBehind {
  run: ModuleRun;
  resource: { hasRef?(): boolean };
  until: number;
}

const current = new AsyncLocalStorage<ModuleRun>();
const leftBehind = new Map<number, LeftBehind>();
/** By the module's file. */
const latest = new Map<string, ModuleRun>();

/** One load of a module, with all that its code goes on to start. */
export class ModuleRun implements RunningModule {
  /** The module, then what it has imported. */
  readonly files: [string, ...string[]];
  readonly sourceMaps = new Map<string, string>();
  readonly #onUncaught: (problem: Problem) => void;
  /** By message, since an interval throws the same again and again. */
  readonly #uncaught = new Map<string, Problem>();

  constructor(file: string, onUncaught: (problem: Problem) => void) {
    if (latest.size === 0) watchProcess();
    latest.set(file, this);
    this.files = [file];
    this.#onUncaught = onUncaught;
  }

  enter<Value>(code: () => Value): Value {
    return current.run(this, code);
  }

  async takeUncaught(): Promise<Problem[]> {
    const deadline = performance.now() + LEFT_BEHIND_MS;
    // Node tells of an unhandled rejection only at the end of the turn.
    await nextTurn();
    while (this.#isBusy() && performance.now() < deadline) await sleep(5);
    const problems = [...this.#uncaught.values()];
    this.#uncaught.clear();
    return problems;
  }

  caught(error: unknown): void {
    const problem = problemOf(error, this, "The module has an uncaught error");
    if (this.#uncaught.has(problem.message)) return;
    if (this.#uncaught.size < KEPT_ERRORS) this.#uncaught.set(problem.message, problem);
    this.#onUncaught(problem);
  }

  #isBusy(): boolean {
    return [...leftBehind.values()].some(
      ({ run, resource, until }) => run === this && resource.hasRef?.() !== false && performance.now() < until,
    );
  }
}

function watchProcess(): void {
  createHook({
    init(id, type, _trigger, resource) {
      const run = type !== "PROMISE" && ENDS_BY_ITSELF.test(type) && current.getStore();
      if (run) leftBehind.set(id, { run, resource, until: performance.now() + LEFT_BEHIND_MS });
    },
    destroy: (id) => void leftBehind.delete(id),
  }).enable();
  process.on("uncaughtException", blame).on("unhandledRejection", blame);
}

function blame(error: unknown): void {
  // A listener runs in the context of whatever emits, so only its stack gives it away.
  const run = current.getStore() ?? [...latest.values()].find((one) => placeOf(error, one));
  if (run) return current.exit(() => run.caught(error));
  // After an error of Gatehouse's own, the gate cannot be relied on.
  console.error(error);
  process.exit(1);
}
