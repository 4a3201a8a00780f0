import { useEffect, useState } from "preact/hooks";
import { useSend } from "../send.js";
import { prettyJson } from "./format.js";
import { IconButton } from "./icon-button.js";

const CONFIRMATION_MS = 1500;

/** Copies the whole value as it is, not as it is drawn: a string as itself, anything else as JSON. */
export function CopyButton({ what, value }: { what: string; value: unknown }) {
  const send = useSend();
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return undefined;
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  function copy() {
    send({ type: "copy", text: typeof value === "string" ? value : prettyJson(value) });
    setCopied(true);
  }

  const label = `${copied ? "Copied" : "Copy"} ${what}`;
  return <IconButton icon={copied ? "check" : "copy"} label={label} onClick={copy} />;
}
