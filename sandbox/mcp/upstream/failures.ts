// The ways in which a request to a server fails, where one is handled apart from the others.
import { ExplainedFailure } from "../../guard/execute.js";

/** The server has shown that it is stuck or out of control. */
export class Unresponsive extends Error {}

export class HttpRefusal extends ExplainedFailure {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** With these, a server says that it takes no such request, as one of another revision or transport does. */
export function isUnknownRequest(error: unknown): boolean {
  return error instanceof HttpRefusal && [400, 404, 405, 406, 415, 422].includes(error.status);
}
