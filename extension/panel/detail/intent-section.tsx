import { useMemo } from "preact/hooks";
import type { CallRecord } from "../../../sandbox/record/record.js";
import { count } from "../parts/format.js";
import { Block, Code, Fact, Fold } from "./blocks.js";

/** Always in view, above the folds, since these are what people compare between calls. */
export function Hashes({ record: { target, intentHash, argumentsDigest } }: { record: CallRecord }) {
  if (intentHash === null)
    return <p class="muted">The call was refused before an intent was made, so it has no hash.</p>;
  return (
    <Block title="This exact call" value={null}>
      <dl class="facts mono-values">
        <Fact name="Target" value={target} />
        <Fact name="Intent hash" value={intentHash} testId="intent-hash" />
        <Fact name="Arguments digest" value={argumentsDigest} />
      </dl>
    </Block>
  );
}

export function IntentSection({
  intent,
  canonicalIntent,
}: {
  intent: CallRecord["intent"];
  canonicalIntent: string | null;
}) {
  const byteCount = useMemo(() => new TextEncoder().encode(canonicalIntent ?? "").length, [canonicalIntent]);
  if (intent === null) return null;
  return (
    <Fold title="Intent and canonical bytes" value={canonicalIntent ?? intent}>
      <p class="muted">
        The intent hash is the SHA-256 of these {count(byteCount, "byte")}. An intent holds its own id and times, so two
        identical calls differ in hash and share only the arguments digest.
      </p>
      {canonicalIntent !== null && (
        <Block title="Canonical bytes" value={canonicalIntent}>
          <Code value={canonicalIntent} testId="canonical-bytes" />
        </Block>
      )}
      <Block title="Intent" value={intent}>
        <Code value={intent} />
      </Block>
    </Fold>
  );
}
