// A table under `mcp_servers` in Codex's config.toml, as an mcp.json would have it.
import * as z from "zod";

/** Codex fills no variable, so what looks like one is escaped. */
const literal = z.string().transform((text) => text.replace(/\$\{[^{}]*\}/g, "$$$&"));
const variable = z
  .string()
  .regex(/^[A-Za-z_]\w*$/)
  .transform((name) => `\${env:${name}}`);

const codexSchema = z.object({
  command: literal.optional(),
  args: z.array(literal).optional(),
  cwd: literal.optional(),
  env: z.record(z.string(), literal).optional(),
  // These need no entry: Gatehouse passes its whole environment on to a server.
  env_vars: z.array(z.unknown()).optional(),
  url: literal.optional(),
  bearer_token_env_var: variable.optional(),
  http_headers: z.record(z.string(), literal).optional(),
  env_http_headers: z.record(z.string(), variable).optional(),
  enabled: z.boolean().optional(),
});

export function fromCodex(table: unknown): { given: unknown; leftOut?: string[]; malformed?: z.ZodError } {
  const { data, error } = codexSchema.safeParse(table);
  if (!data) return { given: undefined, malformed: error };
  const { command, args, cwd, env, url, bearer_token_env_var: token, enabled } = data;
  const headers = {
    ...data.http_headers,
    ...data.env_http_headers,
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const hasHeaders = Object.keys(headers).length > 0;
  return {
    given: { command, args, cwd, env, url, headers: hasHeaders ? headers : undefined, disabled: enabled === false },
    leftOut: Object.keys(table as object).filter((key) => !Object.hasOwn(codexSchema.shape, key)),
  };
}
