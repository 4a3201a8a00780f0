// Could this call take private data to outsiders on a stranger's word? Its wording does not matter, since a model can reword.
import type { Exposure } from "../../origins/exposure.js";
import { quoteName } from "../../util/text.js";
import { type Facts, isMarked } from "../condition.js";
import type { Binding } from "../policy.js";
import type { CheckResult } from "./check.js";

const UNKNOWN = {
  forgotten: "the gate no longer knows an earlier part of this conversation, which may have held both",
  unproven: "the host gave no proof of what this conversation has read",
};

/** Undefined for a binding that is never public: this check is listed only where it could apply. */
export function checkPrivacy(facts: Facts, exposure: Exposure | undefined, binding: Binding): CheckResult | undefined {
  const { public: mark, publicAt: at } = binding;
  if (!mark || !exposure) return undefined;
  const { private: read, untrusted, unknown } = exposure;
  if (!unknown && !(read && untrusted))
    return { detail: `The conversation has seen no ${read ? "untrusted text" : "private data"}.`, at };
  if (!isMarked(mark, facts)) return { detail: "Outsiders cannot read this call.", at };

  const seen =
    read && untrusted
      ? `the model has read private data from ${quoteName(read.source)} and untrusted text from ${quoteName(untrusted.source)}`
      : UNKNOWN[unknown!];
  const message = `Outsiders can read this call to ${quoteName(facts.tool)}, and ${seen}.`;
  return {
    reasons: [{ code: "private_data", verdict: "ESCALATE", detail: read && untrusted ? undefined : unknown, message }],
    at,
  };
}
