// The one gate of all the servers in this process that have the same name and options. An HTTP service makes a server
// for each session, and a hold on an unknown outcome has to outlast the session that lost the answer.
import { type Config, loadConfig } from "../config/config.js";
import { Gate } from "../gate/gate.js";
import type { ToolDefinition } from "../gate/tool.js";
import { HostKey } from "../host/stamps.js";
import { jcs } from "../intent/canonical.js";
import type { CallRecord } from "../record/record.js";
import { Conversations } from "../runtime/conversations.js";
import { visible } from "../util/text.js";
import { type Problem, formatProblem } from "../yaml/problem.js";
import { ServerLog } from "./server-log.js";

interface Settings {
  name: string;
  config: string;
  mode: "enforce" | "audit-only";
  audit: string | false | undefined;
}

const opened = new Map<string, Promise<SharedGate>>();

export function sharedGate(settings: Settings): Promise<SharedGate> {
  const key = JSON.stringify(settings);
  const gate = opened.get(key) ?? SharedGate.open(settings);
  opened.set(key, gate);
  gate.catch(() => opened.delete(key));
  return gate;
}

export class SharedGate {
  readonly name: string;
  readonly config: Config;
  readonly auditOnly: boolean;
  readonly gate: Gate;
  readonly conversations: Conversations;
  readonly #log: ServerLog | undefined;
  readonly #definitions = new Map<string, ToolDefinition>();
  readonly #said = new Set<string>();

  private constructor({ name, mode }: Settings, config: Config, log: ServerLog | undefined) {
    this.name = name;
    this.config = config;
    this.auditOnly = mode === "audit-only";
    this.#log = log;
    const shared = { key: new HostKey(), policy: () => config };
    this.conversations = new Conversations({ ...shared, store: log?.store });
    this.gate = new Gate({
      ...shared,
      tool: () => undefined,
      auditOnly: this.auditOnly,
      audit: log && ((record) => log.append(record)),
      onRecord: (record) => this.#tellOperator(record),
    });
    for (const record of log?.unknownOutcomes ?? []) this.gate.restore(record);
    if (this.auditOnly)
      this.warn("Audit only: nothing is enforced. Every well-formed call runs, to unbound tools too.");
  }

  /** No module or server of the configuration is started: one of them may be this very program. */
  static async open(settings: Settings): Promise<SharedGate> {
    const { name, audit } = settings;
    const config = { ...loadConfig(settings.config), usesMocks: false };
    if (audit === false) return new SharedGate(settings, config, undefined);
    const log = audit === undefined ? ServerLog.forPanel(config, name) : await ServerLog.at(audit, config);
    return new SharedGate(settings, config, log);
  }

  /** Never rejects: a log that cannot be opened fails the write, and the gate answers that. */
  async beforeCall(): Promise<void> {
    await this.#log?.ready();
    for (const callId of this.#log?.released ?? []) this.gate.release(callId);
  }

  /** Equal definitions become one object, so that each schema is compiled once and a change can be told. */
  known(definition: ToolDefinition): ToolDefinition {
    const text = jcs(definition);
    if (!this.#definitions.has(text)) this.#definitions.set(text, definition);
    return this.#definitions.get(text)!;
  }

  report(problems: readonly Problem[]): void {
    for (const problem of problems) this.#sayOnce(formatProblem(problem));
  }

  warn(text: string): void {
    this.#sayOnce(`gatehouse: ${visible(text)}`);
  }

  #sayOnce(line: string): void {
    if (!this.#said.has(line)) console.error(line);
    this.#said.add(line);
  }

  #tellOperator({ tool, auditError, pending, executed, reconciliation, warning }: CallRecord): void {
    if (warning) this.warn(warning);
    if (auditError !== null) this.warn(`A call to ${tool} could not be written to the audit log: ${auditError}`);
    const file = this.#log?.file;
    if (file && !pending && executed === null && !reconciliation)
      this.warn(`The outcome of a call is unknown. To list and release such calls: gatehouse audit release "${file}"`);
  }
}
