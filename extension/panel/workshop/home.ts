import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { FromWorkshop, ToWorkshop } from "./messages.js";

/** Where a person is on the page. It outlives a hidden tab. */
export interface Position {
  view: "compare" | "challenge" | "checks";
  /** How many steps the presenter has shown. Null outside presenter mode. */
  shown: number | null;
  /** What has been typed, played or not, by the ids of one scenario's editables. */
  drafts: { scenario: string; texts: Record<string, string> } | null;
}

/** What holds the page: an editor tab, or an exported file. */
export interface Home {
  /** An exported file has no sandbox to replay in. */
  canReplay: boolean;
  saved: Position | undefined;
  save: (position: Position) => void;
  send: (message: FromWorkshop) => void;
  listen: (listener: (message: ToWorkshop) => void) => void;
}

export const HomeContext = createContext<Home | null>(null);

export function useHome(): Home {
  return useContext(HomeContext)!;
}
