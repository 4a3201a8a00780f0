import { type Actor, INTENT_PROTOCOL } from "../intent/intent.js";
import type { JsonObject } from "../util/json.js";

/** Where the guard is deployed. A grant issued inside one boundary opens nothing in another. */
export interface Boundary {
  boundaryId: string;
  /** The version of the software that enforces. */
  agentsafeVersion: string;
  deploymentType: string;
  environment?: string;
}

/** What is running the tools. */
export interface Workload {
  runtime?: string;
  image?: string;
  digest?: string;
  publisher?: string;
}

/** What the process knows about itself. No caller can choose any of it. */
export interface Identity {
  tenantId: string;
  actor: Actor;
  boundary?: Boundary;
  workload?: Workload;
}

/** The boundary and workload as an intent's context holds them, each only when it is known. */
export function deploymentContext({ boundary, workload }: Identity): JsonObject {
  if (!boundary && !workload) return {};
  return withoutUndefined({
    enforcement_boundary:
      boundary &&
      withoutUndefined({
        boundary_id: boundary.boundaryId,
        agentsafe_version: boundary.agentsafeVersion,
        protocol_version: INTENT_PROTOCOL,
        deployment_type: boundary.deploymentType,
        environment: boundary.environment,
      }),
    workload:
      workload &&
      withoutUndefined({
        runtime: workload.runtime,
        image: workload.image,
        digest: workload.digest,
        publisher: workload.publisher,
        // Somebody typed it in; nothing attested it.
        provenance: { source: "configuration", trust_level: "supplied" },
      }),
  });
}

export function withoutUndefined(members: Partial<JsonObject>): JsonObject {
  const defined: JsonObject = {};
  for (const [key, value] of Object.entries(members)) if (value !== undefined) defined[key] = value;
  return defined;
}
