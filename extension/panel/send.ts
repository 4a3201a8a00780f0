import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { FromPanel } from "./messages.js";

type Send = (message: FromPanel) => void;

/** How components reach whatever page holds them. */
export const SendContext = createContext<Send>(() => {});

export function useSend(): Send {
  return useContext(SendContext);
}
