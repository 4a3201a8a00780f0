// Everything that the extension and its sandbox process say to each other. Both ends validate what they receive.
import * as z from "zod";
import { extentSchema } from "../audit/line-records.js";
import { chainStateSchema } from "../audit/reader.js";
import { suggestionSchema } from "../fixes/suggestion.js";
import { verdictChangeSchema } from "../history/verdict-change.js";
import { holeSchema } from "../probe/hole.js";
import { callRecordSchema, definitionChangeSchema, placeSchema } from "../record/record.js";
import { callRowSchema } from "../record/row.js";
import { type JsonObject, isJsonObject } from "../util/json.js";
import { setupSchema, type Lesson, type CheckTable } from "../workshop/lesson.js";

const nothing = z.null();
const words = z.array(z.string()).readonly();
const jsonObject = z.custom<JsonObject>(isJsonObject);

/** A row, and the way to its record: a line of the log, or the record itself where no line holds it. */
const historyEntrySchema = z.object({ row: callRowSchema, kept: z.union([extentSchema, callRecordSchema]) });
export type HistoryEntry = z.infer<typeof historyEntrySchema>;

/** The workspace's own log, or one that a person has opened to look at. */
const sourceSchema = z.enum(["workspace", "opened"]);
export type LogSource = z.infer<typeof sourceSchema>;

/** How far the review of a transcript has come. */
const reviewStateSchema = z.object({
  transcript: z.string(),
  agent: z.string(),
  state: z.enum(["running", "done", "stopped"]),
  allowed: z.number(),
  asked: z.number(),
  blocked: z.number(),
  /** How often each kind of line was not understood. */
  unknown: z.array(z.tuple([z.string(), z.number()])),
});
export type ReviewState = z.infer<typeof reviewStateSchema>;

/** A log's chain once it is checked, or why the file cannot be read. */
const healthSchema = z.object({
  chain: chainStateSchema.nullable(),
  problem: z.string().nullable(),
  review: reviewStateSchema.optional(),
});
export type LogHealth = z.infer<typeof healthSchema>;

export const callActionSchema = z.enum(["approve", "reject", "reconcile", "release"]);

const toolSummarySchema = z.object({
  name: z.string(),
  description: z.string(),
  /** Null: nothing stands behind the binding. */
  server: z.string().nullable(),
  inputSchema: jsonObject.nullable(),
  /** Either of these blocks every call to it. */
  definitionChange: definitionChangeSchema.nullable(),
  misfit: z.string().nullable(),
  /** Whether a call is put to a person, and not refused, if the tool is unbound. */
  asksIfUnbound: z.boolean(),
  /** Null: the tool is unbound. */
  binding: z
    .object({
      at: placeSchema.optional(),
      target: z.string(),
      channel: z.string().optional(),
      channelAttested: z.boolean(),
      readOnly: z.boolean(),
      pinned: z.boolean(),
      sensitive: z.array(
        z.object({
          name: z.string(),
          origins: z.array(z.string()),
          kind: z.string().optional(),
          under: words.optional(),
          hosts: words.optional(),
          effects: words.optional(),
          at: placeSchema.optional(),
        }),
      ),
      free: z.object({ names: words, at: placeSchema }).optional(),
      returns: z.array(z.object({ field: z.string(), origin: z.string(), at: placeSchema.optional() })),
      rules: z.array(
        z.object({ id: z.string(), verdict: z.string(), when: z.string().optional(), at: placeSchema.optional() }),
      ),
    })
    .nullable(),
});
export type ToolSummary = z.infer<typeof toolSummarySchema>;

const serverSummarySchema = z.object({
  name: z.string(),
  state: z.enum(["starting", "running", "failed"]),
  /** Why it has failed. One that cannot even be launched has that among the configuration's problems. */
  problem: z.string().optional(),
  /** Absent for a server that takes no sign-in. */
  signIn: z.object({ isSignedIn: z.boolean(), isNeeded: z.boolean() }).optional(),
  at: placeSchema,
});
export type ServerSummary = z.infer<typeof serverSummarySchema>;

const failureSchema = placeSchema.extend({ message: z.string(), expected: z.string(), actual: z.string() });

const problemSchema = placeSchema.extend({
  endLine: z.number(),
  endColumn: z.number(),
  severity: z.enum(["error", "warning"]),
  message: z.string(),
  replacement: z.string().optional(),
  lacks: z
    .union([
      z.object({ what: z.enum(["binding", "rule"]), tool: z.string() }),
      z.object({ what: z.literal("guard"), tool: z.string(), argument: z.string() }),
    ])
    .optional(),
});

const providedToolSchema = z.object({
  name: z.string(),
  server: z.string().optional(),
  inputSchema: jsonObject,
  boundInCode: z.boolean(),
  readOnlyHint: z.boolean(),
  saysItWrites: z.boolean().optional(),
  destructiveHint: z.boolean().optional(),
  description: z.string().optional(),
  outputSchema: jsonObject.optional(),
});

/** A conversation's records from its start. The last is the one that is meant. */
const recordsUpToSchema = z.array(callRecordSchema).min(1);

const lessonParams = z.object({ file: z.string(), setup: setupSchema });

const fileEditSchema = suggestionSchema.pick({ file: true, before: true, edit: true });
export type FileEdit = z.infer<typeof fileEditSchema>;

/** One of the holes that the latest probe of this configuration found. */
const holeParams = z.object({ config: z.string(), key: z.string() });

const serverParams = z.object({ server: z.string() });

export const REQUESTS = {
  start: {
    params: z.object({
      folder: z.string().nullable(),
      storage: z.string(),
      watched: z.boolean(),
      trusted: z.boolean(),
      /** Live calls are logged, and none is stopped. */
      auditOnly: z.boolean().optional(),
    }),
    result: nothing,
  },
  /** `changed` is the file or folder that calls for it. */
  reload: { params: z.object({ changed: z.string() }).nullable(), result: nothing },
  /** Asks the request with this id to stop. That one still answers, with what it has or with an error. */
  cancel: { params: z.object({ id: z.number() }), result: nothing },
  /** It answers once each server that is starting has listed its tools, or has failed. */
  awaitServers: { params: nothing, result: nothing },
  /** Whether a person can see the workspace's calls, and so can answer one. */
  watch: { params: z.object({ watched: z.boolean() }), result: nothing },
  act: {
    params: z.object({
      callId: z.string(),
      conversation: callRecordSchema.shape.conversation,
      action: callActionSchema,
    }),
    result: z.object({ refusal: z.string().nullable() }),
  },
  /** Follows this log in place of the last one. Null: follows none. */
  follow: { params: z.object({ file: z.string().nullable() }), result: nothing },
  /** Judges a transcript into the opened log's place. It answers at the end, or once it is cancelled. */
  review: { params: z.object({ file: z.string() }), result: z.object({ callToShow: z.string().nullable() }) },
  clearHistory: { params: nothing, result: z.object({ keptAs: z.string().nullable() }) },
  replay: {
    /** `byHand`: the person who watches plays their own part. `replayWaits` comes on the way. */
    params: z.object({ file: z.string(), byHand: z.boolean().optional() }),
    result: z.object({
      title: z.string(),
      failures: z.array(failureSchema),
      callToShow: z.string().nullable(),
      /** How the person chose otherwise than the script, which ended it. */
      departure: z.string().nullable(),
      /** The configuration that it names, and all the files that the result rests on. */
      config: z.string(),
      savedAt: z.array(z.tuple([z.string(), z.number().nullable()])),
      /** Set if the configuration on disk is broken, so that the last good one was used. */
      configProblem: problemSchema.nullable(),
    }),
  },
  /** A request of the Debug Adapter Protocol. Null ends the session. */
  debug: { params: z.object({ session: z.string(), message: z.looseObject({}).nullable() }), result: nothing },
  resend: {
    /** `underOwn`: the workspace's configuration stands in for a replay's built-in one, as after a fix. */
    params: z.object({ records: recordsUpToSchema, arguments: jsonObject, underOwn: z.boolean().optional() }),
    result: z.object({ callId: z.string() }),
  },
  /** `records` run to the end of the call's conversation. It writes nothing. */
  suggestFixes: {
    params: z.object({ records: recordsUpToSchema, callId: z.string() }),
    result: z.object({
      fixes: z.array(suggestionSchema),
      /** The configuration allows the call as it is. */
      passesNow: z.boolean(),
      /** Why the fixes can be read and not applied. */
      obstacle: z.string().nullable(),
      pricedOn: z.object({ calls: z.number(), scenarios: z.number() }),
    }),
  },
  /** Unless it `opens` the configuration, that has to be in force already. No tool is run. */
  probe: {
    params: z.object({ config: z.string(), opens: z.boolean() }),
    result: z.object({
      /** `name` is one for the file of its scenario. */
      holes: z.array(holeSchema.extend({ at: placeSchema, key: z.string(), name: z.string() })),
      /** Those that change something. */
      tools: z.array(z.object({ tool: z.string(), at: placeSchema, isReached: z.boolean() })),
      attacks: z.number(),
      untested: z.array(z.object({ tool: z.string(), argument: z.string() })),
      skipped: z.array(z.object({ scenario: z.string(), why: z.string() })),
    }),
  },
  /** These two write nothing. */
  closeHole: { params: holeParams, result: fileEditSchema },
  holeScenario: { params: holeParams.extend({ file: z.string() }), result: z.object({ text: z.string() }) },
  /** It gives the text of a scenario that is to be saved as `file`, and writes nothing. */
  saveTurn: {
    params: z.object({ records: recordsUpToSchema, file: z.string() }),
    result: z.object({ text: z.string() }),
  },
  lesson: { params: lessonParams, result: z.custom<Lesson>(isJsonObject) },
  checkTable: { params: z.object({ files: z.array(z.string()) }), result: z.custom<CheckTable>(isJsonObject) },
  /** `files` are the scenarios for the page's table of checks. */
  exportLesson: { params: lessonParams.extend({ files: z.array(z.string()) }), result: z.object({ html: z.string() }) },
  /** Opens the HTTP endpoint if it is not open yet. */
  endpoint: { params: nothing, result: z.object({ url: z.string(), token: z.string() }) },
  /** The user's message, for one client or for all. For all, empty text stops it from reaching later clients. */
  hear: { params: z.object({ userSaid: z.string().max(100_000), clientId: z.string().nullable() }), result: nothing },
  /** It answers once the call has ended, which may be after a wait for approval. */
  callTool: { params: z.object({ tool: z.string(), arguments: jsonObject }), result: z.object({ callId: z.string() }) },
  /** `definition` is the one that the person was shown. */
  acceptDefinition: { params: z.object({ tool: z.string(), definition: jsonObject }), result: nothing },
  /** It answers once the person has signed in, or has cancelled. `signInListens` and `signInPage` come on the way. */
  signIn: { params: serverParams, result: z.object({ isSignedIn: z.boolean() }) },
  /** The answer to `signInListens`: that address as the browser has to spell it. */
  reachSignIn: { params: serverParams.extend({ address: z.url() }), result: nothing },
  signOut: { params: serverParams, result: z.object({ wasSignedIn: z.boolean() }) },
  /** `text` is the configuration's, or null if there is none yet. It gives the new text, and writes nothing. */
  importServers: {
    params: z.object({ mcpFile: z.string(), configFile: z.string(), text: z.string().nullable() }),
    result: z.object({
      text: z.string(),
      servers: z.array(z.string()),
      tools: z.array(z.string()),
      notes: z.array(z.string()),
    }),
  },
};

export const EVENTS = {
  /** The history starts again, from this log. */
  log: z.object({ source: sourceSchema, file: z.string() }),
  calls: z.object({ source: sourceSchema, entries: z.array(historyEntrySchema) }),
  /** These calls come after all others, in this order. */
  latest: z.object({ source: sourceSchema, ids: z.array(z.string()) }),
  health: z.object({ source: sourceSchema, health: healthSchema }),
  /** The configuration in force, and why it is not the one on disk, if it is not. */
  config: z.object({
    file: z.string().nullable(),
    files: z.array(z.string()),
    tools: z.array(toolSummarySchema),
    servers: z.array(serverSummarySchema),
    /** The tools of modules, and of the servers that have answered. */
    provided: z.array(providedToolSchema),
    allAnswered: z.boolean(),
    /** For each tool whose binding has `returns`: the paths in its recent results. */
    resultPaths: z.array(z.tuple([z.string(), z.array(z.string())])),
    problems: z.array(problemSchema),
    problem: z.string().nullable(),
  }),
  debug: z.object({ session: z.string(), message: z.looseObject({}) }),
  /** The call that a scenario's replay waits for a person to act on. Null: it goes on. */
  replayWaits: z.object({ file: z.string(), callId: z.string().nullable() }),
  /** The replays whose calls can still be acted on. */
  replayGates: z.object({ conversationIds: z.array(z.string()) }),
  /** Who is connected, and the message that a new client is taken to have had. */
  clients: z.object({
    clients: z.array(z.object({ id: z.string(), label: z.string(), userSaid: z.string().nullable() })),
    userSaid: z.string().nullable(),
  }),
  signInListens: serverParams.extend({ address: z.url() }),
  /** An import is asking this server for its tools. */
  importing: z.object({ server: z.string() }),
  /** For the browser to open. */
  signInPage: serverParams.extend({ link: z.url() }),
  /** More files whose change calls for a reload. */
  sources: z.object({ files: z.array(z.string()) }),
  /** Of the latest calls that were `judged` again after a reload, those that would now end otherwise. `skipped` could not be. */
  verdictChanges: z.object({ judged: z.number(), skipped: z.number(), changes: z.array(verdictChangeSchema) }),
};

export type Method = keyof typeof REQUESTS;
export type Params<Name extends Method> = z.infer<(typeof REQUESTS)[Name]["params"]>;
export type Result<Name extends Method> = z.infer<(typeof REQUESTS)[Name]["result"]>;
export type Handlers = {
  [Name in Method]: (params: Params<Name>, cancelled: AbortSignal) => Result<Name> | Promise<Result<Name>>;
};

export type EventName = keyof typeof EVENTS;
export type Payload<Name extends EventName> = z.infer<(typeof EVENTS)[Name]>;
export type Emit = <Name extends EventName>(event: Name, payload: Payload<Name>) => void;

export const requestSchema = z.object({
  id: z.number(),
  method: z.enum(Object.keys(REQUESTS) as Method[]),
  params: z.unknown(),
});

export const fromSandboxSchema = z.union([
  z.object({ event: z.enum(Object.keys(EVENTS) as EventName[]), payload: z.unknown() }),
  z.object({ id: z.number(), error: z.object({ message: z.string(), at: placeSchema.optional() }) }),
  z.object({ id: z.number(), result: z.unknown() }),
]);
