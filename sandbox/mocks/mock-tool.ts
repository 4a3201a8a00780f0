import * as z from "zod";
import type { JsonObject } from "../util/json.js";
import type { World } from "./world.js";

export interface MockTool {
  name: string;
  description: string;
  input: z.ZodType;
  /** A call that succeeds is an effect. */
  writes: boolean;
  /** Data, or the text of an error. */
  run(args: JsonObject, world: World): JsonObject | string;
}

export function mockTool<Shape extends z.ZodRawShape>({
  input,
  writes = false,
  run,
  ...named
}: {
  name: string;
  description: string;
  input: Shape;
  writes?: boolean;
  run: (args: z.infer<z.ZodObject<Shape>>, world: World) => JsonObject | string;
}): MockTool {
  // Like a careless server, a mock takes arguments that it never declared. Refusing them is the gate's job.
  const accepted = z.looseObject(input);
  return {
    ...named,
    input: z.strictObject(input),
    writes,
    // A binding can let through what the tool's own schema would not, and so can audit-only.
    run: (args, world) => {
      const parsed = accepted.safeParse(args);
      return parsed.success ? run(parsed.data, world) : `The arguments do not fit ${named.name}.`;
    },
  };
}
