// Speaks the Debug Adapter Protocol. It only translates: the timeline does the debugging.
import type { DebugProtocol } from "@vscode/debugprotocol";
import * as z from "zod";
import { callRecordSchema } from "../record/record.js";
import { messageOf, visible } from "../util/text.js";
import { Breakpoints, isSameFile } from "./breakpoints.js";
import { evaluate } from "./evaluate.js";
import { failureOf } from "./failure.js";
import { FILTERS, exceptionOf, framesOf } from "./stack.js";
import type { StopPoint, Trouble } from "./stop-points.js";
import type { Target, Targets } from "./target.js";
import { type StopReason, Timeline } from "./timeline.js";
import { Expandable, argumentsOf, scopesOf, shownOf } from "./variables.js";

const THREAD = { id: 1, name: "Gatehouse" };
const MOTIONS = {
  continue: "continue",
  next: "stepOver",
  stepIn: "stepInto",
  stepOut: "stepOut",
  stepBack: "stepBack",
  reverseContinue: "reverseContinue",
  pause: "pause",
} as const;
const PAUSED_ON: Record<Trouble, string> = {
  denial: "Paused on a denial",
  escalation: "Paused on an escalation",
  unknownOutcome: "Paused on an unknown outcome",
  liveCall: "Held before dispatch",
};
const CAPABILITIES: DebugProtocol.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsConditionalBreakpoints: true,
  supportsEvaluateForHovers: true,
  supportsExceptionInfoRequest: true,
  supportsExceptionFilterOptions: true,
  supportsLogPoints: true,
  supportsStepBack: true,
  exceptionBreakpointFilters: Object.entries(FILTERS).map(([filter, look]) => ({
    filter,
    ...look,
    supportsCondition: true,
    conditionDescription: 'CEL, such as tool == "send_sms"',
  })),
};

const requestSchema = z.object({ seq: z.number(), command: z.string(), arguments: z.unknown().optional() });
const initializeSchema = z.object({
  linesStartAt1: z.boolean().default(true),
  columnsStartAt1: z.boolean().default(true),
});
const launchSchema = z.object({
  scenario: z.string().optional(),
  records: z.array(callRecordSchema).min(1).optional(),
  stopOnEntry: z.boolean().default(false),
  noDebug: z.boolean().default(false),
});
const breakpointsSchema = z.object({
  source: z.object({ path: z.string().default("") }),
  breakpoints: z
    .array(z.object({ line: z.number(), condition: z.string().optional(), logMessage: z.string().optional() }))
    .default([]),
});
const troubleSchema = z.enum(Object.keys(FILTERS) as Trouble[]);
const filtersSchema = z.object({
  filters: z.array(troubleSchema),
  filterOptions: z.array(z.object({ filterId: troubleSchema, condition: z.string().optional() })).default([]),
});

/** One debug session. */
export class DebugAdapter {
  readonly #targets: Targets;
  readonly #send: (message: object) => void;
  readonly #say = (text: string): void => this.#event("output", { category: "console", output: `${visible(text)}\n` });
  readonly #breakpoints = new Breakpoints(this.#say);
  readonly #expandable = new Expandable();
  #run: { target: Target; timeline: Timeline } | undefined;
  #sent = 0;
  /** What to take from a line or column of ours, which count from 1, to get the client's. */
  #shift = { line: 0, column: 0 };

  constructor(targets: Targets, send: (message: object) => void) {
    this.#targets = targets;
    this.#send = (message) => send({ seq: ++this.#sent, ...message });
  }

  async receive(message: unknown): Promise<void> {
    const { seq, command, arguments: args } = requestSchema.parse(message);
    const respond = (response: object): void =>
      this.#send({ type: "response", request_seq: seq, command, ...response });
    try {
      respond({ success: true, body: await this.#answer(command, args ?? {}) });
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      return respond(failureOf(cause.split("\n").map(visible).join("\n")));
    }
    // Whatever causes an event is done after the response, as the protocol asks.
    if (command === "launch" || command === "attach") this.#event("initialized");
    if (command === "configurationDone") this.#run?.target.start(this.#run.timeline, this.#say);
    if (isMotion(command)) this.#run?.timeline[MOTIONS[command]]();
  }

  /** A replay stops where it is. Live calls that were held go on. */
  close(): void {
    this.#run?.target.end();
    this.#run?.timeline.close();
    this.#run = undefined;
  }

  get #point(): StopPoint {
    const point = this.#run?.timeline.current;
    if (!point) throw new Error("No call is paused.");
    return point;
  }

  async #answer(command: string, args: unknown): Promise<object | void> {
    if (isMotion(command)) return { allThreadsContinued: true };
    switch (command) {
      case "initialize": {
        const { linesStartAt1, columnsStartAt1 } = initializeSchema.parse(args);
        this.#shift = { line: linesStartAt1 ? 0 : 1, column: columnsStartAt1 ? 0 : 1 };
        return CAPABILITIES;
      }
      case "launch":
        return this.#launch(launchSchema.parse(args));
      case "attach":
        return this.#prepare(this.#targets.live(), { stopOnEntry: false, noDebug: false });
      case "setBreakpoints":
        return { breakpoints: this.#setBreakpoints(breakpointsSchema.parse(args)) };
      case "setExceptionBreakpoints": {
        const { filters, filterOptions } = filtersSchema.parse(args);
        const problems = this.#breakpoints.stopOn([
          ...filters.map((trouble) => ({ trouble })),
          ...filterOptions.map(({ filterId, condition }) => ({ trouble: filterId, condition })),
        ]);
        return {
          breakpoints: problems.map((message) => ({ verified: message === null, message: message ?? undefined })),
        };
      }
      case "configurationDone":
        return undefined;
      case "threads":
        return { threads: [THREAD] };
      case "stackTrace": {
        const { startFrame = 0, levels } = z
          .object({ startFrame: z.number(), levels: z.number() })
          .partial()
          .parse(args);
        const frames = framesOf(this.#point).map((frame) =>
          frame.source
            ? { ...frame, line: frame.line - this.#shift.line, column: frame.column - this.#shift.column }
            : frame,
        );
        return {
          stackFrames: frames.slice(startFrame, levels ? startFrame + levels : undefined),
          totalFrames: frames.length,
        };
      }
      case "scopes":
        return {
          scopes: scopesOf(this.#point).map((scope) => ({ ...this.#expandable.variableOf(scope), expensive: false })),
        };
      case "variables":
        return {
          variables: this.#expandable.expand(
            z.object({ variablesReference: z.number() }).parse(args).variablesReference,
          ),
        };
      case "evaluate":
        return this.#evaluate(z.object({ expression: z.string() }).parse(args).expression.trim());
      case "exceptionInfo":
        return exceptionOf(this.#point);
      case "disconnect":
        return this.close();
      default:
        throw new Error(`Gatehouse has no "${command}" request.`);
    }
  }

  async #launch({ scenario, records, ...how }: z.infer<typeof launchSchema>): Promise<void> {
    if (records) return this.#prepare(this.#targets.recorded(records), how);
    if (scenario === undefined) throw new Error('Say which scenario to debug, with "scenario".');
    return this.#prepare(await this.#targets.scenario(scenario), how);
  }

  #prepare(target: Target, { stopOnEntry, noDebug }: { stopOnEntry: boolean; noDebug: boolean }): void {
    const timeline = new Timeline(
      {
        stopsAt: noDebug ? () => undefined : this.#breakpoints.stopsAt,
        stopped: (reason, point) => this.#stopped(reason, point),
        ended: () => this.#event("terminated"),
      },
      { stopOnEntry: stopOnEntry && !noDebug },
    );
    this.#run = { target, timeline };
  }

  #setBreakpoints({ source: { path }, breakpoints }: z.infer<typeof breakpointsSchema>): DebugProtocol.Breakpoint[] {
    const target = this.#run?.target;
    if (!target?.files().some((file) => isSameFile(file, path)))
      return breakpoints.map(() => ({ verified: false, message: "This file has no part in what is being debugged." }));
    const shift = this.#shift.line;
    return this.#breakpoints
      .set(
        path,
        breakpoints.map((wanted) => ({ ...wanted, line: wanted.line + shift })),
        target.config(),
      )
      .map((placed) =>
        "line" in placed
          ? { verified: true, line: placed.line - shift }
          : { verified: false, message: visible(placed.problem) },
      );
  }

  #evaluate(expression: string): object {
    const { record } = this.#point;
    if (!record) throw new Error("This step is no call, so there is nothing to evaluate on.");
    const outcome = evaluate(expression, record);
    // A hover in a binding or a step is over an argument's bare name.
    const shown =
      "value" in outcome ? shownOf("", outcome.value) : argumentsOf(record).find(({ name }) => name === expression);
    if (!shown) throw new Error("problem" in outcome ? outcome.problem : "");
    const { value, variablesReference } = this.#expandable.variableOf(shown);
    return { result: value, variablesReference };
  }

  #stopped(reason: StopReason, point: StopPoint): void {
    const { record, check, at, trouble } = point;
    this.#expandable.forget();
    this.#targets.flush();
    // The editor's own box for this is cut off in a small window, and at times missing in a new one.
    if (reason === "exception" && record) {
      const { exceptionId, description = "" } = exceptionOf(point);
      for (const line of [exceptionId, ...description.split("\n").map((detail) => `  ${detail}`)]) this.#say(line);
    }
    this.#event("stopped", {
      reason,
      description: trouble && (reason === "exception" || trouble === "liveCall") ? PAUSED_ON[trouble] : undefined,
      threadId: THREAD.id,
      allThreadsStopped: true,
      // For the panel, which follows the debugger.
      gatehouse: { callId: record?.id, check: check?.name, file: at?.file },
    });
  }

  #event(event: string, body?: object): void {
    this.#send({ type: "event", event, body });
  }
}

function isMotion(command: string): command is keyof typeof MOTIONS {
  return Object.hasOwn(MOTIONS, command);
}
