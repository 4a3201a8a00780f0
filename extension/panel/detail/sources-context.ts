import { createContext } from "preact";
import type { SourceText } from "../../../sandbox/record/source-text.js";

interface Sources {
  /** By argument: one source for each of its sightings. */
  open: ReadonlyMap<string, (SourceText | null)[] | "loading">;
  setOpen: (argument: string, open: boolean) => void;
  showCall: (id: string) => void;
}

/** Null on a page that has only the one record, where a tag opens nothing. */
export const SourcesContext = createContext<Sources | null>(null);
