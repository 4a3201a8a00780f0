// A host with a few bindings, and a way to ask what tag it would give a value.
import { HostKey, Interceptor } from "../../sandbox/index.js";
import { structuredResult, textResult } from "../../sandbox/record/answer.js";
import { configFrom } from "../support/sandbox.js";

const BINDINGS = `version: 1
tools:
  probe: { target: probe, readOnly: true, sensitive: { value: [user, records, named_source, composed] } }
  web: { target: web, readOnly: true }
  save: { target: save }
  contact: { target: "contact:{id}", readOnly: true, returns: { phone: records, note: records, "orders[].id": records, "by.*": records } }
  doc: { target: "doc:{name}", readOnly: true, returns: { text: named_source } }
  channels: { target: channels, readOnly: true, returns: { "[]": { origin: records, match: whole } } }
  mail: { target: mail, readOnly: true, returns: { "[].sender": records, "[].body": { origin: named_source, when: { sender: [user] } } } }
`;
const standard = configFrom(BINDINGS);

export function conversation(user = "Hello", moreConfig = "") {
  const config = moreConfig ? configFrom(BINDINGS + moreConfig) : standard;
  const host = new Interceptor({ key: new HostKey(), policy: () => config });
  host.beginTurn(user);
  const stamp = (value) => host.stamp("probe", { value }).meta;
  const talk = {
    host,
    /** A string is sent as text, anything else as structured content. */
    got(tool, args, result) {
      host.stamp(tool, args).settle(typeof result === "string" ? textResult(result) : structuredResult(result));
      return talk;
    },
    tag: (value) => stamp(value).originTags.value ?? "none",
    evidence: (value) => stamp(value).originProof.evidence.value[0],
  };
  return talk;
}
