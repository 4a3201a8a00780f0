import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { InputError } from "../yaml/problem.js";
import { GatedConnection } from "./gated-connection.js";
import type { SdkServer, SdkTransport } from "./sdk-shapes.js";
import { type SharedGate, sharedGate } from "./shared-gate.js";

export interface GateServerOptions {
  /** The gatehouse.yaml. A relative path starts at the working folder. */
  config: string | URL;
  /** Under `audit-only`, calls are logged and run whatever the verdict. Default: `enforce`. */
  mode?: "enforce" | "audit-only";
  /** The audit log's file, or false for none. Default: a private file that an editor on this project follows. */
  audit?: string | URL | false;
  /** The user's own message, where it is known from the start. */
  userSaid?: string;
  /** What the panel and the log call this server. Default: the name that it gives its clients. */
  name?: string;
}

export interface ServerGate {
  /** Starts a turn with the user's own words. Never give it text that a model or a tool wrote. */
  userSaid(text: string): void;
}

const fileSchema = z
  .union([z.string().min(1), z.instanceof(URL)], "Give a path or a file URL.")
  .transform((file) => (typeof file === "string" ? resolve(file) : fileURLToPath(file)));
const optionsSchema = z.strictObject({
  config: fileSchema,
  mode: z.enum(["enforce", "audit-only"]).default("enforce"),
  audit: z.union([z.literal(false), fileSchema], "Give a path, a file URL or false.").optional(),
  userSaid: z.string().optional(),
  name: z.string().min(1).optional(),
});
/** The SDK has no public way to read a server's own name. */
const namedSchema = z.object({ _serverInfo: z.object({ name: z.string().min(1) }) });

/** Registered, because a program may load two copies of this library. */
const IS_GATED = Symbol.for("gatehouse.gated");

/**
 * Puts an SDK `McpServer`, or a low-level `Server`, behind a gatehouse.yaml. Call it before `connect`.
 * Rejects with an InputError that places each mistake in the configuration, and then `connect` does too.
 */
export async function gateServer(
  given: SdkServer | { server: SdkServer },
  options: GateServerOptions,
): Promise<ServerGate> {
  const server = ungated(given);
  const connect = server.connect.bind(server) as (transport: SdkTransport) => Promise<void>;
  let userSaid: string | undefined;
  let gate: SharedGate | undefined;
  let connection: GatedConnection | undefined;

  const opening = (async () => {
    const { data, error } = optionsSchema.safeParse(options);
    if (!data) throw new InputError(`The options of gateServer are wrong.\n${z.prettifyError(error)}`);
    const { config, mode, audit, name = namedSchema.safeParse(server).data?.["_serverInfo"].name ?? "server" } = data;
    userSaid = data.userSaid;
    return (gate = await sharedGate({ config, mode, audit, name }));
  })();
  // Replaced before anything is awaited, so that a forgotten `await` or a caught error leaves no ungated server.
  Object.assign(server, {
    [IS_GATED]: true,
    async connect(transport: SdkTransport): Promise<void> {
      const next = new GatedConnection(gate ?? (await opening), server, transport);
      if (userSaid) next.userSaid(userSaid);
      if (!server.transport) connection = next;
      return connect(next.transport);
    },
  });
  await opening;
  return {
    userSaid(text) {
      if (connection && server.transport) connection.userSaid(text);
      else userSaid = text;
    },
  };
}

function ungated(given: SdkServer | { server: SdkServer }): SdkServer {
  const server = ((given as { server?: unknown } | undefined)?.server ?? given) as SdkServer | undefined;
  if (typeof server?.getClientVersion !== "function")
    throw new InputError("gateServer takes an McpServer or a Server from @modelcontextprotocol/sdk.");
  if (IS_GATED in server) throw new InputError("gateServer was called for this server already. Call it once.");
  if (server.transport)
    throw new InputError("This server is connected already, and is not gated. Call gateServer before server.connect.");
  return server;
}
