import type { ToolSummary } from "../../sandbox/editor/protocol.js";

type Guard = NonNullable<ToolSummary["binding"]>["sensitive"][number];

/** What a binding asks of a sensitive argument. The side bar is narrow, so the kind and the limits come first. */
export function guardWords({ kind, under, hosts, effects, origins }: Guard): string {
  // Nearly every drafted argument has these, so naming them would only hide the rest.
  const hasDefaultOrigins = kind !== undefined && new Set(origins).size === 5 && !origins.includes("untrusted_tool");
  return [
    kind && `as ${kind}`,
    under && `under ${under.map((folder) => (folder === "." ? "./" : folder)).join(", ")}`,
    hosts && `at ${hosts.join(", ")}`,
    effects && `may ${effects.join(", ")}`,
    !hasDefaultOrigins && `from ${origins.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
