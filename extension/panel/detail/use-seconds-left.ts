import { useEffect, useMemo, useState } from "preact/hooks";
import type { CallDetail } from "../messages.js";

/** Counts down from when the detail came, since a remote editor's clock may differ from this page's. */
export function useSecondsLeft(detail: CallDetail): number | null {
  const end = useMemo(() => (typeof detail.msLeft === "number" ? Date.now() + detail.msLeft : null), [detail]);
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (end === null) return undefined;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, [end]);
  return end === null ? null : Math.max(0, Math.ceil((end - Date.now()) / 1000));
}
