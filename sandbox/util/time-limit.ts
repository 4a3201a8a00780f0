// A loop or a regular expression over a caller's arguments can take for ever, and no timer can end it.
import { Script, createContext } from "node:vm";

/** For all of a call's rules together, and again for its schema. */
export const TIME_LIMIT_MS = 250;

let runner: { script: Script; context: { work?: () => unknown } } | undefined;

/** Undefined if it was stopped. This is no sandbox: it is used for V8's watchdog alone, which costs a thread. */
export function withinTimeLimit<Value>(work: () => Value): { value: Value } | undefined {
  const { script, context } = (runner ??= { script: new Script("work()"), context: createContext() });
  context.work = work;
  try {
    return { value: script.runInContext(context, { timeout: TIME_LIMIT_MS }) as Value };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
}
