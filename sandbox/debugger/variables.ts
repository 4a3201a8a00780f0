// What the Variables view shows of a point. Names and values may be hostile text, so all go through `visible`.
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { Sighting } from "../origins/origin.js";
import { RISK_WORDS } from "../origins/risks/risk.js";
import { comparedAs, nestedArguments } from "../record/evidence.js";
import type { CallRecord } from "../record/record.js";
import { type Json, isJsonObject, own } from "../util/json.js";
import { clip, visible } from "../util/text.js";
import { partsOf } from "./evaluate.js";
import { exposureLines } from "./exposure.js";
import type { StopPoint } from "./stop-points.js";

const MAX_CHILDREN = 1000;
const MAX_TEXT = 10_000;
const MAX_PREVIEW = 120;

export interface Shown {
  name: string;
  value: string;
  children?: (() => Shown[]) | undefined;
}

/** Numbers whatever can be expanded. The numbers last until the debugger moves. */
export class Expandable {
  #children: (() => Shown[])[] = [];

  forget(): void {
    this.#children = [];
  }

  variableOf({ name, value, children }: Shown): DebugProtocol.Variable {
    return {
      name: visible(name),
      value: visible(value),
      variablesReference: children ? this.#children.push(children) : 0,
    };
  }

  expand(reference: number): DebugProtocol.Variable[] {
    return this.#children[reference - 1]?.().map((shown) => this.variableOf(shown)) ?? [];
  }
}

export function scopesOf({ record, check, part }: StopPoint): Shown[] {
  if (!record) return [];
  const { intentHash, argumentsDigest, intent, attestation, receipt, grant, denial } = record;
  const scope = (name: string, children: () => Shown[]): Shown => ({ name, value: "", children });
  const fields = (value: object | null, absent: string) => () =>
    value ? membersOf(value as Json) : [{ name: "none", value: absent }];
  const checked = part ?? check;
  return [
    ...(checked
      ? [
          scope("Check", () => [
            { name: "result", value: `${checked.status} · ${checked.detail}` },
            ...(check?.name === "privacy" ? exposureLines(record) : []),
            ...(part?.advice ? [{ name: "remedy", value: part.advice }] : []),
            ...(part?.condition === undefined ? [] : conditionParts(part.condition, record)),
            ...(part && (check?.name === "origins" || check?.name === "limits")
              ? argumentsOf(record).filter(({ name }) => name === part.name)
              : []),
          ]),
        ]
      : []),
    scope("Arguments", () => argumentsOf(record)),
    ...(record.exposure ? [scope("Conversation", () => exposureLines(record))] : []),
    scope(
      "Intent",
      fields(intent && { intentHash, argumentsDigest, ...intent }, "The call was refused before it was hashed."),
    ),
    scope("Attestation", fields(attestation, "The call carries no attestation.")),
    scope("Receipt (audit only)", fields(receipt, "The call carries no receipt.")),
    scope("Grant", fields(grant, whyNoGrant(record))),
    ...(denial ? [scope("Denial", fields(denial, ""))] : []),
  ];
}

function whyNoGrant({ dispatchedBy, pending }: CallRecord): string {
  if (dispatchedBy) return "The agent dispatches its own calls, so there is no grant.";
  return pending ? "None has been issued yet." : "None was issued.";
}

export function shownOf(name: string, value: Json): Shown {
  const isLeaf = typeof value !== "object" || value === null || Object.keys(value).length === 0;
  return {
    name,
    value: clip(JSON.stringify(value), isLeaf ? MAX_TEXT : MAX_PREVIEW),
    children: isLeaf ? undefined : () => membersOf(value),
  };
}

export function argumentsOf(record: CallRecord): Shown[] {
  const { arguments: args, originTags, originEvidence } = record;
  if (!isJsonObject(args)) return [shownOf("arguments", args)];
  const nested = nestedArguments(record).map(([name, value]) => shownOf(name, value));
  return [...membersOf(args), ...nested].map((shown) => {
    const sightings = own(originEvidence, shown.name);
    if (!sightings) return shown;
    const origin = own(originTags, shown.name) ?? "none";
    return {
      name: shown.name,
      // The origin comes first, where no value can push it out of sight or pose as it.
      value: `${origin} · ${shown.value}`,
      children: () => [
        { name: "origin", value: origin },
        ...sightings.flatMap(evidenceOf),
        ...(shown.children?.() ?? []),
      ],
    };
  });
}

function conditionParts(condition: string, record: CallRecord): Shown[] {
  return partsOf(condition, record).map(([expression, outcome], index) => {
    // The whole condition as a name would push its value out of sight.
    const name = index === 0 ? "when" : expression;
    return "value" in outcome ? shownOf(name, outcome.value) : { name, value: `fails: ${outcome.problem}` };
  });
}

function evidenceOf(sighting: Sighting): Shown[] {
  const compared = comparedAs(sighting);
  const { risk } = sighting;
  return [
    sightingOf(sighting),
    ...(compared ? [{ name: "compared as", value: compared }] : []),
    ...(risk ? [{ name: "risk", value: `${risk} · It ${RISK_WORDS[risk]}.` }] : []),
  ];
}

function sightingOf({ value, seen, note }: Sighting): Shown {
  if (!seen) return { name: "seen nowhere", value: JSON.stringify(value) };
  const source = seen.kind === "user" ? "the user's message" : [seen.source, seen.field].filter(Boolean).join(" › ");
  return {
    name: `seen in ${source}`,
    value: `"${seen.before}[${seen.match}]${seen.after}"${note ? ` (${note})` : ""}`,
  };
}

function membersOf(value: Json): Shown[] {
  const members = Object.entries(value ?? {}) as [string, Json][];
  const more = members.length - MAX_CHILDREN;
  const shown = members.slice(0, MAX_CHILDREN).map(([name, member]) => shownOf(name, member));
  return more > 0 ? [...shown, { name: "…", value: `${more} more` }] : shown;
}
