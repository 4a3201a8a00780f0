// The words for the three parts of a leak.
import type { Look } from "./look.js";

export const MAY_LEAK: Look = {
  label: "may leak private data",
  icon: "lock",
  tone: "warn",
  meaning: "Outsiders can read this call, and the model has read both private data and untrusted text.",
};

export const LEAK_PARTS = {
  private: { label: "Private data", icon: "lock", tone: "warn", meaning: "Its binding marks this result as private." },
  untrusted: {
    label: "Untrusted text",
    icon: "warning",
    tone: "warn",
    meaning: "A stranger could have asked for the data here.",
  },
  out: { label: "Way out", icon: "globe", tone: "warn", meaning: "Its binding marks this call as public." },
} satisfies Record<string, Look>;

export const UNKNOWN_READS = {
  forgotten: "Not known: an earlier part of the conversation is forgotten.",
  unproven: "Not known: the host gave no proof of what was read.",
};
