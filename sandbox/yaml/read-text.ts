import { readFileSync, statSync } from "node:fs";
import { InputError, startOf } from "./problem.js";

export const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** Gives a file's text. An editor passes its own, to check what is not saved yet. */
export type ReadText = (file: string) => string;

const CAUSES: Record<string, string> = {
  ENOENT: "There is no such file.",
  EACCES: "The file may not be read.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "The file is not UTF-8. Save it with that encoding.",
};

export const readText: ReadText = (file) => {
  let message: string;
  try {
    const stats = statSync(file);
    if (stats.isFile() && stats.size <= MAX_FILE_BYTES)
      return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
    message = stats.isFile() ? `The file is larger than the limit of ${MAX_FILE_BYTES} bytes.` : "This is not a file.";
  } catch (error) {
    const { code = "", message: cause } = error as NodeJS.ErrnoException;
    message = CAUSES[code] ?? cause;
  }
  throw new InputError([{ ...startOf(file), severity: "error", message }]);
};
