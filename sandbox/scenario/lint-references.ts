// `${step.field}` where that step's result can be told beforehand, and has no such field.
import { declaredArguments } from "../config/json-schema.js";
import type { KnownTools } from "../config/known-tools.js";
import { Mocks } from "../mocks/mocks.js";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { suggest } from "../util/nearest.js";
import type { Problem } from "../yaml/problem.js";
import { slipAt } from "../yaml/word.js";
import { type Reference, fillReferences, pastingParts } from "./references.js";
import { type Scenario, type ScenarioStep, stepsOf } from "./scenario.js";

export function lintReferences(scenario: Scenario, tools: KnownTools): Problem[] {
  const problems: Problem[] = [];
  const named = new Map<string, { tool: string; data: Json | undefined }>();
  const standingIn = scenario.agent || !tools.complete ? [] : tools.implemented;
  let mocks: Mocks | undefined;

  function lookUp({ text, step, fields, words, path }: Reference): Json {
    const lacks = (index: number, names: string[], severity: Problem["severity"]): null => {
      const message = `\${${text}}: the result has no field "${fields[index]}". ${suggest(fields[index]!, names)}`;
      problems.push(scenario.yaml.problem(path, message, { severity, ...slipAt(words[index + 1]!, names) }));
      return null;
    };
    const { tool = "", data } = named.get(step) ?? {};
    const schema = data === undefined ? tools.provided.get(tool)?.outputSchema : undefined;
    const declared = schema && declaredArguments(schema);
    if (declared?.names.length && fields[0] !== undefined && !declared.accepts(fields[0]))
      return lacks(0, declared.names, "warning");
    let value = data;
    for (const [index, field] of fields.entries()) {
      if (isJsonObject(value) && own(value, field) === undefined) return lacks(index, Object.keys(value), "error");
      // How long a list is may depend on what the gate lets through.
      value = isJsonObject(value) ? own(value, field) : Array.isArray(value) ? value[Number(field)] : undefined;
    }
    return value ?? null;
  }

  /** A mock is asked as if every call were allowed. It is in memory, and its world is thrown away. */
  function dataOf({ call = "", result, reply, tamper }: ScenarioStep, args: JsonObject): Json | undefined {
    if (result !== undefined) return result;
    if (reply) return reply["structuredContent"];
    if (tamper || tools.provided.has(call) || !standingIn.includes(call)) return undefined;
    const idempotencyKey = String((mocks ??= new Mocks(scenario.world)).effects.length);
    const answer = mocks.tools.get(call)?.invoke(args, { idempotencyKey, meta: {}, signal: undefined });
    return answer && "result" in answer ? answer.result["structuredContent"] : undefined;
  }

  for (const step of stepsOf(scenario)) {
    const { args } = fillReferences(pastingParts(step), step.path, lookUp) as { args: JsonObject };
    if (step.as !== undefined) named.set(step.as, { tool: step.call ?? "", data: dataOf(step, args) });
  }
  return problems;
}
