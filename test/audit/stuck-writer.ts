// A process whose tool takes a refund, says so, and never answers. It ends when its standard input does.
import { SMALL_REFUND } from "../gate/calls.js";
import { withLog } from "./logged.js";

process.stdin.resume();
void withLog(process.argv[2], ({ call, mocks }) => {
  mocks.tools.get("issue_refund").invoke = () => new Promise(() => console.log("reached"));
  return call("issue_refund", SMALL_REFUND);
});
