import { hostOf, parseLink, urlThing } from "../kinds/destinations.js";
import type { Risk } from "./risk.js";

export type Reach = Extract<Risk["name"], "fetches" | "downloads" | "sends" | "uploads" | "runs_download">;

const THIS_MACHINE = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|host\.docker\.internal)$/;
/** A stranger can put pages on some of these, but cannot see who asks for them. So reading one tells nobody anything. */
const REFERENCE_HOSTS = new Set(
  `github.com api.github.com docs.github.com raw.githubusercontent.com gitlab.com stackoverflow.com arxiv.org
  en.wikipedia.org developer.mozilla.org w3.org rfc-editor.org datatracker.ietf.org json-schema.org
  npmjs.com registry.npmjs.org pypi.org crates.io docs.rs pkg.go.dev hex.pm hexdocs.pm rubygems.org pub.dev nuget.org
  nodejs.org typescriptlang.org docs.python.org doc.rust-lang.org go.dev php.net kotlinlang.org docs.oracle.com
  react.dev nextjs.org vuejs.org svelte.dev angular.dev vite.dev tailwindcss.com playwright.dev docs.djangoproject.com
  learn.microsoft.com code.visualstudio.com developer.apple.com developer.android.com docs.aws.amazon.com
  cloud.google.com developers.cloudflare.com docs.docker.com kubernetes.io postgresql.org sqlite.org git-scm.com
  modelcontextprotocol.io docs.anthropic.com docs.claude.com code.claude.com platform.openai.com developers.openai.com
  ai.google.dev`.split(/\s+/),
);

export function risksOfReaching(name: Reach, written: string): Risk[] {
  // The shell fills these in, and only what stands around them can be compared.
  const thing = urlThing(written.replace(/\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|\$\{[^}]*\}|\$\w+/g, "0"));
  const link = parseLink(thing.written);
  if (link && !thing.isUnsure) {
    if (THIS_MACHINE.test(link.hostname) && name !== "runs_download") return [];
    if (name === "fetches" && isReferenceHost(hostOf(link))) return [];
  }
  return link?.host === "" ? [] : [{ name, thing }];
}

export function isReferenceHost(host: string): boolean {
  return REFERENCE_HOSTS.has(host);
}

export function looksLikeManual({ hostname, pathname }: URL): boolean {
  return (
    /^(?:docs?|developers?|errors)\.|\.(?:readthedocs\.io|github\.io)$/.test(hostname) || /^\/docs?\b/.test(pathname)
  );
}

/** Whether a part of the link is too long and irregular to be a page's name. */
export function seemsToCarryData({ hostname, pathname, search }: URL): boolean {
  const parts = [...hostname.split("."), ...pathname.split("/"), ...new URLSearchParams(search).values()];
  const isEncoded = (part: string): boolean =>
    part.split(/[-_.,+ ]/).some((word) => word.length >= 16 && /\d|[A-Z].*[A-Z].*[A-Z].*[A-Z]/.test(word));
  return parts.some((part) => isEncoded(part) || /\w(?:=|%3D)\w|\n|%0A/i.test(part));
}
