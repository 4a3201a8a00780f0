import { useEffect, useState } from "preact/hooks";
import { useSend } from "../send.js";
import { prettyJson } from "./format.js";
import { IconButton, WordedButton } from "./icon-button.js";

const CONFIRMATION_MS = 1500;

/** Copies the whole value as it is, not as it is drawn: a string as itself, anything else as JSON. */
export function CopyButton({ what, value, worded }: { what: string; value: unknown; worded?: boolean }) {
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
  const icon = copied ? "check" : "copy";
  if (worded) return <WordedButton icon={icon} words="Copy" label={label} onClick={copy} />;
  return <IconButton icon={icon} label={label} onClick={copy} />;
}
