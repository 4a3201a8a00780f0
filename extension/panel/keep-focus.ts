/**
 * A card goes once it is answered, and the browser would drop the focus with its button. This hands the focus to the
 * nearest part of the page that is left. Gives the way to stop.
 */
export function keepFocus(page: HTMLElement): () => void {
  let around: HTMLElement[] = [];
  const note = (event: FocusEvent): void => {
    around = event.composedPath().filter((part) => part instanceof HTMLElement);
  };
  const observer = new MutationObserver(() => {
    // Never from another part of the editor.
    if (around[0]?.isConnected !== false || !document.hasFocus() || document.activeElement !== document.body) return;
    const heir = around.find((part) => part.isConnected && part.hasAttribute("tabindex"));
    (heir ?? page.querySelector<HTMLElement>('[role="tree"]'))?.focus({ preventScroll: true });
  });
  page.addEventListener("focusin", note);
  observer.observe(page, { childList: true, subtree: true });
  return () => {
    page.removeEventListener("focusin", note);
    observer.disconnect();
  };
}
