import { useLayoutEffect } from "preact/hooks";

/** By `KeyboardEvent.key`, in lower case. */
export type KeyActions = Record<string, () => void>;

/** Heard wherever the focus is, so that a click on a switch does not take the space bar from the presenter. */
export function usePresenterKeys(actions: KeyActions): void {
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const action = actions[event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      // On the way up too, which is when a space presses a button.
      event.preventDefault();
      // The editor would take Escape for the start of a chord that leaves Zen Mode, and swallow the next key.
      event.stopPropagation();
      if (event.type === "keydown" && !event.repeat) action();
    }
    const listening = new AbortController();
    for (const type of ["keydown", "keyup"] as const) document.addEventListener(type, onKey, listening);
    return () => listening.abort();
  });
}
