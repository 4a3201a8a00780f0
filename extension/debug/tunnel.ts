import * as vscode from "vscode";
import * as z from "zod";
import { failureOf } from "../../sandbox/debugger/failure.js";
import { callRecordSchema } from "../../sandbox/record/record.js";
import { messageOf } from "../../sandbox/util/text.js";
import type { Logs } from "../logs.js";
import type { Sandbox } from "../sandbox.js";
import type { CallsView } from "../views/calls.js";

const requestSchema = z.looseObject({ seq: z.number(), command: z.string(), arguments: z.looseObject({}).optional() });
const stopSchema = z.object({
  body: z.object({
    gatehouse: z
      .object({ callId: z.string(), check: callRecordSchema.shape.steps.element.shape.name, file: z.string() })
      .partial(),
  }),
});

/** Carries one session's messages to the adapter in the sandbox and back, and makes the panel follow each stop. */
export class DebugTunnel implements vscode.DebugAdapter {
  readonly #sent = new vscode.EventEmitter<vscode.DebugProtocolMessage>();
  readonly onDidSendMessage = this.#sent.event;
  readonly #session: string;
  readonly #sandbox: Sandbox;
  readonly #logs: Logs;
  readonly #calls: CallsView;
  readonly #subscriptions: vscode.Disposable;
  #delivered: Promise<void> = Promise.resolve();
  #hasStopped = false;
  #isLost = false;

  constructor(id: string, sandbox: Sandbox, logs: Logs, calls: CallsView) {
    this.#session = id;
    this.#sandbox = sandbox;
    this.#logs = logs;
    this.#calls = calls;
    this.#subscriptions = vscode.Disposable.from(
      sandbox.on("debug", ({ session, message }) => session === id && this.#deliver(message)),
      sandbox.onStatus(({ state }) => {
        if (state !== "stopped" && state !== "crashed") return;
        this.#isLost = true;
        this.#deliver({ type: "event", event: "terminated" });
      }),
    );
  }

  handleMessage(message: vscode.DebugProtocolMessage): void {
    const request = requestSchema.parse(message);
    const response = { type: "response", request_seq: request.seq, command: request.command };
    // Passing it on would start the sandbox again, only to be told that the session is over.
    if (this.#isLost) {
      const outcome = request.command === "disconnect" ? { success: true } : failureOf("The sandbox has stopped.");
      return this.#deliver({ ...response, ...outcome });
    }
    this.#forward(request).catch((error: unknown) => this.#deliver({ ...response, ...failureOf(messageOf(error)) }));
  }

  dispose(): void {
    this.#subscriptions.dispose();
    if (!this.#isLost) this.#sandbox.tell("debug", { session: this.#session, message: null });
  }

  async #forward(request: z.infer<typeof requestSchema>): Promise<void> {
    const callId = request.command === "launch" ? request.arguments?.["callId"] : undefined;
    const message =
      typeof callId === "string"
        ? { ...request, arguments: { records: await this.#logs.shown.recordsUpTo(callId) } }
        : request;
    await this.#sandbox.request("debug", { session: this.#session, message }, null);
  }

  #deliver(message: object): void {
    const stop = stopSchema.safeParse(message).data?.body.gatehouse;
    this.#delivered = this.#delivered.then(async () => {
      // A file that is gone is no reason to lose the stop.
      if (stop) await this.#follow(stop).catch(() => {});
      this.#sent.fire(message);
    });
  }

  /** The editor would open the line in whichever group is active, which may be the panel's. */
  async #follow({ callId, check, file }: z.infer<typeof stopSchema>["body"]["gatehouse"]): Promise<void> {
    try {
      if (file !== undefined)
        await vscode.window.showTextDocument(vscode.Uri.file(file), {
          viewColumn: vscode.ViewColumn.One,
          preserveFocus: this.#hasStopped,
        });
    } finally {
      if (!this.#hasStopped) this.#calls.openBeside();
      this.#hasStopped = true;
      if (callId !== undefined) this.#calls.reveal(callId, check);
    }
  }
}
