import { messageOf } from "../util/text.js";

const GONE = "There is no such file. It may have been moved or deleted.";
const FORBIDDEN = "You have no permission to read it.";
const SENTENCES = new Map([
  ["ENOENT", GONE],
  ["ENOTDIR", GONE],
  ["EACCES", FORBIDDEN],
  ["EPERM", FORBIDDEN],
]);

/** Why a log cannot be read, as a sentence. */
export function whyUnreadable(error: unknown): string {
  return SENTENCES.get((error as NodeJS.ErrnoException | undefined)?.code ?? "") ?? messageOf(error);
}
