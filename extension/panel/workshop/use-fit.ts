import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

const SCALES = [1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7];

/** Sets the largest `--fit` at which the element needs no scrolling. Nobody scrolls with a clicker. */
export function useFit(ref: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const element = ref.current!;
    function fit(): void {
      for (const scale of SCALES) {
        element.style.setProperty("--fit", String(scale));
        if (element.scrollHeight <= element.clientHeight) return;
      }
    }
    fit();
    window.addEventListener("resize", fit);
    return () => window.removeEventListener("resize", fit);
  });
}
