import type { Origin, OriginTag } from "../../../sandbox/origins/origin.js";
import type { Look } from "./look.js";

const TAGS: Record<OriginTag, Omit<Look, "label">> = {
  user: { icon: "account", tone: "good", meaning: "It is in the user's own message." },
  records: { icon: "database", tone: "good", meaning: "It is in a field that the binding trusts as records." },
  named_source: { icon: "file", tone: "good", meaning: "It is in a trusted field of a source that the user named." },
  listed: { icon: "list-unordered", tone: "plain", meaning: "It exists: a result lists it, and no prose suggests it." },
  composed: {
    icon: "edit",
    tone: "plain",
    meaning:
      "The model wrote this text, and it traces to no source. That is not trust: reworded poison looks the same.",
  },
  untrusted_tool: { icon: "warning", tone: "bad", meaning: "It comes from tool output that nobody vouches for." },
};

const NO_TAG: Look = {
  label: "no origin",
  icon: "question",
  tone: "warn",
  meaning: "Nothing shows where this value came from.",
};

export function originLook(origin: Origin): Look {
  return origin === null ? NO_TAG : { label: origin, ...TAGS[origin] };
}
