// What the host needs to know of the configuration.
import type { ArgumentLimits } from "../intent/limits.js";
import type { JsonObject } from "../util/json.js";
import type { Exposure } from "./exposure.js";
import type { Kind } from "./kinds/kind.js";
import type { OriginTag } from "./origin.js";

/** Trust that a binding gives to one field of its tool's result, and to everything below that field. */
export interface FieldTrust {
  /** Keys, `*` for any key and `[]` for any item. Empty for the whole result. */
  path: readonly string[];
  origin: "records" | "named_source" | "untrusted_tool";
  /** `whole`: only the entire field is trusted, and no word inside it. For names that strangers choose. */
  match?: "within" | "whole";
  /** Fields beside it, and the origins that each must already have. */
  when?: Readonly<Record<string, readonly OriginTag[]>>;
}

export interface HostBinding {
  target: string;
  /** Set for an outbound tool, which needs an attestation. */
  channel?: string;
  readOnly: boolean;
  /** Set if a call can be public. */
  public?: unknown;
  sensitive: ReadonlyMap<
    string,
    { origins: readonly OriginTag[]; kind?: Kind; onlyRisky?: boolean; values?: readonly string[] }
  >;
  /** Whether the result of a call is private. */
  isPrivate?: (args: JsonObject, exposure: Exposure) => boolean;
  returns: readonly FieldTrust[];
}

/** Keeps texts outside memory, for as long as anything can still read them. */
export interface Shelf {
  /** Gives the way to read it back, or undefined if it could not be kept. */
  put(text: string): (() => string) | undefined;
}

export interface HostPolicy {
  bindings: ReadonlyMap<string, HostBinding>;
  host: {
    /** The channels that the host is willing to attest. */
    channels: readonly string[];
    issuer: string;
    /** The gate that the stamps are meant for. */
    audience: string;
  };
  /** Set if a binding or a rule asks what the conversation has read. Only then does the host say so in its proof. */
  readsExposure?: boolean;
  /** The folder in which a relative path starts. Default: the root. */
  root?: string;
  /** Without one, a conversation has to hold all its texts in memory. */
  newShelf?: () => Shelf;
  limits: ArgumentLimits & { originMemory: number };
}
