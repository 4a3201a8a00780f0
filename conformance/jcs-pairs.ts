// RFC 8785's test data: `input/X.json` must give the bytes of `output/X.json`.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { jcs } from "../sandbox/intent/canonical.js";
import { messageOf } from "../sandbox/util/text.js";
import { type Outcome, type Problem, compareBytes } from "./outcome.js";
import { parseJson } from "./parse-json.js";

export interface Pair {
  input: string;
  output: string;
}

/** The pair that a file belongs to, whether or not its other half is there. */
export function pairOf(file: string): Pair | undefined {
  const folder = dirname(file);
  const input = join(dirname(folder), "input");
  const output = join(dirname(folder), "output");
  if (![input, output].includes(folder) || !existsSync(input) || !existsSync(output)) return undefined;
  return { input: join(input, basename(file)), output: join(output, basename(file)) };
}

export function checkPair(pair: Pair): Outcome {
  return { kind: "RFC 8785 pairs", name: basename(pair.input, ".json"), problems: problemsOf(pair) };
}

function problemsOf({ input, output }: Pair): Problem[] {
  try {
    return compareBytes(`output/${basename(output)}`, readFileSync(output), jcs(parseJson(readFileSync(input))));
  } catch (error) {
    return [{ message: `the pair cannot be read: ${messageOf(error)}` }];
  }
}
