import { ExplainedFailure } from "../../../guard/execute.js";

/**
 * The server did not take the request, and the link to it is as good as before.
 * The message ends in what a person has to run, and holds no free text of the server's.
 */
export class SignInError extends ExplainedFailure {
  constructor(server: string, why: string) {
    super(`${why} Run: ${loginCommand(server)}`);
  }
}

export function loginCommand(server: string): string {
  const word = /^[\w.@:/-]+$/.test(server) ? server : `'${server.replaceAll("'", "'\\''")}'`;
  return `gatehouse login ${server.startsWith("-") ? "-- " : ""}${word}`;
}
