import { type ChildProcess, fork } from "node:child_process";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import type { EventName, Method, Params, Payload, Result } from "../sandbox/editor/protocol.js";
import { messageOf, visible } from "../sandbox/util/text.js";
import type { Channel, Limit } from "./channel.js";
import { isAuditOnly } from "./live/mode.js";
import type { SandboxStatus } from "./panel/messages.js";
import { workspaceFolder } from "./workspace.js";

const STOP_GRACE_MS = 8000;

interface Running {
  child: ChildProcess;
  channel: Promise<Channel>;
  started: Promise<unknown>;
  ended: Promise<void>;
}

/** Starts, watches and stops the sandbox process. */
export class Sandbox implements vscode.Disposable {
  readonly #context: vscode.ExtensionContext;
  readonly #log: vscode.LogOutputChannel;
  readonly #statusChanged = new vscode.EventEmitter<SandboxStatus>();
  readonly #events = new vscode.EventEmitter<{ event: EventName; payload: unknown }>();
  readonly onStatus = this.#statusChanged.event;
  readonly #watchedChanged = new vscode.EventEmitter<boolean>();
  readonly onWatched = this.#watchedChanged.event;
  #watched = false;
  #status: SandboxStatus = { state: "stopped", problem: null };
  #running: Running | undefined;
  #hasStarted = false;
  /** The mode that the process was started in. */
  #auditOnly = false;

  constructor(context: vscode.ExtensionContext, log: vscode.LogOutputChannel) {
    this.#context = context;
    this.#log = log;
    this.on("config", ({ problem }) => {
      if (problem) log.warn(problem);
      this.#setStatus(this.#status.state, problem);
    });
  }

  get status(): SandboxStatus {
    return this.#status;
  }

  get pid(): number | undefined {
    return this.#running?.child.pid;
  }

  /** Whether a person can see the workspace's calls. It is kept here so that each new process starts out knowing. */
  get watched(): boolean {
    return this.#watched;
  }

  set watched(watched: boolean) {
    if (watched === this.#watched) return;
    this.#watched = watched;
    this.tell("watch", { watched });
    this.#watchedChanged.fire(watched);
  }

  on<Name extends EventName>(name: Name, listener: (payload: Payload<Name>) => void): vscode.Disposable {
    return this.#events.event(({ event, payload }) => event === name && listener(payload as Payload<Name>));
  }

  /** For a view that has just been opened. It never undoes a stop, and never hides a crash. */
  wake(): void {
    // A failure shows as the crashed state.
    if (!this.#hasStarted) this.start().catch(() => {});
  }

  async start(): Promise<void> {
    await this.#ensureRunning().started;
  }

  async stop(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    this.#setStatus("stopped");
    if (!running) return;
    if (running.child.connected) running.child.disconnect();
    const timer = setTimeout(() => running.child.kill("SIGKILL"), STOP_GRACE_MS);
    await running.ended;
    clearTimeout(timer);
    this.#log.info("The sandbox stopped.");
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  restartIfRunning(): void {
    // A failure shows as the crashed state.
    if (this.#running) this.restart().catch(() => {});
  }

  /** Starts the sandbox first if it is not running. */
  async request<Name extends Method>(method: Name, params: Params<Name>, limit?: Limit): Promise<Result<Name>> {
    const { started, channel } = this.#ensureRunning();
    await started;
    return (await channel).request(method, params, limit);
  }

  /** For news that a stopped sandbox has no use for. */
  tell<Name extends Method>(method: Name, params: Params<Name>): void {
    if (this.#running) this.request(method, params).catch((error: unknown) => this.#log.warn(messageOf(error)));
  }

  dispose(): void {
    void this.stop();
  }

  #ensureRunning(): Running {
    if (this.#running) return this.#running;
    this.#hasStarted = true;
    const auditOnly = (this.#auditOnly = isAuditOnly());
    this.#setStatus("starting");
    const folder = workspaceFolder();
    // The editor's own Node runs it, so users need none of their own.
    const child = fork(this.#context.asAbsolutePath("dist/gatehouse.cjs"), ["editor"], {
      execPath: process.execPath,
      execArgv: [],
      cwd: folder ?? undefined,
      env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    for (const output of [child.stdout, child.stderr]) {
      if (output) createInterface({ input: output }).on("line", (line) => this.#log.info(visible(line)));
    }

    const isCurrent = (): boolean => this.#running?.child === child;
    const crashed = (problem: string): void => {
      if (!isCurrent()) return;
      this.#running = undefined;
      child.kill();
      this.#log.error(problem);
      this.#setStatus("crashed", problem);
    };
    const ended = new Promise<void>((resolve) => {
      child.on("error", (error) => resolve(crashed(`The sandbox could not be run: ${error.message}`)));
      child.on("exit", (code, signal) =>
        resolve(crashed(`The sandbox ended unexpectedly (${signal ?? `exit code ${code}`}).`)),
      );
    });
    const channel = import("./channel.js").then(
      ({ Channel }) =>
        new Channel(
          child,
          (event, payload) => isCurrent() && this.#events.fire({ event, payload }),
          (error) => this.#log.error(`The sandbox sent a message that cannot be used: ${messageOf(error)}`),
        ),
    );

    const storage = (this.#context.storageUri ?? this.#context.globalStorageUri).fsPath;
    const trusted = vscode.workspace.isTrusted;
    const started = channel
      .then((open) => open.request("start", { folder, storage, watched: this.#watched, trusted, auditOnly }, null))
      .then(
        () => {
          this.#log.info(`The sandbox is running as process ${child.pid}.`);
          if (isCurrent()) this.#setStatus("running", this.#status.problem);
        },
        (error: unknown) => {
          crashed(`The sandbox could not start: ${messageOf(error)}`);
          throw error;
        },
      );
    return (this.#running = { child, channel, started, ended });
  }

  #setStatus(state: SandboxStatus["state"], problem: string | null = null): void {
    this.#status = { state, problem, auditOnly: this.#auditOnly && (state === "starting" || state === "running") };
    this.#statusChanged.fire(this.#status);
  }
}
