import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** For all that Gatehouse keeps of agents. */
export function stateHome(): string {
  const given = process.env["XDG_STATE_HOME"] ?? "";
  return join(isAbsolute(given) ? given : join(homedir(), ".local", "state"), "gatehouse");
}
